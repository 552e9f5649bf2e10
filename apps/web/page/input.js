// Keys, the mouse and fingers on the picture, and which of all the player's devices is in use.
import { Handheld } from './handheld.js';
import { Pads } from './pads.js';
import { follow, place } from './pointers.js';
import { TextBox } from './text.js';

const MOUSE = ['MouseLeft', 'MouseMiddle', 'MouseRight'];
// These stay the browser's: they reload, fill the screen and open its tools.
const BROWSER_KEYS = /^F(5|11|12)$/;
// The game hears of these, and so does the browser unless the game has an action on them and is being played.
const SHARED_KEYS = /^(Tab|F\d+|(Control|Alt|Meta)(Left|Right))$/;
// A notch of the wheel in each of an event's units: pixels, lines and pages.
const NOTCH = [100, 3, 1];
// The Escape that frees the pointer reaches the page in some browsers, this soon after.
const ESCAPE_ECHO_MS = 150;

export class Input {
  #shell;
  #screen;
  #handheld;
  #pads;
  #textBox;
  #captured = false;
  #freedAt = -Infinity;
  // What the player last used: 'desk' (keys and mouse), 'pad' or 'fingers'.
  #inUse;
  // What is printed on the gamepad that was last used.
  #padFace;
  // The device's own pad, where its pack does not describe it.
  #devicePad;
  // The keys and mouse buttons that are down.
  #down = new Set();

  constructor(shell, screen, hasMouse) {
    [this.#shell, this.#screen] = [shell, screen];
    this.#inUse = hasMouse ? 'desk' : 'fingers';
    this.#handheld = new Handheld(shell, (event) => this.#use(event.pointerType === 'mouse' ? 'desk' : 'fingers'));
    this.#pads = new Pads(shell, (face) => {
      this.#padFace = face;
      this.#use('pad');
    });
    this.#textBox = new TextBox(shell, screen);
    this.#listenToKeys();
    this.#listenToMouse();
    follow(screen, (event) => event.pointerType !== 'mouse', {
      land: () => this.#use('fingers'),
      move: (event) => {
        shell.setEventTime(event.timeStamp);
        shell.touch(event.pointerId, ...place(event, screen));
      },
      lift: (event) => {
        shell.setEventTime(event.timeStamp);
        shell.lift(event.pointerId);
      },
    });
    // A page that has lost the keyboard hears of no release. Fingers and pads go on being reported.
    addEventListener('blur', () => this.#down.forEach((name) => this.#set(name, false)));
  }

  // Call it at the start, and after each change of pack.
  adoptDevice({ face, pad }) {
    this.#devicePad = pad;
    this.#handheld.label(face);
    this.#use(this.#inUse);
  }

  // Call it before each update.
  poll() {
    this.#pads.poll();
    // Where there is no lock to ask for, clicks go straight to the game.
    this.#shell.setPointerHeld(!!document.pointerLockElement || !this.#screen.requestPointerLock);
  }

  // Call it after each update. `eager` takes the pointer without waiting for a click on the picture.
  followGame(eager) {
    const captured = this.#shell.capturesPointer();
    if (captured && !this.#captured && eager && this.#inUse === 'desk') this.#lock();
    if (!captured && document.pointerLockElement) document.exitPointerLock();
    this.#captured = captured;
    this.#handheld.show();
    this.#textBox.followGame();
    const vibration = this.#shell.takeVibration();
    if (vibration) this.#vibrate(...vibration);
  }

  // Vibrates what is in the player's hand.
  #vibrate(strength, milliseconds) {
    if (this.#inUse === 'pad') this.#pads.rumble(strength, milliseconds);
    // A browser refuses until a first touch has ended. A phone's motor has one strength, so a weak pulse is a short one.
    else if (this.#inUse === 'fingers' && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(Math.ceil(strength * milliseconds));
  }

  // Call it before reporting the press that shows what is in use.
  #use(inUse) {
    this.#inUse = inUse;
    this.#shell.setTouch(inUse === 'fingers');
    this.#shell.labelPad(inUse === 'pad' ? this.#padFace : this.#devicePad);
  }

  // Reports a key or a mouse button, and says whether the game has it.
  #set(name, down) {
    if (down) this.#down.add(name);
    else this.#down.delete(name);
    return this.#shell.button(name, down);
  }

