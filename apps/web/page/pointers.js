// Fingers, pens and a held mouse button, as the browser reports them.

// Where an event is in an element, from 0 to 1.
export function place(event, element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [(event.clientX - left) / width, (event.clientY - top) / height];
}

// Follows each pointer that comes down on `element` and that `accepts` takes, wherever it then goes. `land` hears of it
// first, then `move` of every place that it is in, and `lift` when it leaves.
export function follow(element, accepts, { land, move, lift }) {
  const held = new Set();
  element.addEventListener('pointerdown', (event) => {
    if (!accepts(event)) return;
    // No mouse events are then made up for a finger.
    event.preventDefault();
    // A locked mouse cannot be captured, and is on the picture anyway.
    if (!document.pointerLockElement) element.setPointerCapture(event.pointerId);
    held.add(event.pointerId);
    land(event);
    move(event);
  });
  element.addEventListener('pointermove', (event) => held.has(event.pointerId) && move(event));
  for (const type of ['pointerup', 'pointercancel']) {
    element.addEventListener(type, (event) => held.delete(event.pointerId) && lift(event));
  }
}
