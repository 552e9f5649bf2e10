// Turns layers into the pictures that the page shows. A colour is a word with red in its lowest byte.
const rgb = (hex) => 0xff000000 | [1, 3, 5].reduce((word, at, n) => word | (parseInt(hex.slice(at, at + 2), 16) << (n * 8)), 0);
const CHOSEN = "#ffd24d";
const HIDDEN = "#ff4f8b";
const WIRE = "#8fb8f0";
// The fewest fragments that have each colour.
const HEAT = [[0, "#0b0d12"], [1, "#1b3566"], [2, "#1f6fa8"], [3, "#27a590"], [4, "#7cc452"], [6, "#e8cf3e"], [8, "#f4932f"], [12, "#ea4d35"], [20, "#f7a8c4"], [32, "#ffffff"]];

// `share` 256ths of the way from one colour to another.
function mix(from, to, share) {
  const part = (mask) => (((from & mask) * (256 - share) + (to & mask) * share) >>> 8) & mask;
  return 0xff000000 | part(0xff00ff) | part(0xff00);
}

const metres = (depth, digits = 3) => `${+depth.toPrecision(digits)} m`;
const swatch = (color, text) => el("span", { style: `--swatch: ${color}` }, text);

function overdraw({ fragments }) {
  const heat = Array.from({ length: HEAT.at(-1)[0] + 1 }, (_, count) => rgb(HEAT.findLast(([least]) => least <= count)[1]));
  const colors = new Uint32Array(fragments.length);
  let [sum, most] = [0, 0];
  for (let place = 0; place < colors.length; place++) {
    colors[place] = heat[Math.min(fragments[place], heat.length - 1)];
    sum += fragments[place];
    most = Math.max(most, fragments[place]);
  }
  const keys = HEAT.map(([least, color]) => el("i", { style: `background: ${color}; color: ${least < 3 ? "#fff" : "#000"}` }, least));
  return { colors, legend: [el("b.ramp", keys), `${(sum / colors.length).toFixed(2)} a pixel, at most ${most}`] };
}

// The nearest and the farthest depth that any of a screen's draws stores, so that a grey means the same at every step.
function depthRange(screen) {
  if (screen.depthRange) return screen.depthRange;
  let [near, far] = [Infinity, 0];
  for (let at = layers.starts[screen.first], end = layers.starts[screen.last + 1]; at < end; at++) {
    if (!hasDepth(at)) continue;
    near = Math.min(near, layers.depths[at]);
    far = Math.max(far, layers.depths[at]);
  }
  return (screen.depthRange = [near, far]);
}

function depth({ depths }, screen) {
  const [near, far] = depthRange(screen);
  const [white, dark, none] = ["#ffffff", "#1c2433", "#000000"].map(rgb);
  const scale = 256 / Math.max(Math.log(far / near), 1e-6);
  const colors = new Uint32Array(depths.length);
  for (let place = 0; place < colors.length; place++) {
    colors[place] = depths[place] === Infinity ? none : mix(white, dark, (Math.log(depths[place] / near) * scale) | 0);
  }
  const keys = far > 0 && [swatch("#ffffff", metres(near)), swatch("#8d9199", metres(Math.sqrt(near * far))), swatch("#1c2433", metres(far))];
  return { colors, legend: [keys, swatch("#000000", "none")] };
}

// A line this much farther than the depth buffer still shows, since it runs between the centres of pixels.
const WIRE_SLACK = 1.04;

