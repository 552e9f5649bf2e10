// The buttons and sticks that are drawn around a handheld's screens.
import { follow, place } from './pointers.js';

const MARKS = { 'a-east': 'XYAB', 'a-south': 'YXBA', shapes: '△□○✕' };
// A stick is at full tilt this share of its width from its centre.
const STICK_REACH = 0.4;

export class Handheld {
  #shell;
  #keys = [...document.querySelectorAll('[data-button]')];
  // The key under each pointer.
  #under = new Map();

  // `onUse` hears of each pointer that comes down, before the game does.
  constructor(shell, onUse) {
    this.#shell = shell;
    const body = document.getElementById('handheld');
    follow(body, (event) => event.target.closest('.wing') && !event.target.closest('[data-stick]'), {
      land: onUse,
      move: (event) => this.#press(event.pointerId, keyAt(event, this.#under.get(event.pointerId))),
      lift: (event) => this.#press(event.pointerId, null, event.type === 'pointerup'),
    });
    for (const stick of document.querySelectorAll('[data-stick]')) {
      follow(stick, () => true, {
        land: onUse,
        move: (event) => this.#tilt(stick, ...place(event, stick).map((at) => (at - 0.5) / STICK_REACH)),
        lift: () => this.#tilt(stick, 0, 0),
      });
    }
  }

  // Prints one of the sets of `MARKS` on the face buttons.
  label(face) {
    document.querySelectorAll('.face i').forEach((key, index) => (key.textContent = MARKS[face][index]));
  }

  // Lights the keys that are held, by a pointer or by the game's latch.
  show() {
    for (const key of this.#keys) key.classList.toggle('held', this.#isHeld(key) || this.#shell.isLatched(key.dataset.button));
  }

  #isHeld(key) {
    for (const held of this.#under.values()) if (held === key) return true;
    return false;
  }

  // Moves a pointer to `key`, or off every key. A key is down while any pointer is on it. Only one that `isLifted`,
  // rather than slid away, may have been a tap.
  #press(pointer, key, isLifted = false) {
    const left = this.#under.get(pointer) ?? null;
    if (key === left) return;
    if (key && !this.#isHeld(key)) this.#shell.drawnButton(key.dataset.button, true);
    if (key) this.#under.set(pointer, key);
    else this.#under.delete(pointer);
    if (!left || this.#isHeld(left)) return;
    if (isLifted) this.#shell.drawnButton(left.dataset.button, false);
    else this.#shell.slideOff(left.dataset.button);
  }

  #tilt(stick, x, y) {
    const length = Math.max(Math.hypot(x, y), 1);
    stick.style.setProperty('--x', x / length);
    stick.style.setProperty('--y', y / length);
    this.#shell.tilt(0, +stick.dataset.stick, x / length, y / length);
  }
}

// The key that a pointer is on, given the one that it was on. A thumb that strays onto START does not pause the run.
function keyAt({ type, clientX, clientY }, before) {
  const key = document.elementFromPoint(clientX, clientY)?.closest('[data-button]') ?? null;
  const hasStrayed = key?.dataset.button === 'Start' && type !== 'pointerdown' && key !== before;
  return hasStrayed ? null : key;
}
