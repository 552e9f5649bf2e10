// The page's state, its controls, and the address that holds what is chosen.
const MODES = ["picture", "overdraw", "depth", "wireframe"];
const PANELS = { Details: detailsPanel, Pixel: pixelPanel, Textures: texturesPanel, Backend: listingPanel };
// On a narrow screen the table is one of the panels.
const narrow = matchMedia("(max-width: 900px)");
const state = {
  // Until a command is chosen, the page shows the finished picture with nothing picked out.
  index: data.screens[0].last,
  isChosen: false,
  mode: "picture",
  pickOut: true,
  finished: false,
  pixel: null,
  panel: narrow.matches ? "Commands" : "Details",
  texture: null,
  level: 0,
  actualSize: false,
  listing: data.listings.find((listing) => !listing.error) ?? data.listings[0],
  allWords: false,
  wordsFilter: "",
};

const table = commandTable(choose);
const canvas = el("canvas", { role: "img" });
const [box, ring] = [el("i.box"), el("i.ring")];
const [tools, stage, legend, title, tabs, panel] = ["div.tools.modes", "div.stage", "p.legend.note", "h2", "nav.tabs", "div.panel"].map((selector) => el(selector));
const slider = el("input", { type: "range", min: 0, max: data.commands.length - 1, ariaLabel: "Command", oninput: () => choose(+slider.value) });
// What the stage and the canvas hold, so that neither is made again without need.
const shown = { screen: null, painting: null };

function change(values) {
  Object.assign(state, values);
  const { index, isChosen, mode, pixel } = state;
  const address = { ...(isChosen && { command: index }), ...(mode !== "picture" && { mode }), ...(pixel && { pixel: pixel.join("x") }) };
  history.replaceState(null, "", `#${new URLSearchParams(address)}`);
  show();
}

function choose(wanted) {
  const index = Math.max(0, Math.min(data.commands.length - 1, wanted));
  const texture = data.textures.find(({ name }) => name === data.commands[index].texture) ?? state.texture;
  const sameSize = sides(screenOf(index).size) === sides(screenOf(state.index).size);
  change({ index, isChosen: true, texture, level: texture === state.texture ? state.level : 0, pixel: sameSize ? state.pixel : null });
  table.mark(index, true);
}

function pickPixel([x, y]) {
  const { width, height } = screenOf(state.index).size;
  change({ pixel: [Math.max(0, Math.min(width - 1, x)), Math.max(0, Math.min(height - 1, y))], panel: "Pixel" });
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  if (MODES.includes(wanted.get("mode"))) state.mode = wanted.get("mode");
  if (/^\d+$/.test(wanted.get("command"))) choose(+wanted.get("command"));
  if (/^\d+x\d+$/.test(wanted.get("pixel"))) pickPixel(wanted.get("pixel").split("x").map(Number));
  show();
}

// Fills a node again, and keeps the keyboard's focus on the same control.
function refill(node, ...children) {
  const controls = () => [...node.querySelectorAll("button, input")];
  const focused = controls().indexOf(document.activeElement);
  node.replaceChildren(...el("div", children).childNodes);
  controls()[focused]?.focus({ preventScroll: true });
}

function place(marker, bounds, { width, height }) {
  marker.hidden = !bounds;
  if (!bounds) return;
  const [left, top, right, bottom] = bounds;
  marker.style.inset = [top / height, 1 - (right + 1) / width, 1 - (bottom + 1) / height, left / width].map((share) => `${share * 100}%`).join(" ");
}

// The display's pixels to one of a screen's.
const magnification = ({ width }) => (stage.firstChild.clientWidth * devicePixelRatio * lens.zoom) / width;

// Wires stay about a pixel of the display wide, as far as a picture of this many pixels allows.
const MOST_WIRE_PIXELS = 9e6;
function wireScale(size) {
  const most = Math.floor(Math.sqrt(MOST_WIRE_PIXELS / (size.width * size.height)));
  return Math.max(1, Math.min(most, 2 ** Math.floor(Math.log2(magnification(size) * 1.25))));
}

function showPicture() {
  const { index, mode, pixel } = state;
  const screen = screenOf(index);
  if (shown.screen !== screen) {
    shown.screen = screen;
    stage.replaceChildren(zoomable(el("div.stack", canvas, box, ring), screen.size, pickPixel));
    look(1);
  }
  place(ring, pixel && [...pixel, ...pixel], screen.size);
  const last = state.finished ? screen.last : index;
  const chosen = state.isChosen && state.pickOut && isDraw(data.commands[index]) ? index : null;
  const painting = { mode, last, chosen, scale: mode === "wireframe" ? wireScale(screen.size) : 1 };
  // A picture that is shrunk needs smoothing, and one that is enlarged needs none.
  canvas.classList.toggle("enlarged", magnification(screen.size) >= painting.scale * 1.5);
  if (shown.painting === JSON.stringify(painting)) return;
  shown.painting = JSON.stringify(painting);
  const samples = screen.multisample ? ", 4 samples" : "";
  refill(legend, el("b", `${screen.name}, ${sides(screen.size)}${samples}`), paint(canvas, painting), el("b.pointer"));
  canvas.ariaLabel = `The ${screen.name} as far as command ${last}: ${mode}`;
  // A frame round a small draw makes it easy to find.
  const bounds = chosen == null ? null : boundsOf(chosen);
  const isSmall = bounds && bounds[2] - bounds[0] < screen.size.width / 8 && bounds[3] - bounds[1] < screen.size.height / 4;
  place(box, isSmall && bounds, screen.size);
}

