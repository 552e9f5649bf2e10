const WORDS = { passed: "Pass", failed: "Fail", known: "Known", unsupported: "Unsupported" };
const runs = data.runs.filter((run) => !run.unavailable);
const has = (row, status) => row.results.some((result) => result.verdict.status === status);
const resultOf = (row, run) => row.results.find((result) => result.backend === run.backend);
// Each backend's likely causes, the one with the most failures first. A case goes under the first that it has.
const causes = runs.flatMap((run) => run.causes.map((group) => ({ ...group, run }))).toSorted((a, b) => b.cases.length - a.cases.length);
const causeOf = (row) => causes.find(({ cases }) => cases.includes(row.name));
const groupOf = (row) => causeOf(row) ?? (has(row, "known") ? "Known failures" : row.name.split("/")[0]);
const rank = (row) => (causeOf(row) ? causes.indexOf(causeOf(row)) : causes.length + !has(row, "known"));
const failures = (cases) => `${cases.length} failure${cases.length === 1 ? "" : "s"}`;
const firstFailing = (row) => causeOf(row)?.run ?? runs.find((run) => ["failed", "known"].includes(resultOf(row, run).verdict.status));
const rows = data.cases.toSorted((a, b) => rank(a) - rank(b));

// On a narrow screen the detail covers the matrix, and `row` is null while it is closed.
const narrow = matchMedia("(max-width: 900px)");
const state = { row: null, run: null, flipped: false, prefix: false };
const notice = el("p.reason.known.notice", { hidden: true });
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

function deviceCard({ facts, log }) {
  return el(
    "div.card.device",
    el("dl", facts.flatMap(([name, value]) => [el("dt", name), el("dd", value)])),
    log && el("details", el("summary", "The device's log"), el("pre", log)),
  );
}

function matrix() {
  const groups = [...Map.groupBy(rows, groupOf)].map(([group, members]) => {
    const lines = members.map((row) => {
      const buttons = runs.map((run) => {
        const result = resultOf(row, run);
        const { status, reason } = result.verdict;
        const button = el(`button.cell.${status}`, { title: reason ?? "", onclick: () => select(row, run) }, status === "unsupported" ? "–" : WORDS[status]);
        cells.set(result, button);
        return el("td", button);
      });
      const thumbnail = row.results.find((result) => result.whole?.reference != null);
      const picture = el("img.thumbnail", thumbnail ? { src: data.pictures[thumbnail.whole.reference], loading: "lazy", alt: "" } : {});
      return (row.line = el("tr", el("th", { scope: "row", onclick: () => select(row, firstFailing(row) ?? state.run ?? runs[0]) }, picture, row.name), buttons));
    });
    const heading = group.cause ? [el("span.note", `${failures(group.cases)} on ${group.run.backend}`), el("b", `Likely cause: ${group.cause}`)] : group;
    return el("tbody", el(group.cause ? "tr.group.cause" : "tr.group", el("th", { colSpan: runs.length + 1 }, heading)), lines);
  });
  const oninput = ({ target }) => {
    for (const row of rows) row.line.hidden = !row.name.toLowerCase().includes(target.value.trim().toLowerCase());
    for (const group of groups) group.hidden = !group.querySelector("tr:not(.group, [hidden])");
  };
  const search = el("input", { type: "search", placeholder: `Filter ${rows.length} cases`, ariaLabel: "Filter", oninput });
  return el(runs.length > 2 ? "nav.matrix.many" : "nav.matrix", el("table", el("thead", el("tr", el("th", search), runs.map((run) => el("th", run.backend)))), groups));
}

// The address holds the choice, so that a link or the Back button can make it too.
function select(row, run) {
  const address = `#${new URLSearchParams({ case: row.name, backend: run.backend })}`;
  if (state.row) history.replaceState(history.state, "", address);
  else history.pushState({ fromMatrix: true }, "", address);
  followAddress();
}

function closeDetail() {
  if (history.state?.fromMatrix) history.back();
  else location.hash = "";
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const named = rows.find(({ name }) => name === wanted.get("case"));
  notice.hidden = !!named || !wanted.has("case");
  notice.textContent = `This report has no case named ${wanted.get("case")}.`;
  const row = named ?? (narrow.matches ? null : rows[0]);
  document.body.classList.toggle("open", !!row);
  if (!row) return void (state.row = null);

  const run = runs.find(({ backend }) => backend === wanted.get("backend")) ?? firstFailing(row) ?? runs[0];
  if (row !== state.row) {
    look(1);
    detail.scrollTop = 0;
  }
  if (row.line.hidden) {
    const search = document.querySelector("input");
    search.value = "";
    search.dispatchEvent(new Event("input"));
  }
  document.querySelector(".cell.selected")?.classList.remove("selected");
  const cell = cells.get(resultOf(row, run));
  cell.classList.add("selected");
  cell.scrollIntoView({ block: "nearest" });
  change({ row, run, prefix: false });
}

