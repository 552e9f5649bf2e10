// Starts the downloads, and then the game. The bindings are large, so nothing here waits for them to begin.
import { readOptions } from './options.js';
import { fail, showProgress } from './page.js';
import { fetchAll } from './pieces.js';
import site from './site.js';

// Other scripts, such as an extension's, may fail without harm.
const folder = new URL('.', import.meta.url).href;
addEventListener('error', (event) => event.filename?.startsWith(folder) && fail(event.error ?? event.message));

async function start() {
  if (!globalThis.WebAssembly || !globalThis.DecompressionStream) {
    throw new Error('This browser is too old: the game needs WebAssembly and DecompressionStream.');
  }
  const options = readOptions(location.search, Object.keys(site.devices));
  const [wasm, ...front] = fetchAll([site.wasm, ...site.devices[options.device].front], showProgress);
  const opening = async () => {
    const [{ default: load }, { Player }, { openGpu }, bytes] =
      await Promise.all([import('./shell.js'), import('./player.js'), import('./gpu.js'), wasm]);
    await load({ module_or_path: bytes });
    return [Player, await openGpu(options.api)];
  };
  const [[Player, view], ...pieces] = await Promise.all([opening(), ...front]);
  // For the console, and for the checks.
  globalThis.grapnel = new Player(view, pieces, options);
}

start().catch(fail);
