const COLORS = ["#7db4ff", "#f0b94d", "#5ccb8a", "#f08ac0", "#b49cff", "#5cd3d3", "#ff8a66"];
const TIMES = [["frame_ms", "Frame"], ["render_ms", "Render"], ["lowering_ms", "Lowering"], ["scene_ms", "Scene"], ["sim_ms", "Sim"], ["model_ms", "Model"]];
const COUNTS = [["triangles", "Triangles"], ["draws", "Draws"], ["state_changes", "State changes"], ["command_bytes", "Command bytes"], ["overdraw", "Overdraw"]];
const { runs } = data;
runs.forEach((run, i) => (run.color = COLORS[i % COLORS.length]));
const name = (run) => el("span", { style: `color: ${run.color}` }, run.backend);
const number = (value) => (value >= 100 || Number.isInteger(value) ? count(value) : value.toPrecision(3));
// A model's render time is not the device's.
const measured = (run, key) => run[key] != null && !(run.modelled && key === "render_ms");
const compared = runs.filter((run) => !run.modelled).length > 1;

// A round number that goes into `range` at most four times.
function tickStep(range, factors) {
  const magnitude = 10 ** Math.floor(Math.log10(range / 4));
  return magnitude * factors.find((factor) => factor * magnitude * 4 >= range);
}

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

function card(run) {
  const lines = run.modelled ? [el("p", el("b", `${number(run.scene_lowering_us.mean)} µs`), " to build and lower, on average")] : [el("p", el("b", `${number(run.render_ms.p50)} ms`), " to render, median")];
  if (compared && !run.modelled) lines.push(run.backend === data.fastest ? el("p", "The lowest median") : el("p", el("b", `${run.ratio.toFixed(2)} ×`), ` ${data.fastest}, median of the frames' ratios`));
  return el("div.card", el("h2", name(run)), el("p.note", { title: run.adapter }, run.adapter), lines);
}

// A table for each backend, so that they stack where the screen is narrow.
function table(run) {
  const section = (title, figures, columns) => [
    el("tr.note", el("th", title), columns.map((column) => el("td", column))),
    figures
      .filter(([key]) => runs.some((other) => measured(other, key)))
      .map(([key, label]) => el("tr", el("th", label), columns.map((column) => el("td", measured(run, key) ? number(run[key][column]) : "–")))),
  ];
  return el("div.card", el("h3", name(run)), el("table", section("Milliseconds", TIMES, ["p50", "p99", "max"]), section("For each frame", COUNTS, ["mean", "p99", "max"])));
}

const cursors = [];

function plot([key, label]) {
  const shown = runs.filter((run) => measured(run, key));
  if (!shown.length) return null;
  // A few spikes must not flatten the rest, so they may leave the plot.
  const highest = Math.max(...shown.map((run) => Math.min(run[key].max, run[key].p99 * 1.5))) || 1;
  const step = tickStep(highest, [1, 2, 2.5, 5, 10]);
  const last = Math.max(runs[0].frames - 1, 1);
  const frameStep = Math.max(1, tickStep(last, [1, 2, 5, 10]));
  const ticks = Array.from({ length: Math.floor((runs[0].frames - 1) / frameStep) + 1 }, (_, i) => i * frameStep);
  const line = (run) => svg("polyline", { stroke: run.color, points: run.samples.map((sample, frame) => `${(frame / last) * 1000},${100 - (sample[key] / step) * 25}`).join(" ") });
  const cursor = svg("line", { class: "cursor", y1: 0, y2: 100 });
  const grid = [0, 25, 50, 75, 100].map((y) => svg("line", { x1: 0, x2: 1000, y1: y, y2: y }));
  grid.push(...ticks.map((frame) => svg("line", { x1: (frame / last) * 1000, x2: (frame / last) * 1000, y1: 0, y2: 100 })));
  const chart = svg("svg", { viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img", "aria-label": label }, ...grid, ...shown.map(line), cursor);
  const readout = el("span.readout");
  cursors.push((frame) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, (frame / last) * 1000);
    readout.replaceChildren(el("span", `frame ${frame}`), ...shown.map((run) => el("span", name(run), ` ${number(run.samples[frame][key])}`)));
  });
  chart.onpointerdown = chart.onpointermove = (event) => {
    const box = chart.getBoundingClientRect();
    const frame = Math.max(0, Math.min(runs[0].frames - 1, Math.round(((event.clientX - box.left) / box.width) * last)));
    cursors.forEach((move) => move(frame));
  };
  const axis = el("div.axis.note", [4, 3, 2, 1, 0].map((i) => el("span", (+(i * step).toPrecision(4)).toLocaleString("en", { maximumFractionDigits: 6 }))));
  const frames = el("div.frames.note", ticks.map((frame) => el("span", { style: `left: ${(frame / last) * 100}%` }, count(frame))), el("p", "Frame"));
  return el("figure.card.plot", el("h3", key.endsWith("_ms") ? `${label}, ms` : label, readout), axis, chart, frames);
}

function worst(run) {
  const { frame_ms, triangles, draws } = run.samples[run.worst_frame];
  return el(
    "figure.card",
    el("h3", name(run), `, frame ${run.worst_frame}: ${number(frame_ms)} ms`),
    el("p.note", `${count(triangles)} triangles in ${count(draws)} draws. `, el("a", { href: encodeURIComponent(run.capture) }, run.capture)),
    el("img", { src: run.picture, alt: `The worst frame on ${run.backend}` }),
  );
}

document.body.append(
  el("header", el("div", el("h1", "Bench"), el("p.note", el("a", { href: "frames.csv" }, "frames.csv"), " · ", el("a", { href: "bench.json" }, "bench.json"))), runs.map(card)),
  el(
    "main.bench",
    el("h2", data.workload),
    data.caveats.map((caveat) => el("p.reason.known", caveat)),
    compared && el("p.note", `For the ratio, each frame's render time is divided by ${data.fastest}'s for the same frame. The median of those is not one median time over another.`),
    el("div.spreads", runs.map(table)),
    el("div.plots", [...TIMES, ...COUNTS].map(plot)),
    el("h2", "The worst frames"),
    el("div.worst", runs.map(worst)),
  ),
);
cursors.forEach((move) => move(runs[0].worst_frame));
