// The site as an installed app: its manifest, and starting with no server through a change of version.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { TYPES } from '../tools/host.mjs';
import { IN_CHROMIUM, Visit } from './browser.mjs';
import { APP, browser, FOLDER, site } from './site.mjs';

const OLD_APP = path.basename(APP);
const OLD_PIECE = Object.values(site.devices.window.rest).at(-1).name;
const [NEW_APP, NEW_PIECE] = ['app-0123456789abcdef', 'pieces/0123456789abcdef.bin'];

// The site's files by name. The next version has other names for its scripts and for one piece, as a real one would.
function version(isNext) {
  const rename = (text) => (isNext ? text.replaceAll(OLD_APP, NEW_APP).replaceAll(OLD_PIECE, NEW_PIECE) : text);
  const read = (name) => (/(index\.html|site\.js)$/.test(name) ? rename(fs.readFileSync(name, 'utf8')) : fs.readFileSync(name));
  const names = fs.readdirSync(FOLDER, { recursive: true });
  return new Map(names.map((name) => [rename(name), () => read(path.join(FOLDER, name))]));
}

// A host with a game at its root, another under a path, and an API. It lets the browser cache nothing by itself.
async function openHost() {
  const host = { isUp: true, calls: 0, games: { '/other/': version(false), '/': version(false) } };
  const server = http.createServer((request, reply) => {
    if (!host.isUp) return request.socket.destroy();
    const [address] = request.url.split('?');
    if (address === '/api/count') return reply.end(String(++host.calls));
    const base = Object.keys(host.games).find((base) => address.startsWith(base));
    const name = address.slice(base.length) || 'index.html';
    const body = host.games[base].get(name)?.();
    const type = TYPES[path.extname(name)] ?? 'application/octet-stream';
    reply.writeHead(body ? 200 : 404, { 'Content-Type': type, 'Cache-Control': 'no-store' }).end(body);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return Object.assign(host, { server, origin: `http://127.0.0.1:${server.address().port}` });
}

// Runs in the page: the names of the files that the game at the root has kept.
async function keptNames() {
  const cache = await caches.open(`grapnel ${location.origin}/`);
  return (await cache.keys()).map(({ url }) => url.slice(location.origin.length + 1));
}

export default function () {
  test('a site installs and starts offline, beside another, and a new version replaces it only once it is whole', IN_CHROMIUM, async (t) => {
    const host = await openHost();
    t.after(() => host.server.close());
    const guest = await Visit.open(browser, `${host.origin}/?api=webgl`, { isKept: true });
    const { page } = guest;
    // Opens a page, which must run, and gives the folder of its scripts.
    const open = async (address) => {
      await page.goto(host.origin + address, { waitUntil: 'commit' });
      await guest.loaded();
      assert.equal((await guest.data()).state, 'running', await page.textContent('#status'));
      return path.dirname(await page.getAttribute('link[rel=manifest]', 'href'));
    };
    const count = () => page.evaluate(() => fetch('/api/count').then((response) => response.text(), () => 'failed'));
    await guest.kept();
    assert.deepEqual([await count(), await count()], ['1', '2']);

    await open('/other/?api=webgl');
    await guest.kept();
    const devtools = await page.context().newCDPSession(page);
    const { errors, manifest } = await devtools.send('Page.getAppManifest');
    assert.deepEqual([errors, manifest.startUrl, manifest.scope], [[], `${host.origin}/other/`, `${host.origin}/other/`]);
    const widths = await page.evaluate((icons) => Promise.all(icons.map(async ({ url }) => {
      return (await createImageBitmap(await (await fetch(url)).blob())).width;
    })), manifest.icons);
    assert.deepEqual(widths, [192, 512]);

    host.games['/'] = version(true);
    host.games['/'].delete(NEW_PIECE);
    const gaveUp = page.waitForEvent('console', (line) => line.text().includes(`${NEW_PIECE} did not arrive`));
    assert.equal(await open('/?api=webgl'), NEW_APP, 'a visit gets the new version at once');
    await gaveUp;
    host.isUp = false;
    assert.equal(await open('/index.html?api=webgl&join=CODE'), OLD_APP);
    assert.equal(await count(), 'failed');

    Object.assign(host, { isUp: true }).games['/'] = version(true);
    await open('/?api=webgl');
    await guest.kept();
    const names = await page.evaluate(keptNames);
    assert.deepEqual(names.filter((name) => name && !host.games['/'].has(name)), [], 'nothing else is kept');
    host.isUp = false;
    assert.equal(await open('/?api=webgl'), NEW_APP);
    await guest.until(() => {
      for (let frame = 0; frame < 10; frame++) grapnel.shell.settle();
      return grapnel.shell.progress()[0] === grapnel.shell.progress()[2];
    }, undefined, 0);
    assert.equal(await open('/other/?api=webgl'), OLD_APP);
    await guest.close(/Failed to load resource|network error response|Manifest fetch/);
  });
}