function show() {
  const command = data.commands[state.index];
  if (state.panel === "Commands" && !narrow.matches) state.panel = "Details";
  document.body.dataset.panel = state.panel;
  slider.value = state.index;
  table.mark(state.index, false);
  refill(title, el("span.index", command.index), nameOf(command));
  refill(
    tools,
    el("span.choice", MODES.map((mode, n) => button(mode, `${n + 1}`, mode === state.mode, () => change({ mode })))),
    button("Pick out", "P", state.pickOut, () => change({ pickOut: !state.pickOut })),
    button("Finished", "F", state.finished, () => change({ finished: !state.finished })),
    data.screens.length > 1 && el("span.choice", data.screens.map((screen) => button(screen.name, null, screen === screenOf(state.index), () => chooseScreen(screen)))),
  );
  const names = [...(narrow.matches ? ["Commands"] : []), ...Object.keys(PANELS)];
  refill(tabs, names.map((name) => button(name, null, name === state.panel, () => change({ panel: name }))));
  refill(panel, PANELS[state.panel]?.());
  const texture = panel.querySelector(".strip [aria-pressed=true]");
  if (texture) texture.parentNode.scrollLeft = texture.offsetLeft - texture.parentNode.offsetLeft - 60;
  showPicture();
}

function chooseScreen(screen) {
  change({ index: screen.last, isChosen: false, pixel: null });
  table.mark(screen.last, true);
}

const following = (list, item) => list[(list.indexOf(item) + 1) % list.length];

// Moves through the rows as the table shows them.
function stepRow(by) {
  const row = table.shown.indexOf(data.commands[state.index]);
  const next = table.shown[row < 0 || !state.isChosen ? 0 : row + by];
  if (next) choose(next.index);
}

function movePixel(across, down) {
  const { width, height } = screenOf(state.index).size;
  pickPixel(state.pixel ? [state.pixel[0] + across, state.pixel[1] + down] : [width >> 1, height >> 1]);
}

function onKey(event) {
  if (event.target.matches("[type=search]") || event.ctrlKey || event.metaKey || event.altKey) return;
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const action = {
    Home: () => choose(0),
    End: () => choose(Infinity),
    p: () => change({ pickOut: !state.pickOut }),
    f: () => change({ finished: !state.finished }),
    s: () => chooseScreen(following(data.screens, screenOf(state.index))),
    t: () => change({ panel: following(Object.keys(PANELS), state.panel) }),
    "+": () => look(lens.zoom * 2, state.pixel?.map((at, axis) => (at + 0.5) / [shown.screen.size.width, shown.screen.size.height][axis])),
    "-": () => look(lens.zoom / 2),
  }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (arrow && event.shiftKey) movePixel(...arrow);
  else if (arrow?.[0]) choose(state.index + arrow[0]);
  else if (arrow) stepRow(arrow[1]);
  else if (MODES[event.key - 1]) change({ mode: MODES[event.key - 1] });
  else if (action) action();
  else return;
  event.preventDefault();
}

function start() {
  const which = data.frames > 1 ? `The last of ${data.frames} frames. ` : "";
  const totals = [
    ["Draw calls", count(data.calls)],
    ["Triangles", count(data.triangles)],
    ["Fragments", count(data.fragments)],
    ["State changes", count(data.state_changes)],
    ["Textures", bytes(data.texture_bytes)],
  ];
  const step = (text, ariaLabel, by) => el("button", { ariaLabel, onclick: () => choose(state.index + by) }, text);
  const zoom = (text, ariaLabel, by) => el("button.for-mouse", { ariaLabel, onclick: () => look(lens.zoom * by) }, text);
  const stepper = el("div.stepper", step("‹", "Previous command", -1), slider, step("›", "Next command", 1), zoom("−", "Zoom out", 0.5), el("output"), zoom("+", "Zoom in", 2));
  document.body.classList.add("inspector");
  document.body.append(
    el(
      "header",
      el("div", el("h1", data.name), el("p.note.for-mouse", which, "Arrow keys step. Click a pixel; scroll to zoom."), el("p.note.for-touch", which, "Tap a pixel. Pinch to zoom.")),
      el("div.totals", totals.map((total) => figure(...total))),
    ),
    el("main", el("section.viewer", tools, stage, stepper, legend), el("div.caption", title, tabs), table.node, panel),
  );
  document.onkeydown = onKey;
  window.onhashchange = followAddress;
  narrow.onchange = show;
  lens.onchange = showPicture;
  followAddress();
}

loadLayers().then(start);
