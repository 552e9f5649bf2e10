// Keys, the mouse, fingers, gamepads and the handheld's own buttons.

// The buttons of the standard gamepad mapping, by index.
const PAD = ['South', 'East', 'West', 'North', 'LeftShoulder', 'RightShoulder', 'LeftShoulder', 'RightShoulder', ,
  'Start', , , 'PadUp', 'PadDown', 'PadLeft', 'PadRight'];
const MOUSE = ['MouseLeft', , 'MouseRight'];
// The Escape that frees the pointer reaches the page in some browsers, this soon after.
const ESCAPE_ECHO_MS = 150;

// Where an event is in an element, from 0 to 1.
function place(event, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

// Calls `move` while a pointer that came down on `element` is held, and `lift` when it leaves.
function follow(element, accepts, move, lift) {
  const held = new Set();
  element.addEventListener('pointerdown', (event) => {
    if (!accepts(event)) return;
    // No mouse events are then made up for a finger.
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
    held.add(event.pointerId);
    move(event);
  });
  element.addEventListener('pointermove', (event) => held.has(event.pointerId) && move(event));
  for (const type of ['pointerup', 'pointercancel']) {
    element.addEventListener(type, (event) => held.delete(event.pointerId) && lift(event));
  }
}

export class Input {
  #shell;
  #screen;
  #captured = false;
  #freedAt = -Infinity;
  #padButtons = new Set();
  #padSticks = [[0, 0], [0, 0]];
  // What the player last used: 'desk' (keys and mouse), 'pad' or 'fingers'.
  #inUse;

  constructor(shell, screen, hasMouse) {
    [this.#shell, this.#screen] = [shell, screen];
    this.use(hasMouse ? 'desk' : 'fingers');
    this.#listenToKeys();
    this.#listenToMouse();
    this.#listenToHandheld();
    follow(screen, (event) => event.pointerType !== 'mouse', (event) => {
      this.use('fingers');
      shell.touch(event.pointerId, ...place(event, screen));
    }, (event) => shell.lift(event.pointerId));
    addEventListener('gamepaddisconnected', () => shell.suspend());
  }

  // A change forgets presses, so it comes before the one that causes it. Call it again after a change of pack.
  use(inUse = this.#inUse) {
    this.#inUse = inUse;
    this.#shell.showTouchKeys(inUse === 'fingers');
  }

  // After each update. `eager` takes the pointer without waiting for a click on the picture.
  followGame(eager) {
    const captured = this.#shell.capturesPointer();
    if (captured && !this.#captured && eager && this.#inUse === 'desk') this.#lock();
    if (!captured && document.pointerLockElement) document.exitPointerLock();
    this.#captured = captured;
  }

  #lock() {
    // A browser may refuse; the next click asks again.
    this.#screen.requestPointerLock?.()?.catch(() => {});
  }

  #listenToKeys() {
    addEventListener('keydown', (event) => {
      const onButton = event.target instanceof HTMLButtonElement && ['Enter', 'Space'].includes(event.code);
      const echo = event.code === 'Escape' && event.timeStamp - this.#freedAt < ESCAPE_ECHO_MS;
      if (onButton || echo || event.ctrlKey || event.metaKey || event.altKey) return;
      // A phone's own buttons, such as its volume keys, are no sign of a keyboard.
      if (/^(Key|Arrow|Enter|Space|Escape)/.test(event.code)) this.use('desk');
      if (this.#shell.button(event.code, true)) event.preventDefault();
    });
    addEventListener('keyup', (event) => this.#shell.button(event.code, false));
  }

  #listenToMouse() {
    const [shell, screen] = [this.#shell, this.#screen];
    screen.addEventListener('mousedown', (event) => {
      this.use('desk');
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
      shell.suspend();
    });
  }

  #listenToHandheld() {
    const any = () => true;
    for (const key of document.querySelectorAll('[data-button]')) {
      const set = (down) => () => this.#shell.button(key.dataset.button, key.classList.toggle('held', down));
      follow(key, any, set(true), set(false));
    }
    for (const stick of document.querySelectorAll('[data-stick]')) {
      const tilt = (x, y) => {
        const length = Math.max(Math.hypot(x, y), 1);
        stick.style.setProperty('--x', x / length);
        stick.style.setProperty('--y', y / length);
        this.#shell.tilt(+stick.dataset.stick, x / length, y / length);
      };
      follow(stick, any, (event) => tilt(...place(event, stick).map((at) => (at - 0.5) * 2.5)), () => tilt(0, 0));
    }
  }

  // Reports only changes, so that a resting pad does not undo the handheld's buttons.
  pollPads() {
    const pads = (navigator.getGamepads?.() ?? []).filter(Boolean);
    const down = new Set();
    for (const pad of pads) {
      const names = PAD.filter((_, index) => pad.buttons[index]?.pressed);
      names.forEach((name) => down.add(name));
      if (names.length && document.body.dataset.device === 'window') {
        this.use('pad');
        this.#shell.labelPad(/054c|dual(shock|sense)/i.test(pad.id) ? 'shapes' : 'a-south');
      }
    }
    for (const name of [...down, ...this.#padButtons]) {
      if (down.has(name) !== this.#padButtons.has(name)) this.#shell.button(name, down.has(name));
    }
    this.#padButtons = down;
    this.#padSticks = this.#padSticks.map((was, stick) => {
      const tilts = pads.map(({ axes }) => [axes[2 * stick] ?? 0, axes[2 * stick + 1] ?? 0]);
      const tilt = tilts.reduce((a, b) => (Math.hypot(...b) > Math.hypot(...a) ? b : a), [0, 0]);
      if (tilt[0] !== was[0] || tilt[1] !== was[1]) this.#shell.tilt(stick, ...tilt);
      return tilt;
    });
  }
}
