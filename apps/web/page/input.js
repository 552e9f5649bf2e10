// Keys, the mouse and fingers on the picture, and which of all the player's devices is in use.
import { Handheld } from './handheld.js';
import { Pads } from './pads.js';
import { follow, place } from './pointers.js';

const MOUSE = ['MouseLeft', , 'MouseRight'];
// The Escape that frees the pointer reaches the page in some browsers, this soon after.
const ESCAPE_ECHO_MS = 150;

export class Input {
  #shell;
  #screen;
  #handheld;
  #pads;
  #captured = false;
  #freedAt = -Infinity;
  // What the player last used: 'desk' (keys and mouse), 'pad' or 'fingers'.
  #inUse;
  // What is printed on the device that is shown, and on the gamepad that was last used.
  #deviceLabels;
  #padLabels;

  constructor(shell, screen, hasMouse) {
    [this.#shell, this.#screen] = [shell, screen];
    this.#inUse = hasMouse ? 'desk' : 'fingers';
    this.#handheld = new Handheld(shell, (event) => this.#use(event.pointerType === 'mouse' ? 'desk' : 'fingers'));
    this.#pads = new Pads(shell, (face) => {
      this.#padLabels = { face, sticks: 'two' };
      this.#use('pad');
    });
    this.#listenToKeys();
    this.#listenToMouse();
    follow(screen, (event) => event.pointerType !== 'mouse', {
      land: () => this.#use('fingers'),
      move: (event) => shell.touch(event.pointerId, ...place(event, screen)),
      lift: (event) => shell.lift(event.pointerId),
    });
    addEventListener('gamepaddisconnected', () => shell.suspend());
  }

  // Call it at the start, and after each change of pack.
  adoptDevice({ labels }) {
    this.#deviceLabels = labels;
    this.#handheld.label(labels.face);
    this.#use(this.#inUse);
  }

  // Call it before each update.
  poll() {
    this.#pads.poll();
  }

  // Call it after each update. `eager` takes the pointer without waiting for a click on the picture.
  followGame(eager) {
    const captured = this.#shell.capturesPointer();
    if (captured && !this.#captured && eager && this.#inUse === 'desk') this.#lock();
    if (!captured && document.pointerLockElement) document.exitPointerLock();
    this.#captured = captured;
    this.#handheld.show();
  }

  // A change forgets presses, so it comes before the one that causes it.
  #use(inUse) {
    this.#inUse = inUse;
    this.#shell.showTouchKeys(inUse === 'fingers');
    const { face, sticks } = inUse === 'pad' ? this.#padLabels : this.#deviceLabels;
    this.#shell.labelPad(face, sticks);
  }

  #lock() {
    // A browser may refuse; the next click asks again.
    this.#screen.requestPointerLock?.()?.catch(() => {});
  }

  #listenToKeys() {
    addEventListener('keydown', (event) => {
      const onButton = event.target instanceof HTMLButtonElement && ['Enter', 'NumpadEnter', 'Space'].includes(event.code);
      const echo = event.code === 'Escape' && event.timeStamp - this.#freedAt < ESCAPE_ECHO_MS;
      if (onButton || echo || event.ctrlKey || event.metaKey || event.altKey) return;
      // A key that repeats is still the press that chose a button of the page, or that freed the pointer.
      if (event.repeat && /Enter|Escape/.test(event.code)) return;
      // A phone's own buttons, such as its volume keys, are no sign of a keyboard.
      if (/^(Key|Arrow|Enter|Space|Escape)/.test(event.code)) this.#use('desk');
      if (!this.#shell.button(event.code, true)) return;
      event.preventDefault();
      // A player who is steering the game's menu means the next Enter for it.
      document.activeElement.blur();
    });
    addEventListener('keyup', (event) => this.#shell.button(event.code, false));
  }

  #listenToMouse() {
    const [shell, screen] = [this.#shell, this.#screen];
    screen.addEventListener('mousedown', (event) => {
      this.#use('desk');
      if (this.#captured && !document.pointerLockElement) this.#lock();
      shell.point(...place(event, screen));
      shell.button(MOUSE[event.button] ?? '', true);
    });
    addEventListener('mouseup', (event) => shell.button(MOUSE[event.button] ?? '', false));
    addEventListener('mousemove', (event) => {
      if (document.pointerLockElement) shell.moveMouse(event.movementX, event.movementY);
      else shell.point(...place(event, screen));
    });
    screen.parentElement.addEventListener('contextmenu', (event) => event.preventDefault());
    document.addEventListener('pointerlockchange', (event) => {
      if (document.pointerLockElement || !shell.capturesPointer()) return;
      this.#freedAt = event.timeStamp;
      // The browser has kept the player's Escape. Unlike a suspension, it leaves held keys held.
      shell.button('Escape', true);
      shell.button('Escape', false);
    });
  }
}
