// Connections and pieces that fail, and parameters that mean nothing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { DESK, watch } from './browser.mjs';
import { FOLDER, site, visit } from './site.mjs';

const QUERY = 'api=webgl&device=psp';
const { front, late, rest } = site.devices.psp;
// What the browser and the page log of a file that did not come.
const FAILED_FILE = /Failed to (load|fetch)|^error loading|^pieces\//;

// Runs in the page. The waits between attempts pass at once, and longer ones only through `skip`.
function manualTimers() {
  const [timers, { setTimeout: later, clearTimeout: cancel }] = [new Map(), globalThis];
  let now = 0;
  globalThis.setTimeout = (callback, ms) => {
    if (!(ms > 3000)) return later(callback);
    const id = Symbol();
    timers.set(id, { callback, due: now + ms });
    return id;
  };
  globalThis.clearTimeout = (id) => (typeof id === 'symbol' ? timers.delete(id) : cancel(id));
  globalThis.skip = (ms) => {
    now += ms;
    for (const [id, { callback, due }] of timers) if (due <= now && timers.delete(id)) callback();
  };
}

// Opens the site with `answer` in charge of the files that match `pattern`.
function visitWith(pattern, answer, { query = QUERY, ...options } = {}) {
  const prepare = (page) => Promise.all([page.addInitScript(manualTimers), page.route(pattern, answer)]);
  return visit(query, { prepare, ...options });
}

// Answers for `piece` with each of `replies` in turn, and then leaves it to the host.
function visitSpoiled(piece, replies) {
  return visitWith(`**/${piece.name}`, (route) => (replies.length ? route.fulfill(replies.shift()) : route.continue()));
}

function damaged({ name }) {
  const body = fs.readFileSync(`${FOLDER}/${name}`);
  body[body.length >> 1] ^= 1;
  return { body };
}

const skip = (guest, ms) => guest.page.evaluate((ms) => skip(ms), ms);
const says = (guest, selector, words) => guest.page.locator(selector).getByText(words, { exact: true }).waitFor();
const choose = (guest, name) => guest.page.getByRole('button', { name, exact: true }).dispatchEvent('click');

