// Pieces that fail, and parameters that mean nothing.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { FOLDER, site, visit } from './site.mjs';

const QUERY = 'api=webgl&device=psp';
const { front, rest } = site.devices.psp;

function damaged({ name }) {
  const body = fs.readFileSync(`${FOLDER}/${name}`);
  body[body.length >> 1] ^= 1;
  return { body };
}

// Answers for `piece` with each of `replies` in turn, and then leaves it to the host.
function spoil(piece, replies) {
  return (page) => page.route(`**/${piece.name}`, (route) => (replies.length ? route.fulfill(replies.shift()) : route.continue()));
}

export default function () {
  test('a piece that fails and then is damaged is fetched again', async () => {
    const replies = [{ status: 503 }, damaged(front[0])];
    const guest = await visit(QUERY, { prepare: spoil(front[0], replies) });
    assert.deepEqual([(await guest.data()).state, replies], ['running', []]);
    await guest.close(/503/);
  });

  test('a piece that the first frame needs and never gets is named on the screen', async () => {
    const replies = Array(5).fill(damaged(front[0]));
    const guest = await visit(QUERY, { prepare: spoil(front[0], replies) });
    assert.deepEqual([(await guest.data()).state, replies.length], ['failed', 1]);
    assert.equal(await guest.page.innerText('#status'), `Could not load ${front[0].name}: it is damaged or cut short.`);
    await guest.close();
  });

  test('a streamed piece that never comes is reported, and can be asked for again', async () => {
    const [piece] = Object.values(rest);
    const guest = await visit(QUERY, { prepare: spoil(piece, Array(4).fill({ status: 404 })) });
    // The waits between attempts are counted in frames, which need not be drawn.
    await guest.until(() => {
      for (let frame = 0; frame < 40; frame++) grapnel.shell.settle();
      return !document.getElementById('notice').hidden;
    });
    assert((await guest.page.innerText('#notice')).includes(`${piece.name}: the server answered 404`));
    await guest.page.locator('#notice button').dispatchEvent('click');
    await guest.until(() => grapnel.shell.progress()[0] === grapnel.shell.progress()[2]);
    assert.equal((await guest.data()).state, 'running');
    await guest.close(/404/);
  });

  test('parameters stay text', async () => {
    const markup = '<b id=made>x</b>';
    const guest = await visit(`${QUERY}&stats=${encodeURIComponent(markup)}&tick=1e99&auto=constructor`);
    assert.deepEqual([(await guest.data()).page, await guest.page.$('#made')], ['title', null]);
    assert.match(await guest.page.innerText('#notice'), new RegExp(`Ignored stats=${markup}.*auto=constructor.*tick=1e99`));
    await guest.close();
  });
}
