// Keeps the site in the browser, for `sw.js` to answer from when there is no server.
//
// Every file but the page is named by its contents, and the page names the rest. A page is kept only after the files that
// it needs, and older files go only after that, so what is kept is always one whole version.
import site from './site.js';

const app = new URL('.', import.meta.url);
const root = new URL('..', app).href;
const folder = app.href.slice(root.length);
// Games on one origin share its caches, so each has a name of its own.
const CACHE = `grapnel ${root}`;

// The pieces of a device that its first frame does not need.
const laterPieces = ({ late, rest }) => [late, ...Object.values(rest)].filter(Boolean);

const isThisVersion = async (page) => !!page?.ok && (await page.clone().text()).includes(folder);

// One at a time, so that the game's own downloads come first. Most are in the browser's cache already.
async function keepFiles(cache, files) {
  for (const { name, size } of files) {
    if (await cache.match(root + name)) continue;
    const response = await fetch(root + name, { cache: 'force-cache', priority: 'low' });
    const body = await response.blob();
    if (!response.ok || (size && body.size !== size)) throw new Error(`${name} did not arrive whole`);
    await cache.put(root + name, new Response(body, { headers: { 'Content-Type': body.type } }));
  }
}

// Says whether this version's page is now the kept one. It is not if the server has a newer one.
async function keepPage(cache) {
  if (await isThisVersion(await cache.match(root))) return true;
  const page = await fetch(location.pathname, { cache: 'no-cache' });
  if (!(await isThisVersion(page))) return false;
  await cache.put(root, new Response(await page.blob(), { headers: page.headers }));
  return true;
}

async function dropOlderFiles(cache) {
  const pieces = Object.values(site.devices).flatMap((device) => [...device.front, ...laterPieces(device)]);
  const current = new Set([root, ...[site.wasm, ...pieces].map(({ name }) => root + name)]);
  for (const request of await cache.keys()) {
    if (!current.has(request.url) && !request.url.startsWith(app.href)) await cache.delete(request);
  }
}

async function keep(devices) {
  const cache = await caches.open(CACHE);
  const links = document.querySelectorAll(`link[href^="${folder}"]`);
  const appFiles = [...links].map((link) => ({ name: link.getAttribute('href') }));
  await keepFiles(cache, [...appFiles, site.wasm, ...devices.flatMap(({ front }) => front)]);
  // A game with coarse cells is better than none, but not better than the whole of its last version.
  if (!(await cache.match(root))) await keepPage(cache);
  await keepFiles(cache, devices.flatMap(laterPieces));
  if (!(await keepPage(cache))) return;
  await dropOlderFiles(cache);
  await navigator.serviceWorker.ready;
  document.body.dataset.offline = 'ready';
}

// Keeps the device that is shown, and the one that an installed site starts as. Browsers allow it only over HTTPS or on
// loopback.
export async function keepOffline(name) {
  delete document.body.dataset.offline;
  try {
    if (!navigator.serviceWorker) return;
    // With no server this fails, and the worker that is there stays.
    if (navigator.onLine) navigator.serviceWorker.register(`${root}sw.js`).catch((error) => console.info(error.message));
    // Two tabs may have different versions.
    await navigator.locks.request(CACHE, () => keep([Object.values(site.devices)[0], site.devices[name]]));
  } catch (error) {
    console.info(`The site is not kept for offline use: ${error.message}`);
  }
}
