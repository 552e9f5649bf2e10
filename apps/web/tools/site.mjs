// site.mjs WORK OUT NAME=PACK...: writes the site. WORK has the bindings, icon.png and backends.json.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import zlib from 'node:zlib';

const [work, out, ...packs] = process.argv.slice(2);
const PAGE = new URL('../page/', import.meta.url);
// Shorter sections share a piece. Longer ones stand alone, so that devices share those they have in common.
const SHORT = 512 << 10;

// A device's features and limits are those that its own backend declares.
const backends = JSON.parse(fs.readFileSync(`${work}/backends.json`)).backends;
function like(name) {
  const { features, limits } = backends.find(({ backend }) => backend === name).capabilities;
  return { features, limits };
}
const DEVICES = {
  window: { title: 'Window', face: 'a-south' },
  vita: { title: 'Vita', face: 'shapes', caption: 'PS Vita · 960 × 544 · multisampling and post passes', ...like('gxm') },
  psp: {
    title: 'PSP',
    face: 'shapes',
    pad: 'shapes-one-stick',
    caption: 'PSP · 480 × 272 · palette textures, dithered 16-bit colour',
    ...like('ge'),
  },
  n3ds: { title: '3DS', face: 'a-east', caption: 'Nintendo 3DS · 400 × 240 over a touch screen', ...like('citro3d') },
  ipod: {
    title: 'iPod',
    face: 'shapes',
    caption: 'iPod touch · 480 × 320 · touch only',
    // What `gles2` declares on the least that ES 2.0 promises.
    features: ['SQUARED_HAZE', 'SECOND_SCREEN', 'STEREO', 'BLOOM', 'SHAFTS', 'GRADE', 'SPEED_BLUR'],
    limits: { texture_side: 2048, vertices: 65_536, bones: 37 },
  },
};

const hashOf = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex').slice(0, 16);

function write(name, bytes) {
  fs.mkdirSync(path.dirname(`${out}/${name}`), { recursive: true });
  fs.writeFileSync(`${out}/${name}`, bytes);
}

// The name does not end in .gz, which some hosts would unpack on the way.
const pieces = new Map();
function piece(bytes) {
  const name = `pieces/${hashOf(bytes)}.bin`;
  const compress = async () => {
    // Less memory makes shorter blocks, each with codes of its own, and those suit a folded pack.
    const packed = await promisify(zlib.gzip)(bytes, { level: 8, memLevel: 6 });
    write(name, packed);
    return { name, size: packed.length, length: bytes.length };
  };
  return pieces.get(name) ?? pieces.set(name, compress()).get(name);
}

async function cut(file, { Folded }) {
  const folded = new Folded(fs.readFileSync(file));
  const { bytes, starts, front } = folded;
  folded.free();
  const ends = [...starts.slice(1), bytes.length];
  const [cuts, rest] = [new Set([0, front]), []];
  starts.forEach((start, index) => {
    if (start >= front) rest.push(piece(bytes.subarray(start, ends[index])).then((made) => [start, made]));
    else if (ends[index] - start >= SHORT) cuts.add(start).add(ends[index]);
  });
  const edges = [...cuts].sort((a, b) => a - b);
  return {
    front: await Promise.all(edges.slice(1).map((end, index) => piece(bytes.subarray(edges[index], end)))),
    rest: Object.fromEntries(await Promise.all(rest)),
  };
}

const [bindings, wasm] = ['shell.js', 'shell_bg.wasm'].map((name) => fs.readFileSync(`${work}/${name}`));
const shell = await import(`data:text/javascript;base64,${bindings.toString('base64')}`);
shell.initSync({ module: wasm });
const devices = await Promise.all(packs.map(async (argument) => {
  const [, name, file] = argument.match(/^(\w+)=(.*)$/s);
  return [name, { ...DEVICES[name], ...(await cut(file, shell)) }];
}));
const site = { wasm: await piece(wasm), devices: Object.fromEntries(devices) };

// All but index.html is named by its contents, so a host may let it be cached for ever.
const { 'index.html': index, 'boot.js': boot, 'page.css': pageStyle, 'handheld.css': handheldStyle, ...files } = {
  ...Object.fromEntries(fs.readdirSync(PAGE).sort().map((name) => [name, fs.readFileSync(new URL(name, PAGE))])),
  'icon.png': fs.readFileSync(`${work}/icon.png`),
  'shell.js': bindings.toString().replace(/^\s+/gm, ''),
  'site.js': `export default ${JSON.stringify(site)};\n`,
};
const app = `app-${hashOf(...Object.entries(files).flat())}`;
for (const [name, bytes] of Object.entries(files)) write(`${app}/${name}`, bytes);
// Those that start the downloads come first.
const FIRST = ['main.js', 'site.js', 'pieces.js', 'options.js'];
const scripts = [...new Set([...FIRST, ...Object.keys(files).filter((name) => name.endsWith('.js'))])];
// The styles and the cover's script are in index.html itself, which can then say why nothing else arrives.
// A browser hashes them with their line ends made plain.
const [script, style] = [boot, `${pageStyle}\n${handheldStyle}`].map((text) => `${text}`.replaceAll('\r', '').replaceAll('{app}', app));
const allow = (text) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
const fields = {
  app,
  preloads: scripts.map((name) => `<link rel="modulepreload" href="${app}/${name}">`).join('\n'),
  script,
  style,
  'script-hash': allow(script),
  'style-hash': allow(style),
};
write('index.html', index.toString().replace(/\{([a-z-]+)\}/g, (_, field) => fields[field]));

const megabytes = (list) => (list.reduce((sum, { size }) => sum + size, site.wasm.size) / 1e6).toFixed(2);
for (const [name, { front, rest }] of devices) {
  console.error(`${name}: ${megabytes(front)} MB to the first frame, ${megabytes([...front, ...Object.values(rest)])} MB in all`);
}
