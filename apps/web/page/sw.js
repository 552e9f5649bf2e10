// The service worker, which answers from what `offline.js` has kept. It is the same for every version of a site, so a
// browser never has two at odds. Any request that is not for the site's own files is left alone.

// A server that has not answered for this long gives way to the kept page.
const PATIENCE_MS = 3000;

const { scope } = registration;
const openCache = () => caches.open(`grapnel ${scope}`);
// Storage may be refused, and the site must then load as it would without a worker.
const kept = (url) => openCache().then((cache) => cache.match(url, { ignoreVary: true })).catch(() => {});

// The server's page comes first, so that a new version is used at once.
async function page(request) {
  const fresh = fetch(request, { cache: 'no-cache' });
  const answered = fresh.then((response) => response.status < 500, () => false);
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS, false));
  return (await Promise.race([answered, late])) ? fresh : ((await kept(scope)) ?? fresh);
}

// These files are named by their contents, so a kept one is never out of date. The page reloads one that is damaged.
async function file(request) {
  if (request.cache !== 'reload') return (await kept(request.url)) ?? fetch(request);
  await openCache().then((cache) => cache.delete(request.url, { ignoreVary: true })).catch(() => {});
  return fetch(request);
}

addEventListener('install', () => skipWaiting());
addEventListener('activate', (event) => event.waitUntil(clients.claim()));
addEventListener('fetch', (event) => {
  const { request } = event;
  if (request.method !== 'GET' || !request.url.startsWith(scope)) return;
  const [path] = request.url.slice(scope.length).split(/[?#]/);
  if (request.mode === 'navigate' && ['', 'index.html'].includes(path)) event.respondWith(page(request));
  else if (/^(app-[0-9a-f]{16}\/[^/]+|pieces\/[0-9a-f]{16}\.bin)$/.test(path)) event.respondWith(file(request));
});
