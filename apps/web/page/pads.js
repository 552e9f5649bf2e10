// The gamepads that are plugged in. Each has the lowest number that was free when it appeared, until it is unplugged.

// The buttons of the standard gamepad mapping, by index.
const BUTTONS = ['South', 'East', 'West', 'North', 'LeftShoulder', 'RightShoulder', 'LeftTrigger', 'RightTrigger',
  'Select', 'Start', 'LeftStick', 'RightStick', 'PadUp', 'PadDown', 'PadLeft', 'PadRight'];
// A stick that is tilted this far is in a hand, however worn it is.
const PUSHED = 0.5;
const MOST_PADS = 4;

// What is printed on a pad's face buttons. Its `id` has its maker's USB number or its name, by browser.
function faceOf({ id }) {
  if (/\b0?54c\b|dual(shock|sense)|playstation/i.test(id)) return 'shapes';
  return /\b0?57e\b|pro controller|joy-con/i.test(id) ? 'a-east' : 'a-south';
}

const atRest = () => ({ buttons: BUTTONS.map(() => false), sticks: [[0, 0], [0, 0]] });

export class Pads {
  #shell;
  #onUse;
  // By the game's numbers: the browser's `index`, what the game was last told, and whether anyone has used the pad.
  #slots = Array(MOST_PADS).fill(null);
  // The browser's index of the pad that was last used.
  #lastUsed;

  // `onUse` hears of the face of a pad that is being used, before the game hears of its buttons.
  constructor(shell, onUse) {
    [this.#shell, this.#onUse] = [shell, onUse];
    addEventListener('gamepaddisconnected', (event) => this.#unplug(event.gamepad.index));
  }

  poll() {
    for (const [index, pad] of [...(navigator.getGamepads?.() ?? [])].entries()) {
      if (!pad) continue;
      let number = this.#numberOf(index);
      if (number < 0) number = this.#slots.indexOf(null);
      if (number < 0) continue;
      this.#slots[number] ??= { index, isUsed: false, ...atRest() };
      this.#report(number, pad);
    }
  }

  // Rumbles the pad that was last used, if it has a motor.
  rumble(strength, duration) {
    const motors = navigator.getGamepads()[this.#lastUsed]?.vibrationActuator;
    // The effect is refused while the page is hidden.
    motors?.playEffect('dual-rumble', { duration, weakMagnitude: strength }).catch(() => {});
  }

  #numberOf(index) {
    return this.#slots.findIndex((slot) => slot?.index === index);
  }

  // Reports only changes, so that a resting pad does not undo the handheld's sticks.
  #report(number, pad) {
    const slot = this.#slots[number];
    const use = () => {
      slot.isUsed = true;
      this.#lastUsed = slot.index;
      this.#onUse(faceOf(pad));
    };
    BUTTONS.forEach((name, button) => {
      const isDown = !!pad.buttons[button]?.pressed;
      if (isDown === slot.buttons[button]) return;
      if (isDown) use();
      slot.buttons[button] = isDown;
      this.#shell.padButton(number, name, isDown);
    });
    slot.sticks.forEach((was, stick) => {
      const tilt = [pad.axes[2 * stick] ?? 0, pad.axes[2 * stick + 1] ?? 0];
      if (tilt[0] === was[0] && tilt[1] === was[1]) return;
      if (Math.hypot(...tilt) > PUSHED && Math.hypot(...was) <= PUSHED) use();
      slot.sticks[stick] = tilt;
      this.#shell.tilt(number, stick, ...tilt);
    });
  }

  #unplug(index) {
    const number = this.#numberOf(index);
    if (number < 0) return;
    const { isUsed } = this.#slots[number];
    this.#report(number, { buttons: [], axes: [] });
    this.#slots[number] = null;
    if (!isUsed) return;
    this.#shell.losePad(number);
    // The game has let go of everything, so it must hear again of what the other pads hold.
    for (const slot of this.#slots) if (slot) Object.assign(slot, atRest());
  }
}
