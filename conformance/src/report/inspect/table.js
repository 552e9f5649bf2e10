// The table of commands.
function bytes(number) {
  if (number < 1024) return `${number} B`;
  return number < 1 << 20 ? `${+(number / 1024).toFixed(number < 10240 ? 1 : 0)} KiB` : `${(number / (1 << 20)).toFixed(1)} MiB`;
}

const COLUMNS = [
  { key: "triangles", title: "Triangles", about: "Triangles given to the device" },
  { key: "fragments", title: "Fragments", about: "Pixels that its triangles cover, before the depth test" },
  { key: "visible", title: "Visible", about: "Pixels that it writes and no later opaque draw hides" },
  { key: "state_changes", title: "State", about: "Parts of the state that differ from the draw before" },
  { key: "texture_bytes", title: "Texture", about: "Its texture's size, with every level", format: (size) => (size ? bytes(size) : "–") },
];

const isDraw = (command) => ["cells", "skinned", "geometry", "quads"].includes(command.kind);
// A draw's label says what it is, so its kind is left to its details.
function nameOf({ kind, label }) {
  if (isDraw({ kind }) && label) return el("bdi", label);
  return [el("span.kind", kind === "picks" && label ? "picks for" : kind), " ", el("bdi", label)];
}

// Returns the table's node, the commands in the order shown, and a way to mark one.
function commandTable(onchoose) {
  const most = Object.fromEntries(COLUMNS.map(({ key }) => [key, data.commands.reduce((most, command) => Math.max(most, command[key]), 1)]));
  const rows = data.commands.map((command) => {
    const cells = COLUMNS.map(({ key, format = count }) =>
      el("span.figure", { role: "cell", style: `--share: ${(command[key] / most[key]) * 100}%` }, isDraw(command) ? format(command[key]) : ""),
    );
    return el(
      `div.row.${isDraw(command) ? "draw" : command.kind === "target" ? "screen" : "setting"}`,
      { role: "row", onclick: () => onchoose(command.index) },
      el("span.index", { role: "cell" }, command.index),
      el("span.name", { role: "cell", title: command.label }, nameOf(command), !command.label && el("span.note", command.summary)),
      cells,
    );
  });
  const body = el("div.rows", { role: "rowgroup" });
  const table = { shown: [] };
  let order = { key: "index", sign: 1 };

  const search = el("input", { type: "search", placeholder: `Filter ${count(rows.length)} commands`, ariaLabel: "Filter commands", oninput: arrange });
  const headings = [{ key: "index", title: "#", about: "The order of drawing" }, ...COLUMNS].map(({ key, title, about }) => {
    const onclick = () => {
      order = { key, sign: order.key === key ? -order.sign : key === "index" ? 1 : -1 };
      arrange();
    };
    return Object.assign(el(`span.${key === "index" ? "index" : "figure"}`, { role: "columnheader" }, el("button", { title: about, onclick }, title)), { key });
  });

  function arrange() {
    const wanted = search.value.trim().toLowerCase();
    const matches = ({ kind, label, summary }) => `${kind} ${label} ${summary}`.toLowerCase().includes(wanted);
    table.shown = data.commands.filter(matches).toSorted((a, b) => (a[order.key] - b[order.key]) * order.sign);
    const fragment = new DocumentFragment();
    for (const { index } of table.shown) fragment.append(rows[index]);
    body.replaceChildren(fragment);
    for (const heading of headings) heading.ariaSort = heading.key !== order.key ? null : order.sign > 0 ? "ascending" : "descending";
  }
  arrange();

  const head = el("div.row.head", { role: "row" }, headings[0], el("span.name", { role: "columnheader" }, search), headings.slice(1));
  table.node = el("div.commands", { role: "table", ariaLabel: "Commands" }, head, body);
  let marked;
  table.mark = (index, scroll) => {
    marked?.classList.remove("selected");
    marked = rows[index];
    marked.classList.add("selected");
    if (scroll) marked.scrollIntoView({ block: "nearest" });
  };
  return table;
}

