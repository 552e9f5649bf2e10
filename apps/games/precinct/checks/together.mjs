// Plays Precinct in two pages and a window. `together` says what it needs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose, setUp } from '../../../../online/checks/harness.mjs';

// How many times as fast as in play the autopilots go.
const SPEED = 12;
// A game has stuck if nobody has found anything for this long, however slow the machine is.
const PATIENCE_MS = 180_000;

const all = (players, action) => Promise.all(players.map(action));

// Types into the field of the page whose note matches.
async function answer(player, question, text) {
  await player.until(({ note }) => question.test(note));
  await player.type(text);
  await player.press('Enter');
}

// A page makes the lobby and another types its code. The window is an autopilot that is given the link.
async function gather({ server, page, desktop }) {
  const [host, guest] = await Promise.all([page(), page()]);
  await all([host, guest], async (player) => {
    await player.press('Enter');
    await choose(player, 'TOGETHER');
  });
  await choose(host, 'MAKE A LOBBY');
  await answer(host, /other players/, 'Ann');
  const { code } = await host.until((status) => status.code);
  const opening = desktop('--join', `${server.url}?join=${code}`, '--auto', '--speed', `${SPEED}`);
  await choose(guest, 'JOIN BY CODE');
  await answer(guest, /its code/, code.toLowerCase());
  await answer(guest, /other players/, 'Bo');
  await guest.until({ code });
  await choose(guest, 'READY');
  const players = [host, guest, await opening];
  await host.until(({ entries }) => entries.filter((entry) => entry.endsWith(': READY')).length === 2);
  return players;
}

function startAutopilot({ visit }) {
  return visit.page.evaluate((speed) => {
    globalThis.speed = speed;
    grapnel.shell.setAutopilot(true);
  }, SPEED);
}

async function start(players) {
  await choose(players[0], 'START');
  await all(players, (player) => player.until({ players: 3 }));
  await all(players.slice(0, 2), startAutopilot);
}

// Waits until the story has so many notes, or has ended, for as long as it keeps moving.
async function playUntil(player, goal = Infinity) {
  for (let now = await player.status(); !now.ending && now.notes < goal; ) {
    const story = ({ notes, inventory, ending }) => JSON.stringify([notes, inventory, ending]);
    now = await player.until((next) => story(next) !== story(now), PATIENCE_MS);
  }
}

// All end well in the very same state, each has found a share of the clues, and their messages took this route.
// `foundEarlier` is what the first had found before its page was reloaded.
async function finish(players, route, foundEarlier = 0) {
  // A guest shows an ending that it has only predicted, before it has the state.
  const host = players[(await all(players, (player) => player.status())).findIndex((status) => status.is_host)];
  await playUntil(host);
  const { hash, inventory, ending } = await host.status();
  assert.equal(ending, 'low_water');
  const ends = await all(players, (player) => player.until({ hash, inventory, ending, players: 3, [route]: 2 }));
  assert(inventory.length >= 4, `${inventory}`);
  ends[0].found += foundEarlier;
  for (const { player, found } of ends) assert(found >= 3, `player ${player} found only ${found}`);
}

test('three finish the mystery over data channels', async (t) => {
  const players = await gather(await setUp(t));
  await all(players, (player) => player.until({ direct: 2 }));
  await start(players);
  await finish(players, 'direct');
});

test('three finish it through the relay, though the host reloads its page on the way', async (t) => {
  const players = await gather(await setUp(t, { direct: false }));
  await all(players, (player) => player.until({ relayed: 2 }));
  await start(players);
  const [first, second] = players;
  await playUntil(first, 3);

  // The page's game is gone, and stays at the title until another has become the host. Meanwhile the story goes slowly.
  await second.visit.page.evaluate(() => (globalThis.speed = 1));
  const { player, notes, found } = await first.status();
  await first.reload();
  await second.until(({ players: count, notes: own }) => count === 2 && own >= notes);
  await first.press('Enter');
  await first.until({ player, players: 3, is_host: false });
  await all([first, second], startAutopilot);
  await finish(players, 'relayed', found);
});

test('a save made in a browser opens on the desktop', async (t) => {
  const { server, page, desktop } = await setUp(t);
  const [browser, desk] = await Promise.all([page(), desktop('--server', server.url)]);
  await browser.press('Enter');
  await choose(browser, 'CLOUD SAVES');
  await choose(browser, 'NEW ACCOUNT');
  await answer(browser, /a name/, 'Ann');
  await answer(browser, /8 characters/, 'correct horse');
  await answer(browser, /once more/, 'correct horse');
  await browser.until({ account: 'Ann' });
  await choose(browser, 'BACK');
  await browser.until((status) => !status.sheet);
  await choose(browser, 'NEW GAME');

  // The autopilot plays into the second room, and stops where the player is free.
  await browser.visit.page.evaluate(() => {
    const { shell } = grapnel;
    shell.setAutopilot(true);
    for (let count = 0; count < 60_000 && (shell.status().notes < 3 || shell.status().view !== 'play'); count++) ticks(1);
    shell.setAutopilot(false);
  });
  const { slots: empty, room, notes } = await browser.status();
  for (const key of ['Tab', 'ArrowLeft', 'ArrowDown', 'ArrowDown', 'Enter', 'Enter']) await browser.press(key);
  const { slots } = await browser.until((status) => status.slots[0] !== empty[0]);

  await desk.press('Enter');
  await choose(desk, 'CLOUD SAVES');
  await choose(desk, 'SIGN IN');
  await answer(desk, /name/, 'Ann');
  await answer(desk, /password/, 'correct horse');
  await desk.until({ slots });
  await choose(desk, 'BACK');
  await desk.until((status) => !status.sheet);
  await choose(desk, 'CONTINUE');
  await desk.until({ view: 'slots' });
  await desk.press('Enter');
  await desk.until({ room, notes, view: 'play' });
});
