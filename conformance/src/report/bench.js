const COLORS = ["#7db4ff", "#f0b94d", "#5ccb8a", "#f08ac0", "#b49cff", "#5cd3d3", "#ff8a66"];
const FIGURES = data.figures.filter(({ key }) => !["scene_lowering_us", "calibration_us"].includes(key));
const ofKind = (...kinds) => FIGURES.filter(({ kind }) => kinds.includes(kind));
const STATISTICS = { mean: "mean", slowest: "slowest 5\u00a0%", max: "max" };
const JUDGEMENTS = { worse: ["failed", "worse"], better: ["passed", "better"], same: ["note", ""], unsure: ["known", "unsure"], unjudged: ["note", "not judged"] };
const { runs, comparison } = data;
runs.forEach((run, i) => (run.color = COLORS[i % COLORS.length]));
const name = (run) => el("span", { style: `color: ${run.color}` }, run.backend);
const number = (value) => (value >= 100 || Number.isInteger(value) ? count(value) : value.toPrecision(3));
// A model's render time is not the device's.
const measured = (run, key) => run[key] != null && !(run.modelled && key === "render_ms");
const at = (run, key, frame) => (run.series[key]?.[frame] == null ? "–" : number(run.series[key][frame]));
const limitOf = (run, key) => run.limits.find((limit) => limit.figure === key);
const heading = ({ key, title }) => (key.endsWith("_ms") ? `${title}, ms` : title);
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
  const broken = run.limits.filter((limit) => limit.over > 0);
  if (broken.length) lines.push(el("p.failed", `Over ${broken.length} of its ${run.limits.length} limits`));
  else if (run.limits.length) lines.push(el("p.passed", "Within its limits"));
  return el("div.card", el("h2", name(run)), el("p.note", { title: run.adapter }, run.adapter), lines);
}

// A table for each backend, so that they stack where the screen is narrow.
function table(run) {
  const section = (title, figures, columns) => [
    el("tr.note", el("th", title), columns.map((column) => el("td", column))),
    figures
      .filter(({ key }) => runs.some((other) => measured(other, key)))
      .map(({ key, title }) => el("tr", el("th", title), columns.map((column) => el("td", measured(run, key) ? number(run[key][column]) : "–")))),
  ];
  const times = section("Milliseconds", ofKind("wall", "cpu", "wait"), ["p50", "p99", "max"]);
  return el("div.card", el("h3", name(run)), el("table", times, section("For each frame", ofKind("count"), ["mean", "p99", "max"])));
}

function percent(share) {
  // JSON has no infinity, which is the change of a figure that was zero.
  if (share == null) return "∞";
  const text = Math.abs(share * 100).toFixed(1);
  return +text ? `${share < 0 ? "−" : "+"}${text}` : text;
}

// One backend against the baseline. Counts that are just as they were take no rows.
function changes(run) {
  const all = comparison.changes.filter((change) => change.backend === run.backend);
  const shown = all.filter((change) => change.interval || change.change !== 0);
  const row = ({ figure, statistic, before, after, change, interval, verdict }) => {
    const [tone, word] = JUDGEMENTS[verdict];
    return el(
      "tr",
      el("th", heading(data.figures.find(({ key }) => key === figure)), el("span.note", STATISTICS[statistic])),
      el("td", number(before)),
      el("td", number(after)),
      el("td", el(`b.${tone}`, word), ` ${percent(change)} %`, el("span.note", interval ? interval.map(percent).join(" to ") : "exact")),
    );
  };
  const head = el("tr.note", el("th"), ["before", "now", "change, 99 % interval"].map((column) => el("td", column)));
  const rest = shown.length < all.length && el("p.note", "Counts that are not listed have not changed.");
  return el("div.card", el("h3", name(run)), el("table", head, shown.map(row)), rest);
}

function againstBaseline() {
  const isUnsure = comparison.changes.some(({ verdict }) => verdict === "unsure");
  return [
    el("h2", "Against the baseline"),
    el(`p.reason.${comparison.regression ? "failed" : isUnsure ? "known" : "passed"}`, comparison.verdict),
    comparison.notes.map((note) => el("p.note", note)),
    el("div.spreads.changes", runs.map(changes)),
    el("p.note", "In the plots, the baseline is the faint line."),
  ];
}

const cursors = [];

