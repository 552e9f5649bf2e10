// Starts the downloads, and then the game. The bindings are large, so nothing here waits for them to begin.
import { readOptions } from './options.js';
import { fetchAll } from './pieces.js';
import site from './site.js';

// Other scripts, such as an extension's, may fail without harm.
const folder = new URL('.', import.meta.url).href;
addEventListener('error', (event) => event.filename?.startsWith(folder) && boot.fail(event.error ?? event.message));

export async function start() {
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
    throw new Error('This browser is too old: the game needs WebAssembly and DecompressionStream.');
  }
  const options = readOptions(location.search, site.devices);
  const device = site.devices[options.device];
  // The program comes first, so that it is compiled and the GPU is opened while the pack arrives.
  const [wasm, ...pieces] = fetchAll([site.wasm, ...device.front], boot.progress, { leads: true });
  const program = Promise.all([wasm, ...['shell.js', 'player.js', 'gpu.js'].map(boot.load)]);
  const ready = program.then(async ([bytes, { default: instantiate }, player, gpu]) => {
    (await instantiate({ module_or_path: bytes })).grapnel_start();
    return { ...player, ...gpu };
  });
  const opening = ready.then(({ openGpu }) => openGpu(options.api));
  const joining = ready.then(({ joinFront }) => joinFront(device, pieces));
  // A slow GPU is no fault of the server's.
  const arrival = Promise.all([program, ...pieces]).then(boot.stopWaiting);
  const [{ Player }, view, front] = await Promise.all([ready, opening, joining, arrival]);
  // For the console, and for the checks.
  globalThis.grapnel = new Player(view, front, options);
}
