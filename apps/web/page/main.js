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
  const [wasm, ...front] = fetchAll([site.wasm, ...site.devices[options.device].front], boot.progress);
  const program = Promise.all([wasm, ...['shell.js', 'player.js', 'gpu.js'].map(boot.load)]);
  const opening = program.then(async ([bytes, { default: instantiate }, { Player }, { openGpu }]) => {
    const module = await instantiate({ module_or_path: bytes });
    module.grapnel_start();
    return [Player, await openGpu(options.api)];
  });
  // A slow GPU is no fault of the server's.
  const arrival = Promise.all([program, ...front]).then(boot.stopWaiting);
  const [[Player, view], pieces] = await Promise.all([opening, Promise.all(front), arrival]);
  // For the console, and for the checks.
  globalThis.grapnel = new Player(view, pieces, options);
}