function plot(figure) {
  const { key } = figure;
  const shown = runs.filter((run) => measured(run, key));
  if (!shown.length) return null;
  // A few spikes must not flatten the rest, so they may leave the plot.
  const judged = shown.filter((run) => limitOf(run, key));
  const limit = judged.length ? limitOf(judged[0], key).most : 0;
  const earlier = shown.filter((run) => run.baseline?.[key]);
  const highest = Math.max(limit * 1.05, ...shown.map((run) => Math.min(run[key].max, run[key].p99 * 1.5))) || 1;
  const step = tickStep(highest, [1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10]);
  const last = Math.max(runs[0].frames - 1, 1);
  const frameStep = Math.max(1, tickStep(last, [1, 2, 5, 10]));
  const ticks = Array.from({ length: Math.floor((runs[0].frames - 1) / frameStep) + 1 }, (_, i) => i * frameStep);
  const height = (value) => 100 - (value / step) * 25;
  const points = (values) => values.flatMap((value, frame) => (value == null ? [] : `${(frame / last) * 1000},${height(value)}`)).join(" ");
  const lines = [
    ...earlier.map((run) => svg("polyline", { class: "baseline", stroke: run.color, points: points(run.baseline[key]) })),
    ...shown.map((run) => svg("polyline", { stroke: run.color, points: points(run.series[key]) })),
  ];
  const marks = [];
  if (judged.length) {
    const label = svg("text", { x: "100%", dx: -4, y: `${height(limit)}%`, dy: -4 }, key.endsWith("_ms") ? `${limit.toFixed(1)} ms` : `limit ${count(limit)}`);
    marks.push(svg("line", { class: "limit", x1: 0, x2: "100%", y1: `${height(limit)}%`, y2: `${height(limit)}%` }), label);
  }
  const cursor = svg("line", { class: "cursor", y1: 0, y2: 100 });
  const grid = [0, 25, 50, 75, 100].map((y) => svg("line", { x1: 0, x2: 1000, y1: y, y2: y }));
  grid.push(...ticks.map((frame) => svg("line", { x1: (frame / last) * 1000, x2: (frame / last) * 1000, y1: 0, y2: 100 })));
  // The curves stretch to the plot's size, and the limit's label does not.
  const curves = svg("svg", { viewBox: "0 0 1000 100", preserveAspectRatio: "none" }, ...grid, ...lines, cursor);
  const chart = svg("svg", { role: "img", "aria-label": figure.title }, curves, ...marks);
  const readout = el("span.readout");
  cursors.push((frame) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, (frame / last) * 1000);
    readout.replaceChildren(el("span", `frame ${frame}`), ...shown.map((run) => el("span", name(run), ` ${at(run, key, frame)}`)));
  });
  chart.onpointerdown = chart.onpointermove = (event) => {
    const box = chart.getBoundingClientRect();
    const frame = Math.max(0, Math.min(runs[0].frames - 1, Math.round(((event.clientX - box.left) / box.width) * last)));
    cursors.forEach((move) => move(frame));
  };
  const axis = el("div.axis.note", [4, 3, 2, 1, 0].map((i) => el("span", (+(i * step).toPrecision(4)).toLocaleString("en", { maximumFractionDigits: 6 }))));
  const frames = el("div.frames.note", ticks.map((frame) => el("span", { style: `left: ${(frame / last) * 100}%` }, count(frame))), el("p", "Frame"));
  const verdicts = judged.map((run) => el("p.verdict", name(run), " ", el(`span.${limitOf(run, key).over ? "failed" : "passed"}`, limitOf(run, key).text)));
  return el("figure.card.plot", el("h3", heading(figure), readout), axis, chart, frames, verdicts);
}

function worst(run) {
  const frame = run.worst_frame;
  const timings = run.worst_frame_timings > 1 ? `Timed ${run.worst_frame_timings} times. ` : "";
  return el(
    "figure.card",
    el("h3", name(run), `, frame ${frame}: ${number(run.worst_frame_cost_ms)} ms`),
    el("p.note", `${at(run, "triangles", frame)} triangles in ${at(run, "draws", frame)} draws. ${timings}`, run.capture && el("a", { href: encodeURIComponent(run.capture) }, run.capture)),
    run.picture && el("img", { src: run.picture, alt: `The worst frame on ${run.backend}` }),
  );
}

const hasLimit = ({ key }) => runs.some((run) => limitOf(run, key));
const section = (title, figures) => {
  const plots = figures.map(plot).filter(Boolean);
  return plots.length > 0 && [el("h2", title), el("div.plots", plots)];
};
const withoutLimit = (...kinds) => ofKind(...kinds).filter((figure) => !hasLimit(figure));

document.body.append(
  el("header", el("div", el("h1", "Bench"), el("p.note", el("a", { href: "frames.csv" }, "frames.csv"), " · ", el("a", { href: "bench.json" }, "bench.json"))), runs.map(card)),
  el(
    "main.bench",
    el("h2", data.workload),
    data.caveats.map((caveat) => el("p.reason.known", caveat)),
    compared && el("p.note", `For the ratio, each frame's render time is divided by ${data.fastest}'s for the same frame. The median of those is not one median time over another.`),
    comparison && againstBaseline(),
    section("Limits", FIGURES.filter(hasLimit)),
    el("h2", "Over all the frames"),
    el("div.spreads", runs.map(table)),
    el("h2", "The worst frames"),
    el("div.worst", runs.map(worst)),
    section("CPU time and waiting", withoutLimit("cpu", "wait")),
    section("Counts", withoutLimit("count")),
    section("Elapsed time", withoutLimit("wall")),
  ),
);
cursors.forEach((move) => move(runs[0].worst_frame));
