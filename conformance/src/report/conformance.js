const WORDS = { passed: "Pass", failed: "Fail", known: "Known", unsupported: "Unsupported" };
const runs = data.runs.filter((run) => !run.unavailable);
const has = (row, status) => row.results.some((result) => result.verdict.status === status);
const resultOf = (row, run) => row.results.find((result) => result.backend === run.backend);
const groupOf = (row) => (has(row, "failed") ? "Failures" : has(row, "known") ? "Known failures" : row.name.split("/")[0]);
const rank = (row) => (has(row, "failed") ? 0 : has(row, "known") ? 1 : 2);
const rows = data.cases.toSorted((a, b) => rank(a) - rank(b));

// `centre` is the point in the middle of each pane, in picture sizes.
const state = { row: null, run: null, flipped: false, prefix: false, zoom: 1, centre: [0.5, 0.5] };
const detail = el("section.detail");
const cells = new Map();

function card(run) {
  if (run.unavailable) return el("div.card", el("h2", run.backend), el("p.known", "Unavailable"), el("p.note", run.unavailable));
  const shown = ["passed", "failed", "known", "unsupported"].filter((status) => run[status] || status === "failed");
  return el(
    "div.card",
    el("h2", run.backend),
    el("p.note", { title: run.adapter }, run.adapter),
    el("div.bar", shown.filter((status) => run[status]).map((status) => el(`i.${status}`, { style: `flex: ${run[status]}` }))),
    el("p.counts", shown.map((status) => el(run[status] ? `span.${status}` : "span", el("b", run[status]), ` ${status}`))),
  );
}

function matrix() {
  const groups = [...Map.groupBy(rows, groupOf)].map(([name, members]) => {
    const lines = members.map((row) => {
      const buttons = runs.map((run) => {
        const result = resultOf(row, run);
        const { status, reason } = result.verdict;
        const button = el(`button.cell.${status}`, { title: reason ?? "", onclick: () => select(row, run) }, status === "unsupported" ? "–" : WORDS[status]);
        cells.set(result, button);
        return el("td", button);
      });
      const first = runs.find((run) => resultOf(row, run).verdict.status === "failed");
      const thumbnail = row.results.find((result) => result.whole?.reference != null);
      const picture = el("img.thumbnail", thumbnail ? { src: data.pictures[thumbnail.whole.reference], loading: "lazy", alt: "" } : {});
      return (row.line = el("tr", el("th", { scope: "row", onclick: () => select(row, first ?? state.run) }, picture, row.name), buttons));
    });
    return el("tbody", el("tr.group", el("th", { colSpan: runs.length + 1 }, name)), lines);
  });
  const oninput = ({ target }) => {
    for (const row of rows) row.line.hidden = !row.name.toLowerCase().includes(target.value.trim().toLowerCase());
    for (const group of groups) group.hidden = !group.querySelector("tr:not(.group, [hidden])");
  };
  const search = el("input", { type: "search", placeholder: `Filter ${rows.length} cases`, ariaLabel: "Filter", oninput });
  return el("nav.matrix", el("table", el("thead", el("tr", el("th", search), runs.map((run) => el("th", run.backend)))), groups));
}

