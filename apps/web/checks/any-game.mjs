// any-game.mjs FOLDER TICKS: plays the site of any game whose player moves, and prints its hash after the autopilot has
// played for TICKS ticks.
import assert from 'node:assert/strict';
import { host } from '../tools/host.mjs';
import { launch, Visit } from './browser.mjs';

const [folder, ticks] = process.argv.slice(2);
const [{ server, url }, browser] = await Promise.all([host(folder), launch()]);

// Starts from the title by keys, holds `key` for four seconds, and gives the hash. A game may first have a menu of its
// own, and a countdown.
async function play(key) {
  const guest = await Visit.open(browser, `${url}?api=webgl`);
  assert.equal((await guest.data()).state, 'running', await guest.page.textContent('#status'));
  if ((await guest.data()).page === 'title') await guest.press('Enter');
  assert.equal((await guest.data()).page, 'play');
  await guest.press('Enter');
  if (key) await guest.page.keyboard.down(key);
  await guest.ticks(240);
  await guest.frames();
  const hash = await guest.ask('hash');
  await guest.close();
  return hash;
}

try {
  const standing = await play();
  assert.equal(await play(), standing, 'two players who stand still end alike');
  assert.notEqual(await play('KeyW'), standing, 'W moves the player');

  const guest = await Visit.open(browser, `${url}?tick=${ticks}`);
  await guest.until(() => 'settled' in document.body.dataset);
  console.log(await guest.ask('hash'));
  await guest.close();
} finally {
  await browser.close();
  server.close();
}