// Moves through the rows that the filter shows, and through the backends.
function move(down, across) {
  const step = (list, item, by) => list[list.indexOf(item) + by] ?? item;
  select(step(rows.filter((row) => !row.line.hidden), state.row, down), step(runs, state.run, across));
}

function change(values) {
  Object.assign(state, values);
  show();
}

function pane(caption, picture, size) {
  const content = picture == null ? el("p.note", "No picture") : el("img", { src: data.pictures[picture], alt: caption, draggable: false });
  return el("figure", el("figcaption", caption), zoomable(content, size));
}

function viewer(views) {
  const { figures, size } = views;
  const blob = figures?.blob && figures.blob_at.map((at, axis) => (at + 0.5) / [size.width, size.height][axis]);
  const [reference, result] = [["Reference", views.reference], [`Result on ${state.run.backend}`, views.result]];
  const heat = pane("Heat map", views.heat, size);
  heat.append(el("p.legend.note", el("span.bad", "bad pixel"), el("span.bias", "adds to too large a bias"), el("span.forgiven", "forgiven")));
  return [
    el(
      "div.tools",
      button("Flip", "F", state.flipped, () => change({ flipped: !state.flipped })),
      button("−", null, null, () => look(lens.zoom / 2)),
      el("output"),
      button("+", null, null, () => look(lens.zoom * 2)),
      blob ? button("Largest blob", null, null, () => look(8, blob)) : null,
      el("span.note", `${size.width} × ${size.height}`, views.lossy && ", shown as JPEG", " ", el("span.pointer")),
    ),
    el("div.panes", pane(...(state.flipped ? result : reference), size), pane(...(state.flipped ? reference : result), size), heat),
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
  const { verdict, whole, prefix, capture, embedded, hint } = resultOf(row, run);
  const views = state.prefix ? prefix : whole;
  const figures = views?.figures;
  const cause = run.causes.find(({ cases }) => cases.includes(row.name));
  const extent = state.prefix ? `up to ${verdict.divergence.summary}` : "the whole capture";
  const parts = [
    el("nav.steps", button("‹ All cases", null, null, closeDetail), button("Previous", null, null, () => move(-1, 0)), button("Next", null, null, () => move(1, 0))),
    el("h2", row.name, el("span.note", ` on ${run.backend}`), el(`span.cell.${verdict.status}`, WORDS[verdict.status])),
    el("p", row.about),
    verdict.reason && el(`p.reason.${verdict.status}`, state.prefix && "The whole capture: ", verdict.reason),
    cause && el("p", "Likely cause: ", el("b", cause.cause), el("span.note", ` (${failures(cause.cases)} on ${run.backend})`)),
    views && viewer(views),
    verdict.divergence &&
      el(
        "div.card.divergence",
        el("h3", `Begins at ${verdict.divergence.summary}`, prefix && button("Show the picture up to it", "D", state.prefix, () => change({ prefix: !state.prefix }))),
        verdict.divergence.listing.map((line) => el("pre", line)),
      ),
    figures && prefix && el("h3.extent", `Figures, ${extent}`),
    figures && figuresTable(figures, row.tolerance),
    figures && el("p.note", `A pixel is bad when it lies over ${row.tolerance.levels} levels outside the other picture's ${row.tolerance.reach ? "neighbouring pixels" : "pixel"}. `, row.tolerance_reason),
    capture && el("p", "The capture is ", el("a", embedded ? { href: embedded, download: capture } : { href: encodeURIComponent(capture) }, capture), ". ", hint?.text),
    hint && el("pre.card.command", hint.command),
  ];
  detail.replaceChildren(...el("div", parts).childNodes);
  look(lens.zoom);
}

document.onkeydown = (event) => {
  if (!state.row || event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = {
    ArrowUp: () => move(-1, 0),
    ArrowDown: () => move(1, 0),
    ArrowLeft: () => move(0, -1),
    ArrowRight: () => move(0, 1),
    Escape: narrow.matches && closeDetail,
    f: () => change({ flipped: !state.flipped }),
    d: () => resultOf(state.row, state.run).prefix && change({ prefix: !state.prefix }),
    "+": () => look(lens.zoom * 2),
    "-": () => look(lens.zoom / 2),
  }[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!action) return;
  event.preventDefault();
  action();
};

const help = [el("p.note.for-mouse", "Arrow keys move. Scroll to zoom, drag to pan."), el("p.note.for-touch", "Tap a case. Pinch to zoom, drag to pan.")];
document.body.classList.add("fitted");
document.body.append(el("header", el("div", el("h1", "Conformance"), help), data.runs.map(card), data.device && deviceCard(data.device)), notice, el("main.split", matrix(), detail));
window.onhashchange = followAddress;
narrow.onchange = followAddress;
followAddress();