function select(row, run) {
  if (row !== state.row) Object.assign(state, { zoom: 1, centre: [0.5, 0.5] });
  Object.assign(state, { row, run, prefix: false });
  document.querySelector(".cell.selected")?.classList.remove("selected");
  const cell = cells.get(resultOf(row, run));
  cell.classList.add("selected");
  cell.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${new URLSearchParams({ case: row.name, backend: run.backend })}`);
  show();
}

function change(values) {
  Object.assign(state, values);
  show();
}

// Moves the pictures of all panes together.
function look(zoom, centre = state.centre) {
  state.zoom = Math.min(32, Math.max(1, zoom));
  const margin = 0.5 / state.zoom;
  state.centre = centre.map((at) => Math.min(1 - margin, Math.max(margin, at)));
  const [x, y] = state.centre.map((at) => (0.5 - at) * 100);
  detail.style.setProperty("--look", `scale(${state.zoom}) translate(${x}%, ${y}%)`);
  detail.querySelector("output")?.replaceChildren(`${+state.zoom.toFixed(1)}×`);
}

function pane(kind, caption, picture, { width, height }) {
  const frame = el("div.frame", { style: `--shape: ${width / height}` }, picture == null ? el("p.note", "No picture") : el("img", { src: data.pictures[picture], alt: caption, draggable: false }));
  const offset = (event) => {
    const box = frame.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width - 0.5, (event.clientY - box.top) / box.height - 0.5];
  };
  const under = (event) => offset(event).map((away, axis) => state.centre[axis] + away / state.zoom);
  const hold = (point, event, zoom) => look(zoom, offset(event).map((away, axis) => point[axis] - away / zoom));
  let grabbed = null;
  frame.onwheel = (event) => {
    event.preventDefault();
    hold(under(event), event, Math.min(32, Math.max(1, state.zoom * 2 ** (-Math.sign(event.deltaY) / 2))));
  };
  frame.onpointerdown = (event) => {
    grabbed = under(event);
    frame.setPointerCapture(event.pointerId);
  };
  frame.onlostpointercapture = () => (grabbed = null);
  frame.onpointermove = (event) => {
    if (grabbed) hold(grabbed, event, state.zoom);
    const [x, y] = under(event);
    detail.querySelector(".pointer").textContent = `(${Math.floor(x * width)}, ${Math.floor(y * height)})`;
  };
  return el(`figure.${kind}`, el("figcaption", caption), frame);
}

function viewer(views, { figures }) {
  const button = (label, key, pressed, onclick) => el("button", { onclick, ariaPressed: pressed }, label, key && el("kbd", key));
  const blob = !state.prefix && figures?.blob && figures.blob_at.map((at, axis) => (at + 0.5) / [views.size.width, views.size.height][axis]);
  const [reference, result] = [["Reference", views.reference], [`Result on ${state.run.backend}`, views.result]];
  return [
    el(
      "div.tools",
      button("Flip", "F", state.flipped, () => change({ flipped: !state.flipped })),
      button("−", null, null, () => look(state.zoom / 2)),
      el("output"),
      button("+", null, null, () => look(state.zoom * 2)),
      blob ? button("Go to the largest blob", null, null, () => look(8, blob)) : null,
      el("span.note", `${views.size.width} × ${views.size.height}`, views.lossy && ", shown as JPEG", " ", el("span.pointer")),
    ),
    el(
      "div.panes",
      pane("first", ...(state.flipped ? result : reference), views.size),
      pane("second", ...(state.flipped ? reference : result), views.size),
      pane("heat", "Heat map: red is bad, blue is forgiven", views.heat, views.size),
    ),
  ];
}

function figuresTable(figures, tolerance) {
  const percent = (share) => `${+(share * 100).toFixed(3)} %`;
  const bias = Math.max(...figures.bias.map(Math.abs));
  const lines = [
    ["Largest bad blob", `${count(figures.blob)} px`, `${tolerance.blob} px`, figures.blob > tolerance.blob],
    ["Largest bad block", `${figures.block} × ${figures.block}`, `${tolerance.block} × ${tolerance.block}`, figures.block > tolerance.block],
    ["Bad pixels", percent(figures.share), percent(tolerance.share), figures.share > tolerance.share],
    ["Mean bias, RGB", figures.bias.map((level) => level.toFixed(1)).join(" "), `±${tolerance.bias}`, bias > tolerance.bias],
  ];
  return el(
    "div.figures",
    lines.map(([name, value, limit, over]) => el("div.card", el("p.note", name), el(over ? "b.failed" : "b", value), el("p.note", `limit ${limit}`))),
    el("div.card", el("p.note", "Pixels that differ"), el("b", count(figures.differing)), el("p.note", `by up to ${figures.largest} levels`)),
  );
}

function show() {
  const { row, run } = state;
  const { verdict, whole, prefix, capture } = resultOf(row, run);
  const views = state.prefix ? prefix : whole;
  const parts = [
    el("h2", row.name, el("span.note", ` on ${run.backend}`), el(`span.cell.${verdict.status}`, WORDS[verdict.status])),
    el("p", row.about),
    verdict.reason && el(`p.reason.${verdict.status}`, verdict.reason),
    views && viewer(views, verdict),
    verdict.divergence &&
      el(
        "div.card.divergence",
        el("h3", `Begins at ${verdict.divergence.summary}`, prefix && el("button", { ariaPressed: state.prefix, onclick: () => change({ prefix: !state.prefix }) }, "Show the picture up to it", el("kbd", "D"))),
        verdict.divergence.listing.map((line) => el("pre", line)),
      ),
    verdict.figures && figuresTable(verdict.figures, row.tolerance),
    verdict.figures && el("p.note", `A pixel is bad when it lies over ${row.tolerance.levels} levels outside the other picture's ${row.tolerance.reach ? "neighbouring pixels" : "pixel"}. `, row.tolerance_reason),
    capture && el("p", el("a", { href: encodeURIComponent(capture) }, "The capture"), " draws this again: ", el("code", `grapnel replay ${capture} --backend ${run.backend} --out result.png`)),
  ];
  detail.replaceChildren(...el("div", parts).childNodes);
  look(state.zoom);
}

document.onkeydown = (event) => {
  if (!state.row || event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const step = (list, item, by) => list[list.indexOf(item) + by] ?? item;
  const visible = rows.filter((row) => !row.line.hidden);
  const action = {
    ArrowUp: () => select(step(visible, state.row, -1), state.run),
    ArrowDown: () => select(step(visible, state.row, 1), state.run),
    ArrowLeft: () => select(state.row, step(runs, state.run, -1)),
    ArrowRight: () => select(state.row, step(runs, state.run, 1)),
    f: () => change({ flipped: !state.flipped }),
    d: () => resultOf(state.row, state.run).prefix && change({ prefix: !state.prefix }),
    "+": () => look(state.zoom * 2),
    "-": () => look(state.zoom / 2),
  }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
};

const heading = el("div", el("h1", "Conformance"), el("p.note", "Arrow keys move. Scroll to zoom, drag to pan."));
document.body.classList.add("fitted");
document.body.append(el("header", heading, data.runs.map(card)), el("main.split", matrix(), detail));
if (rows.length) {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const row = rows.find(({ name }) => name === wanted.get("case")) ?? rows[0];
  const failing = runs.find((run) => resultOf(row, run).verdict.status === "failed");
  select(row, runs.find(({ backend }) => backend === wanted.get("backend")) ?? failing ?? runs[0]);
}