  #lock() {
    // A browser may refuse; the next click asks again.
    this.#screen.requestPointerLock?.()?.catch(() => {});
  }

  // Whether the game is being played, and has an action on a key.
  #isInPlay(code) {
    return this.#shell.page() === 'play' && this.#shell.isAction(code);
  }

  // Whether a key is struck with a modifier that is not the game's own, such as one that crouches. AltGr only types.
  #isShortcut(event) {
    if (event.getModifierState('AltGraph')) return false;
    const isForeign = (name) => event.getModifierState(name) && !event.code.startsWith(name)
      && ![`${name}Left`, `${name}Right`].some((code) => this.#down.has(code) && this.#isInPlay(code));
    return ['Control', 'Alt', 'Meta'].some(isForeign);
  }

  #listenToKeys() {
    addEventListener('keydown', (event) => {
      const onButton = event.target instanceof HTMLButtonElement && ['Enter', 'NumpadEnter', 'Space'].includes(event.code);
      const echo = event.code === 'Escape' && event.timeStamp - this.#freedAt < ESCAPE_ECHO_MS;
      if (onButton || echo || BROWSER_KEYS.test(event.code) || this.#isShortcut(event)) return;
      // A key that repeats is still the press that chose a button of the page, or that freed the pointer.
      if (event.repeat && /Enter|Escape/.test(event.code)) return;
      // A phone's own buttons, such as its volume keys, are no sign of a keyboard.
      if (/^(Key|Arrow|Enter|Space|Escape)/.test(event.code)) this.#use('desk');
      // Any other key's `key` is a word.
      if ([...event.key].length === 1) this.#shell.typeText(event.key);
      const isKnown = this.#set(event.code, true);
      if (SHARED_KEYS.test(event.code) ? this.#isInPlay(event.code) : isKnown) event.preventDefault();
      // A player who is steering the game's menu means the next Enter for it.
      if (/^(Key|Arrow)/.test(event.code)) document.activeElement.blur();
    });
    addEventListener('keyup', (event) => this.#set(event.code, false));
  }

  #listenToMouse() {
    const [shell, screen] = [this.#shell, this.#screen];
    screen.addEventListener('mousedown', (event) => {
      this.#use('desk');
      if (this.#captured && !document.pointerLockElement) this.#lock();
      shell.setEventTime(event.timeStamp);
      shell.point(...place(event, screen));
      this.#set(MOUSE[event.button] ?? '', true);
      // The middle button would start to scroll.
      if (MOUSE[event.button] === 'MouseMiddle') event.preventDefault();
    });
    screen.addEventListener('wheel', (event) => {
      // With Ctrl it zooms the page.
      if (event.ctrlKey) return;
      event.preventDefault();
      shell.scroll(-event.deltaY / NOTCH[event.deltaMode]);
    }, { passive: false });
    addEventListener('mouseup', (event) => {
      shell.setEventTime(event.timeStamp);
      this.#set(MOUSE[event.button] ?? '', false);
    });
    addEventListener('mousemove', (event) => {
      shell.setEventTime(event.timeStamp);
      if (document.pointerLockElement) shell.moveMouse(event.movementX, event.movementY);
      else shell.point(...place(event, screen));
    });
    screen.parentElement.addEventListener('contextmenu', (event) => event.preventDefault());
    document.addEventListener('pointerlockchange', (event) => {
      if (document.pointerLockElement || !shell.capturesPointer()) return;
      this.#freedAt = event.timeStamp;
      shell.pause();
    });
  }
}
