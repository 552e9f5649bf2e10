// Pictures that zoom and pan together. `centre` is the point in the middle of each, in picture sizes.
const lens = { zoom: 1, centre: [0.5, 0.5] };
const clampZoom = (zoom) => Math.min(32, Math.max(1, zoom));

function look(zoom, centre = lens.centre) {
  lens.zoom = clampZoom(zoom);
  const margin = 0.5 / lens.zoom;
  lens.centre = centre.map((at) => Math.min(1 - margin, Math.max(margin, at)));
  const [x, y] = lens.centre.map((at) => (0.5 - at) * 100);
  document.body.style.setProperty("--look", `scale(${lens.zoom}) translate(${x}%, ${y}%)`);
  document.body.style.setProperty("--zoom", lens.zoom);
  // A finger scrolls the page until there is something to pan.
  document.body.classList.toggle("zoomed", lens.zoom > 1);
  document.querySelector("output")?.replaceChildren(`${+lens.zoom.toFixed(1)}×`);
  lens.onchange?.();
}

// A pointer that moves less than this many pixels while it is down has tapped.
const TAP_SLACK = 6;

// A frame in which `content`, a picture of this size, zooms and pans. `ontap` is given the pixel that is clicked or tapped.
function zoomable(content, { width, height }, ontap) {
  const frame = el("div.frame", { style: `--shape: ${width / height}` }, content);
  const offset = ([x, y]) => {
    const box = frame.getBoundingClientRect();
    return [(x - box.left) / box.width - 0.5, (y - box.top) / box.height - 0.5];
  };
  const place = (event) => [event.clientX, event.clientY];
  const under = (at) => offset(at).map((away, axis) => lens.centre[axis] + away / lens.zoom);
  // Zooms, and brings a point of the picture to a place on the screen.
  const hold = (point, at, zoom) => look(zoom, offset(at).map((away, axis) => point[axis] - away / clampZoom(zoom)));
  const pixel = (event) => under(place(event)).map((at, axis) => Math.floor(at * [width, height][axis]));
  const name = (event) => (document.querySelector(".pointer").textContent = `(${pixel(event).join(", ")})`);

  // Each pointer that is down. One drags, and two pinch about their middle.
  const pointers = new Map();
  const grip = () => {
    const [a, b = a] = pointers.values();
    return { middle: a.map((at, axis) => (at + b[axis]) / 2), span: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };
  // Where the only pointer went down, for as long as it may be a tap.
  let tap = null;
  frame.onpointerup = (event) => tap && ontap?.(pixel(event));
  frame.onpointerdown = (event) => {
    tap = pointers.size ? null : place(event);
    pointers.set(event.pointerId, place(event));
    frame.setPointerCapture(event.pointerId);
    name(event);
  };
  frame.onlostpointercapture = (event) => {
    pointers.delete(event.pointerId);
    tap = null;
  };
  frame.onpointermove = (event) => {
    if (tap && Math.hypot(event.clientX - tap[0], event.clientY - tap[1]) > TAP_SLACK) tap = null;
    if (pointers.has(event.pointerId)) {
      const before = grip();
      pointers.set(event.pointerId, place(event));
      const after = grip();
      const point = under(before.middle);
      hold(point, after.middle, before.span ? (lens.zoom * after.span) / before.span : lens.zoom);
      // Zoomed pictures fill a phone's screen, so a finger that reaches the end of one goes on to scroll.
      const slip = (point[1] - under(after.middle)[1]) * lens.zoom * frame.clientHeight;
      if (event.pointerType === "touch" && pointers.size === 1 && lens.zoom > 1) frame.closest(".detail")?.scrollBy(0, slip);
    }
    name(event);
  };
  frame.onwheel = (event) => {
    event.preventDefault();
    hold(under(place(event)), place(event), lens.zoom * 2 ** (-Math.sign(event.deltaY) / 2));
  };
  return frame;
}

const button = (label, key, pressed, onclick) => el("button", { onclick, ariaPressed: pressed }, label, key && el("kbd", key));

