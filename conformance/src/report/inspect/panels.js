// The panels under the picture. Each makes its contents from `state`, which main.js keeps.
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const sides = ({ width, height }) => `${width} × ${height}`;
const figure = (name, value, note) => el("div.card", el("p.note", name), el("b", value), note && el("p.note", note));
const commandLink = (command) => el("button.link", { onclick: () => choose(command.index) }, el("span.index", command.index), nameOf(command));

function detailsPanel() {
  const command = data.commands[state.index];
  const percent = (part, whole) => `${whole ? +((part / whole) * 100).toFixed(1) : 0} %`;
  const texture = data.textures.find(({ name }) => name === command.texture);
  const { canvas, size } = screenOf(state.index);
  return [
    el("pre.summary", el("span.kind", command.kind), " ", command.summary),
    isDraw(command) &&
      el(
        "div.figures",
        figure("Triangles", count(command.triangles), `in ${plural(command.calls, "draw call")}`),
        figure("Rasterised", count(command.rasterised), "after culling and clipping"),
        figure("Fragments", count(command.fragments), `${percent(command.passed, command.fragments)} pass on depth`),
        figure("Visible pixels", count(command.visible), `${percent(command.visible, size.width * size.height)} of the screen`),
      ),
    isDraw(command) && el("p.chips", el("span.note", command.changed.length ? "State that changes" : "No state changes"), command.changed.map((name) => el("span.chip", name))),
    texture && el("p", textureButton(texture, false)),
    canvas && el("p.note", `This screen's views draw on a canvas of ${sides(canvas.size)}, shown here at ${canvas.scale}×. Their fragments are the canvas's.`),
  ];
}

function pixelPanel() {
  if (!state.pixel) return [el("p.note.for-mouse", "Click a pixel, or press Shift and an arrow key, to list the commands that touch it."), el("p.note.for-touch", "Tap a pixel to list the commands that touch it.")];
  const lines = pixelHistory(screenOf(state.index), state.pixel).map(({ command, fragments, passed, color, depth }) => {
    const verb = { target: "clears to", post: "filters to" }[command.kind] ?? "writes";
    const outcome = color ? el("span.legend", verb, swatch(color, el("code", color))) : el(passed ? "span.known" : "span.failed", passed ? "changes nothing" : "fails the depth test");
    const notes = [fragments > 0 && `${fragments === 255 ? "at least " : ""}${plural(fragments, "fragment")}`, depth != null && metres(depth, 5)];
    const when = command.index === state.index ? ".selected" : command.index > state.index ? ".later" : "";
    return el(`li${when}`, commandLink(command), outcome, el("span.note", notes.filter(Boolean).join(", ")));
  });
  return [el("h3", `Pixel (${state.pixel.join(", ")})`), el("ol.history", lines)];
}

function textureButton(texture, pressed) {
  const small = texture.levels.findLast(({ size }) => Math.max(size.width, size.height) >= 64) ?? texture.levels[0];
  return el(
    "button.texture",
    { ariaPressed: pressed, onclick: () => change({ panel: "Textures", texture, level: 0 }) },
    el("img.clear", { src: small.picture, alt: "" }),
    el("span", el("b", `Texture ${texture.name}`), el("span.note", `${sides(texture.levels[0].size)} ${texture.format}`)),
  );
}

function texturesPanel() {
  if (!data.textures.length) return [el("p.note", "This frame uses no texture.")];
  const texture = state.texture ?? data.textures[0];
  const { levels, palette } = texture;
  const users = data.commands.filter((command) => command.texture === texture.name);
  const { picture, size } = levels[state.level];
  const fitted = `width: min(100%, ${(360 * size.width) / size.height}px)`;
  const level = ({ picture, size }, n) =>
    el("button.level", { ariaPressed: n === state.level, onclick: () => change({ texture, level: n }) }, el("img.clear", { src: picture, alt: "", loading: "lazy" }), el("span.note", sides(size)));
  return [
    el("div.chips.strip", data.textures.map((own) => textureButton(own, own === texture))),
    el(
      "div.texture-view",
      el("div.large", el("img.clear", { src: picture, alt: `Level ${state.level} of texture ${texture.name}`, style: state.actualSize ? `width: ${Math.max(size.width, 256)}px` : fitted })),
      el(
        "div.facts",
        el("p.chips", el("span", `${plural(levels.length, "level")}, ${bytes(texture.bytes)}`), button("Every texel", null, state.actualSize, () => change({ actualSize: !state.actualSize }))),
        el("div.chips", levels.map(level)),
        palette.length > 0 && [el("p.note", "Palette"), el("div.palette.clear", palette.map((color, n) => el("i", { title: `${n}: ${color}`, style: `background: ${color}` })))],
        el("p.note", `Used by ${plural(users.length, "command")}`),
        el("div.chips.users", users.map(commandLink)),
      ),
    ),
  ];
}

// A frame's listing may have 100,000 lines, so each command's are laid out only when they are scrolled to.
function listingSection(index, lines) {
  const heading = index == null ? el("p.note", "The frame as a whole") : commandLink(data.commands[index]);
  const line = ([, word, name, fields]) => el("p", word && el("span.word", word), el("b", name), " ", el("span", fields));
  return el("section.words", { style: `contain-intrinsic-height: auto ${lines.length * 18 + 30}px` }, heading, lines.map(line));
}

function listingPanel() {
  const { listing } = state;
  if (!listing) return [el("p.note", "No backend has a listing.")];
  const sections = el("div");
  const fill = () => {
    const wanted = state.wordsFilter.trim().toLowerCase();
    const isShown = (line) => (wanted ? line.slice(1).join(" ").toLowerCase().includes(wanted) : state.allWords || line[0] === state.index);
    const runs = [];
    for (const line of listing.lines.filter(isShown)) {
      if (runs.at(-1)?.[0][0] === line[0]) runs.at(-1).push(line);
      else runs.push([line]);
    }
    const none = listing.error ? `${listing.backend} cannot draw this frame: ${listing.error}.` : wanted ? "No line matches." : "It is given nothing for this command alone.";
    sections.replaceChildren(runs.length ? el("div", runs.map((lines) => listingSection(lines[0][0], lines))) : el("p.note", none));
  };
  fill();
  const oninput = ({ target }) => {
    state.wordsFilter = target.value;
    fill();
  };
  const tab = (own) => el(own.error ? "button.unsupported" : "button", { ariaPressed: own === listing, onclick: () => change({ listing: own }) }, own.backend);
  return [
    el(
      "div.tools",
      data.listings.map(tab),
      button("Whole frame", null, state.allWords, () => change({ allWords: !state.allWords })),
      el("input", { type: "search", placeholder: "Search the frame", ariaLabel: "Search the listing", value: state.wordsFilter, oninput }),
    ),
    sections,
  ];
}

