// What each command did to its screen, as the reference traced it. A command's layer is a run of the arrays here:
// for each pixel that it covered, its place, its colour afterwards, and its depth and number of fragments.
const PASSED = 1 << 24;
const WRITTEN = 2 << 24;
const layers = {};

// Reads what `column` in page.rs writes.
async function column(address) {
  const stream = (await fetch(address)).body.pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const length = planes.length / 4;
  const words = new Uint32Array(length);
  for (let at = 0, a = 0, b = 0, c = 0, d = 0; at < length; at++) {
    a = (a + planes[at]) & 255;
    b = (b + planes[length + at]) & 255;
    c = (c + planes[length * 2 + at]) & 255;
    d = (d + planes[length * 3 + at]) & 255;
    words[at] = a | (b << 8) | (c << 16) | (d << 24);
  }
  return words;
}

async function loadLayers() {
  const starts = (lengths) => lengths.reduce((all, length) => (all.push(all.at(-1) + length), all), [0]);
  layers.starts = starts(data.layers.pixels);
  layers.cornerStarts = starts(data.commands.map((command) => command.rasterised * 3));
  const { places, colors, depths, corners } = data.layers;
  const columns = await Promise.all([places, colors, depths, ...corners].map(column));
  [layers.places, layers.colors, layers.covers] = columns;
  // The count in a depth's lowest byte is too small to matter, but for making a depth of none look like one.
  layers.depths = new Float32Array(layers.covers.buffer);
  [layers.xs, layers.ys] = columns.slice(3, 5).map((words) => new Int32Array(words.buffer));
  layers.zs = new Float32Array(columns[5].buffer);
}

const screenOf = (index) => data.screens.find(({ last }) => index <= last);
const hasDepth = (at) => layers.covers[at] > 255;

// Each pixel's colour, depth and number of fragments once the command at `index` is done.
function compose(index) {
  const { first, size } = screenOf(index);
  const area = size.width * size.height;
  const [colors, depths, fragments] = [new Uint32Array(area), new Float32Array(area).fill(Infinity), new Uint32Array(area)];
  const { places, covers, colors: words, depths: metres } = layers;
  for (let at = layers.starts[first], end = layers.starts[index + 1]; at < end; at++) {
    const place = places[at];
    if (words[at] & WRITTEN) colors[place] = words[at] | 0xff000000;
    if (covers[at] > 255) depths[place] = metres[at];
    fragments[place] += covers[at] & 255;
  }
  return { colors, depths, fragments };
}

// What each command of a screen did to one pixel, in order.
function pixelHistory(screen, [x, y]) {
  const place = y * screen.size.width + x;
  const events = [];
  for (let index = screen.first; index <= screen.last; index++) {
    let [at, end] = layers.starts.slice(index, index + 2);
    while (end - at > 1) {
      const middle = (at + end) >>> 1;
      if (layers.places[middle] > place) end = middle;
      else at = middle;
    }
    if (at === end || layers.places[at] !== place) continue;
    const word = layers.colors[at];
    events.push({
      command: data.commands[index],
      fragments: layers.covers[at] & 255,
      passed: !!(word & PASSED),
      color: word & WRITTEN ? `#${[0, 8, 16].map((shift) => ((word >> shift) & 255).toString(16).padStart(2, "0")).join("")}` : null,
      depth: hasDepth(at) ? layers.depths[at] : null,
    });
  }
  return events;
}