export default function () {
  test('a page that goes offline with only index.html says so, stays, and loads once it is back', async () => {
    let isCut = true;
    const guest = await visitWith('**/app-*/*', async (route, request) => {
      if (!isCut) return route.continue();
      await request.frame().page().context().setOffline(true);
      await route.abort('internetdisconnected');
    });
    assert.equal(await guest.page.innerText('#status'), 'You are offline.');
    assert.equal(await guest.page.$eval('#cover', (cover) => getComputedStyle(cover).position), 'fixed', 'it has its styles');

    const address = guest.page.url();
    await Promise.all([guest.page.waitForEvent('requestfailed', (request) => request.url() === address), choose(guest, 'Try again')]);
    await says(guest, '#cover', 'You are offline.');
    assert.equal(guest.page.url(), address);

    isCut = false;
    await guest.page.context().setOffline(false);
    await guest.page.waitForSelector('[data-state=running]');
    await guest.close(FAILED_FILE);
  });

  for (const [what, pattern] of [['scripts', '**/app-*/*.js'], ['pieces', '**/pieces/*']]) {
    test(`a server that hangs on the ${what} is reported in 4 s and given up in 20 s`, async () => {
      const guest = await visitWith(pattern, () => {}, { waits: false });
      await guest.page.waitForFunction(() => globalThis.boot, null, { polling: 50 });
      await skip(guest, 4000);
      assert.equal(await guest.page.innerText('#status'), 'Waiting for the server');
      await skip(guest, 16_000);
      assert.equal(await guest.page.innerText('#status'), 'The server has stopped answering.');
      assert(await guest.page.isVisible('#reload'));
      await guest.close(FAILED_FILE);
    });
  }

  test('a piece that fails and then is damaged is fetched again', async () => {
    const replies = [{ status: 503 }, damaged(front[0])];
    const guest = await visitSpoiled(front[0], replies);
    assert.deepEqual([(await guest.data()).state, replies], ['running', []]);
    await guest.close(FAILED_FILE);
  });

  test('a piece that the first frame never gets has its cause on the screen and its name in the console', async () => {
    const replies = Array(5).fill(damaged(front[0]));
    const guest = await visitSpoiled(front[0], replies);
    assert.deepEqual([(await guest.data()).state, replies.length], ['failed', 1]);
    assert.equal(await guest.page.innerText('#status'), 'Part of the game arrived damaged.');
    assert(guest.complaints.some((line) => line.startsWith(front[0].name)));
    await guest.close(FAILED_FILE);
  });

  test('a streamed piece that never comes is reported, and can be asked for again', async () => {
    const [piece] = Object.values(rest);
    const guest = await visitSpoiled(piece, Array(4).fill({ status: 404 }));
    // The waits between attempts are counted in frames, which need not be drawn.
    await guest.until(() => {
      for (let frame = 0; frame < 40; frame++) grapnel.shell.settle();
      return !!document.querySelector('.notice');
    });
    assert.equal(await guest.page.innerText('.notice p'), 'Part of the world will stay coarse. The server answered with error 404.');
    await choose(guest, 'Try again');
    await guest.until(() => {
      for (let frame = 0; frame < 10; frame++) grapnel.shell.settle();
      return grapnel.shell.progress()[0] === grapnel.shell.progress()[2];
    }, undefined, 0);
    await guest.frames();
    assert.deepEqual([(await guest.data()).state, await guest.page.$('.notice')], ['running', null]);
    await guest.close(FAILED_FILE);
  });

  test('a late piece that never comes is reported, and can be asked for again', async () => {
    const replies = Array(4).fill({ status: 404 });
    const guest = await visitSpoiled(late, replies);
    await guest.until(() => (ticks(1), !!document.querySelector('.notice')), undefined, 0);
    await guest.page.evaluate(watch, ['complete']);
    await choose(guest, 'Try again');
    await guest.until(() => calls.length > 0, undefined, 0);
    await guest.frames();
    assert.deepEqual([(await guest.data()).state, await guest.page.$('.notice')], ['running', null]);
    await guest.close(FAILED_FILE);
  });

  test('the notice of a failed change of device covers nothing, closes, and goes with a success', async () => {
    const deliver = (route) => route.continue();
    let release;
    const released = new Promise((resolve) => (release = resolve));
    const isLate = (route) => route.request().url().endsWith(site.devices.window.late.name);
    let answer = (route) => (isLate(route) ? released.then(() => deliver(route)) : deliver(route));
    const guest = await visitWith('**/pieces/*', (route) => answer(route), { query: 'api=webgl', ...DESK });
    const failure = 'Could not change to PSP. The connection to the server failed.';
    // While the late piece is arriving, the server is not silent.
    await guest.page.evaluate(watch, ['complete']);
    release();
    await guest.until(() => calls.length > 0, undefined, 0);

    answer = () => {};
    await choose(guest, 'PSP');
    await skip(guest, 4000);
    assert.equal(await guest.page.innerText('.notice p'), 'Waiting for the server.');
    answer = (route) => route.abort();
    await skip(guest, 6000);
    await says(guest, '.notice', failure);
    const picture = await guest.box('#screen');
    for (const part of ['.notice', '#bar']) assert((await guest.box(part)).y >= picture.y + picture.height, `${part} is clear of the game`);

    await guest.press('Enter');
    assert.deepEqual(await guest.box('#screen'), { x: 0, y: 0, ...DESK.viewport }, 'a run has the whole window');
    await guest.press('Escape');
    await guest.page.mouse.click(...(await guest.within('.notice [aria-label=Close]')));
    assert.equal(await guest.page.$('.notice'), null);

    await choose(guest, 'PSP');
    await says(guest, '.notice', failure);
    answer = deliver;
    await choose(guest, 'iPod');
    await guest.page.waitForSelector('[data-device=ipod]');
    assert.equal(await guest.page.$('.notice'), null);
    await guest.close(FAILED_FILE);
  });

  test("a game's own error is shown with its cause, and no new context is tried", async () => {
    const guest = await visit(QUERY);
    await guest.page.evaluate(() => (grapnel.shell.draw = () => {
      throw new Error('cannot draw: the cause');
    }));
    await guest.frames();
    assert.deepEqual([(await guest.data()).state, await guest.page.innerText('#status')], ['failed', 'cannot draw: the cause']);
    await guest.close();
  });

  test('parameters stay text', async () => {
    const markup = '<b id=made>x</b>';
    const guest = await visit(`${QUERY}&stats=${encodeURIComponent(markup)}&tick=1e99&auto=constructor`);
    assert.deepEqual([(await guest.data()).page, await guest.page.$('#made')], ['title', null]);
    assert.match(await guest.page.innerText('.notice'), new RegExp(`Ignored stats=${markup}.*auto=constructor.*tick=1e99`));
    await guest.close();
  });
}
