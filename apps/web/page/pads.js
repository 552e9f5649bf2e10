// The gamepads that are plugged in, as one pad.

// The buttons of the standard gamepad mapping, by index.
const BUTTONS = ['South', 'East', 'West', 'North', 'LeftShoulder', 'RightShoulder', 'LeftTrigger', 'RightTrigger',
  'Select', 'Start', 'LeftStick', 'RightStick', 'PadUp', 'PadDown', 'PadLeft', 'PadRight'];
// A stick that is tilted this far is in a hand, however worn it is.
const PUSHED = 0.5;

// What is printed on a pad's face buttons. Its `id` has its maker's USB number or its name, by browser.
function faceOf({ id }) {
  if (/\b0?54c\b|dual(shock|sense)|playstation/i.test(id)) return 'shapes';
  return /\b0?57e\b|pro controller|joy-con/i.test(id) ? 'a-east' : 'a-south';
}

export class Pads {
  #shell;
  #onUse;
  #buttons = new Set();
  #sticks = [[0, 0], [0, 0]];

  // `onUse` hears of the face of a pad that is being used, before the game hears of its buttons.
  constructor(shell, onUse) {
    [this.#shell, this.#onUse] = [shell, onUse];
  }

  // Reports only changes, so that a resting pad does not undo the handheld's buttons.
  poll() {
    const pads = (navigator.getGamepads?.() ?? []).filter(Boolean);
    const down = new Set();
    for (const pad of pads) {
      const names = BUTTONS.filter((_, index) => pad.buttons[index]?.pressed);
      names.forEach((name) => down.add(name));
      if (names.some((name) => !this.#buttons.has(name))) this.#onUse(faceOf(pad));
    }
    for (const name of [...down, ...this.#buttons]) {
      if (down.has(name) !== this.#buttons.has(name)) this.#shell.button(name, down.has(name));
    }
    this.#buttons = down;
    this.#sticks = this.#sticks.map((was, stick) => {
      let [tilt, pushedPad] = [[0, 0], null];
      for (const pad of pads) {
        const own = [pad.axes[2 * stick] ?? 0, pad.axes[2 * stick + 1] ?? 0];
        if (Math.hypot(...own) > Math.hypot(...tilt)) [tilt, pushedPad] = [own, pad];
      }
      if (Math.hypot(...tilt) > PUSHED && Math.hypot(...was) <= PUSHED) this.#onUse(faceOf(pushedPad));
      if (tilt[0] !== was[0] || tilt[1] !== was[1]) this.#shell.tilt(stick, ...tilt);
      return tilt;
    });
  }
}