// The edges of the triangles that the reference rasterised, at `scale` times the screen's size.
function wireframe({ colors: picture, depths }, screen, { last, chosen, scale }) {
  const { width, height } = screen.size;
  const size = { width: width * scale, height: height * scale };
  const colors = new Uint32Array(size.width * size.height);
  const ground = picture.map((color) => mix(color, 0xff1c1512, 200));
  for (let y = 0, place = 0; y < size.height; y++) {
    for (let x = 0, row = ((y / scale) | 0) * width; x < size.width; x++) colors[place++] = ground[row + ((x / scale) | 0)];
  }
  const { xs, ys, zs, cornerStarts } = layers;
  function edge(from, to, shown, hidden) {
    const [x0, y0] = [(xs[from] * scale) / 16, (ys[from] * scale) / 16];
    const [dx, dy] = [(xs[to] * scale) / 16 - x0, (ys[to] * scale) / 16 - y0];
    const steps = Math.ceil(Math.max(Math.abs(dx), Math.abs(dy), 1));
    for (let step = 0; step <= steps; step++) {
      const share = step / steps;
      const x = Math.floor(x0 + dx * share);
      const y = Math.floor(y0 + dy * share);
      if (x < 0 || y < 0 || x >= size.width || y >= size.height) continue;
      const own = 1 / ((1 - share) / zs[from] + share / zs[to]);
      const color = own > depths[((y / scale) | 0) * width + ((x / scale) | 0)] * WIRE_SLACK ? hidden : shown;
      if (color) colors[y * size.width + x] = color;
    }
  }
  function draw(index, shown, hidden) {
    // Quads lie over everything.
    if (data.commands[index].kind === "quads") hidden = shown;
    for (let corner = cornerStarts[index]; corner < cornerStarts[index + 1]; corner++) {
      edge(corner, corner % 3 === 2 ? corner - 2 : corner + 1, shown, hidden);
    }
  }
  for (let index = screen.first; index <= last; index++) draw(index, mix(rgb(WIRE), 0xff1c1512, chosen == null ? 40 : 130), 0);
  if (chosen != null) {
    // The hidden edges go first, so that none crosses a visible one.
    draw(chosen, 0, mix(rgb(HIDDEN), 0xff1c1512, 110));
    draw(chosen, rgb(CHOSEN), 0);
  }
  return { colors, size, legend: chosen == null ? [] : [swatch(CHOSEN, "this draw"), swatch(HIDDEN, "its hidden edges"), swatch(WIRE, "other draws")] };
}

// Dims all but what a draw wrote, outlines that, and hatches what it covered but lost to the depth test.
function pickOut(colors, index, { width }, dimming) {
  const [outside, written, hidden] = [0, 1, 2];
  const marks = new Uint8Array(colors.length);
  for (let at = layers.starts[index]; at < layers.starts[index + 1]; at++) {
    const word = layers.colors[at];
    marks[layers.places[at]] = word & WRITTEN ? written : word & PASSED ? outside : hidden;
  }
  const [outline, hatch] = [rgb(CHOSEN), rgb(HIDDEN)];
  for (let place = 0; place < colors.length; place++) {
    if (marks[place] === written) continue;
    const x = place % width;
    const beside = (x > 0 && marks[place - 1] === written) || (x < width - 1 && marks[place + 1] === written);
    if (beside || marks[place - width] === written || marks[place + width] === written) colors[place] = outline;
    else if (marks[place] === hidden && (x + (place - x) / width) % 4 === 0) colors[place] = mix(colors[place], hatch, 170);
    else colors[place] = mix(colors[place], 0xff1c1512, dimming);
  }
  return [swatch(CHOSEN, "this draw"), swatch(HIDDEN, "fails the depth test")];
}

// The first and last column and row that a command covers, or null.
function boundsOf(index) {
  const { width } = screenOf(index).size;
  const [start, end] = layers.starts.slice(index, index + 2);
  if (start === end) return null;
  let [left, right] = [width, 0];
  for (let at = start; at < end; at++) {
    left = Math.min(left, layers.places[at] % width);
    right = Math.max(right, layers.places[at] % width);
  }
  return [left, Math.floor(layers.places[start] / width), right, Math.floor(layers.places[end - 1] / width)];
}

// Paints a screen as far as the command `last`, with any `chosen` draw picked out. Returns the legend.
function paint(canvas, painting) {
  const { mode, last, chosen } = painting;
  const screen = screenOf(last);
  const plain = ({ colors }) => ({ colors, legend: [] });
  const { colors, legend, size = screen.size } = { picture: plain, overdraw, depth, wireframe }[mode](compose(last), screen, painting);
  // Dimming would change what the colours of the other modes say.
  if (chosen != null && mode !== "wireframe") legend.push(pickOut(colors, chosen, size, mode === "picture" ? 140 : 0));
  Object.assign(canvas, size);
  canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(colors.buffer), size.width), 0, 0);
  return legend;
}

