// A real text box over the game's text field, so that a phone shows its keyboard, and so that pasting, input methods
// and password managers work.

// The box's attributes for each `TextKind`.
const KINDS = {
  Name: { type: 'text', autocomplete: 'off', autocapitalize: 'words' },
  Account: { type: 'text', autocomplete: 'username', autocapitalize: 'none' },
  Code: { type: 'text', autocomplete: 'off', autocapitalize: 'characters' },
  Password: { type: 'password', autocomplete: 'current-password', autocapitalize: 'none' },
  NewPassword: { type: 'password', autocomplete: 'new-password', autocapitalize: 'none' },
};
// These keys leave a field, so the game hears of them.
const LEAVING_KEYS = ['Enter', 'Escape', 'Tab', 'ArrowUp', 'ArrowDown'];

export class TextBox {
  #shell;
  #screen;
  #box = document.getElementById('text');
  #isComposing = false;

  constructor(shell, screen) {
    [this.#shell, this.#screen] = [shell, screen];
    const box = this.#box;
    box.addEventListener('input', () => shell.editText(box.value));
    box.addEventListener('compositionstart', () => (this.#isComposing = true));
    box.addEventListener('compositionend', () => (this.#isComposing = false));
    box.addEventListener('keydown', (event) => {
      // The game needs Shift to tell which way Tab goes.
      if (event.key !== 'Shift') event.stopPropagation();
      // A phone's keyboard gives `key` but no `code`.
      if (!LEAVING_KEYS.includes(event.key) || event.isComposing) return;
      event.preventDefault();
      if (event.repeat) return;
      shell.button(event.key, true);
      shell.button(event.key, false);
    });
  }

  // Call it after each update.
  followGame() {
    const box = this.#box;
    const field = this.#shell.focusedText();
    if (!field) return this.#hide();

    const picture = this.#screen.getBoundingClientRect();
    const [left, top, right, bottom] = field.area;
    Object.assign(box.style, {
      left: `${picture.left + left * picture.width}px`,
      top: `${picture.top + top * picture.height}px`,
      width: `${(right - left) * picture.width}px`,
      height: `${(bottom - top) * picture.height}px`,
    });
    const isNew = box.hidden || box.placeholder !== field.label;
    if (isNew) {
      for (const [name, value] of Object.entries(KINDS[field.kind])) box.setAttribute(name, value);
      Object.assign(box, { placeholder: field.label, ariaLabel: field.label, hidden: false });
    }
    // The game may have refused some of the text. To change it under an input method would break the word in hand.
    const isSettled = !field.isEdited && !this.#isComposing;
    if (isNew || (isSettled && box.value !== field.text)) box.value = field.text;
    // Safari shows its keyboard only once the box itself is tapped.
    if (isNew) box.focus();
  }

  #hide() {
    if (this.#box.hidden) return;
    this.#box.blur();
    Object.assign(this.#box, { hidden: true, value: '' });
    this.#isComposing = false;
  }
}
