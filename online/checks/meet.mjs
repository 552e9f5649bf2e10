// Plays the example `meet` in two pages and a window. `run` says what it needs.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { PHONE } from '../../apps/web/checks/browser.mjs';
import { choose, kill, setUp, start } from './harness.mjs';

const { WORK, TURNSERVER } = process.env;
const PASSWORD = 'correct horse';

async function answer(player, text) {
  await player.type(text);
  await player.press('Enter');
}

async function enterAccount(player, row) {
  await choose(player, row);
  await answer(player, 'Ann');
  await answer(player, PASSWORD);
  await player.until({ account: 'Ann' });
}

// A page makes a lobby, the desktop joins by its link, and another page by typing its code. So the desktop answers one
// offer and makes another.
async function gather({ server, page, desktop }, options) {
  const first = await page('', options);
  await choose(first, 'MAKE A LOBBY');
  const { code } = await first.until((status) => status.code);
  const second = await desktop('--join', `${server.url}?join=${code}`);
  await second.until({ code });
  const third = await page('', options);
  await choose(third, 'JOIN A LOBBY');
  await answer(third, code.toLowerCase());
  return [first, second, third];
}

const allReach = (players, wanted) => Promise.all(players.map((player) => player.until(wanted)));

// Each waves once, and must see both of the others wave once more.
async function waveAround(players) {
  const before = await Promise.all(players.map((player) => player.status()));
  for (const player of players) await choose(player, 'WAVE');
  for (const [index, player] of players.entries()) await player.until({ waves_seen: before[index].waves_seen + 2, moving: 2 });
}

test('data channels carry the game, also while the server is dead', async (t) => {
  const world = await setUp(t);
  const players = await gather(world);
  await allReach(players, { direct: 2 });
  await waveAround(players);
  await world.server.kill();
  await waveAround(players);
  await world.server.start();

  const { code, me } = await players[2].status();
  await players[2].reload();
  await players[2].until({ code, me, direct: 2 });
  await allReach(players, { direct: 2 });
  await waveAround(players);
});

test('with no direct path the relay carries it, and a hidden host makes way and comes back', async (t) => {
  const players = await gather(await setUp(t, { direct: false }));
  await allReach(players, { relayed: 2 });
  await waveAround(players);
  await players[0].setHidden(true);
  await players[1].until({ relayed: 1, host: 2 });
  await players[0].setHidden(false);
  // The game has paused.
  await players[0].press('Enter');
  await allReach(players, { relayed: 2 });
  await waveAround(players);
});

// Runs in the page. It gives out its candidates under mDNS names as Chromium usually does.
function hideAddresses() {
  const { get } = Object.getOwnPropertyDescriptor(RTCIceCandidate.prototype, 'candidate');
  const hide = (text) => text.replace(/ \S+( \d+ typ host)/, ` ${crypto.randomUUID()}.local$1`);
  Object.defineProperty(RTCIceCandidate.prototype, 'candidate', { get() { return hide(get.call(this)); } });
}

test('the desktop reaches a page that hides its address, and the relay takes over when that path dies', async (t) => {
  const { server, page, desktop } = await setUp(t);
  const host = await desktop('--server', server.url);
  await choose(host, 'MAKE A LOBBY');
  const { code } = await host.until((status) => status.code);
  const guest = await page(`?join=${code}`, { permissions: [], prepare: (page) => page.addInitScript(hideAddresses) });
  await allReach([host, guest], { direct: 1 });

  await guest.visit.page.evaluate(() => (RTCDataChannel.prototype.send = () => {}));
  for (let wave = 0; wave < 5; wave++) await choose(guest, 'WAVE');
  await host.until({ relayed: 1, waves_seen: 5 });
  await choose(host, 'WAVE');
  await guest.until({ relayed: 1, waves_seen: 1 });
  assert.equal((await host.status()).waves_seen, 5);
});

test('a save goes from a phone to the desktop, syncs after an outage, and survives a conflict', async (t) => {
  const { folder, server, page, desktop } = await setUp(t);
  const phone = await page('', PHONE);
  await choose(phone, 'WAVE');
  await enterAccount(phone, 'SIGN UP');
  await phone.until({ waves: 1, save: 'synced' });
  const desk = await desktop('--server', server.url);
  await enterAccount(desk, 'SIGN IN');
  await desk.until({ waves: 1, save: 'synced' });
  const sessions = path.join(folder, 'desktop/grapnel-sessions');
  assert.deepEqual(fs.readdirSync(sessions).map((name) => fs.statSync(path.join(sessions, name)).mode & 0o777), [0o600]);

  await phone.visit.page.context().setOffline(true);
  for (let wave = 0; wave < 2; wave++) await choose(phone, 'WAVE');
  await phone.until({ waves: 3, save: 'not synced yet' });
  await server.kill();
  await choose(desk, 'WAVE');
  await desk.until({ waves: 2, save: 'not synced yet' });
  await server.start();
  await desk.until({ save: 'synced' });

  await phone.visit.page.context().setOffline(false);
  await phone.until({ save: 'in conflict' });
  await choose(phone, 'KEEP 3 FROM HERE');
  await phone.until({ waves: 3, save: 'synced', set_aside: [2] });
  await desk.close();
  await (await desktop('--server', server.url)).until({ account: 'Ann', waves: 3, save: 'synced' });
});

// Runs in the page. It allows only paths through TURN.
function onlyThroughTurn() {
  globalThis.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(options) {
      super({ ...options, iceTransportPolicy: 'relay' });
    }
  };
}

test('data channels open through coturn', { skip: !TURNSERVER && 'TURNSERVER does not name coturn\'s program' }, async (t) => {
  const [secret, port] = ['only for this check', 20_000 + (process.pid % 10_000)];
  const [coturn] = await start(TURNSERVER, [
    '-n', '--no-cli', '--no-tls', '--no-dtls', '--no-tcp', '--verbose', '--log-file=stdout', `--pidfile=${WORK}/coturn.pid`,
    `--db=${WORK}/coturn.db`, '--listening-ip=127.0.0.1', '--relay-ip=127.0.0.1', `--listening-port=${port}`,
    '--allow-loopback-peers', '--denied-peer-ip=0.0.0.0-255.255.255.255', '--allowed-peer-ip=127.0.0.1',
    '--use-auth-secret', `--static-auth-secret=${secret}`, '--realm=grapnel',
  ], /(listener opened|Total General servers)/);
  t.after(() => kill(coturn));
  const world = await setUp(t, { args: ['--turn', `turn:127.0.0.1:${port}`], env: { GRAPNEL_TURN_SECRET: secret } });
  const players = await gather(world, { prepare: (page) => page.addInitScript(onlyThroughTurn) });
  await allReach(players, { direct: 2 });
  await waveAround(players);
  assert.match(coturn.printed, /ALLOCATE processed, success/);
  await kill(coturn);
  await allReach(players, { relayed: 2 });
  await waveAround(players);
});
