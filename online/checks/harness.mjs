// A server, pages and desktop games, all on this machine, for the checks of any online game.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, promisify } from 'node:util';
import { Visit } from '../../apps/web/checks/browser.mjs';

const { chromium } = createRequire(import.meta.url)('playwright-core');
const run = promisify(execFile);

const PATIENCE_MS = +(process.env.PATIENCE_MS ?? 120_000);
const children = new Set();
process.on('exit', () => children.forEach((child) => child.kill('SIGKILL')));

// Starts a program, and waits until it prints something that `pattern` matches. Gives it with the first group.
export function start(program, args, pattern, env = {}) {
  const child = spawn(program, args, { env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
  children.add(child);
  child.printed = '';
  return new Promise((resolve, reject) => {
    const read = (text) => {
      const match = pattern.exec((child.printed += text));
      if (match) resolve([child, match[1]]);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.on('error', reject);
    child.on('exit', () => {
      children.delete(child);
      reject(new Error(`${program} has ended: ${child.printed}`));
    });
  });
}

export async function kill(child) {
  if (!children.has(child)) return;
  child.kill('SIGKILL');
  await once(child, 'exit');
}

// $GRAPNEL_SERVER on a free port, with `site` and a database in `folder`.
export class Server {
  url;
  #child;
  #args;
  #env;

  static async open(site, folder, args = [], env = {}) {
    const server = new Server();
    fs.mkdirSync(folder, { recursive: true });
    server.#args = ['--site', site, '--database', path.join(folder, 'server.db'), ...args];
    server.#env = env;
    await server.start();
    return server;
  }

  // After `kill`, it comes back at the same address.
  async start() {
    const listen = ['--listen', this.url ? new URL(this.url).host : '127.0.0.1:0'];
    const args = [...listen, ...this.#args];
    [this.#child, this.url] = await start(process.env.GRAPNEL_SERVER, args, /Listening at (\S+)\s/, this.#env);
  }

  kill() {
    return kill(this.#child);
  }
}

// With `direct` false, Chromium sends no UDP, as behind a strict firewall, so no direct path can open.
export function launch({ direct = true } = {}) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--enable-unsafe-swiftshader', '--use-angle=swiftshader',
      // A container may have no interface but loopback, and mDNS would send to the whole network.
      '--allow-loopback-in-peer-connection', '--disable-features=WebRtcHideLocalIpsWithMdns',
      `--webrtc-ip-handling-policy=${direct ? 'default' : 'disable_non_proxied_udp'}`,
    ],
  });
}

// Runs in the page, after `manualFrames`. The game ticks by itself, `speed` times as fast as in play, and is not drawn.
function runUndrawn(speed) {
  // The network's timeouts need the real clock.
  delete performance.now;
  let last = performance.now();
  globalThis.speed = speed;
  setInterval(() => {
    const count = Math.floor((performance.now() - last) * 0.06 * globalThis.speed);
    if (count === 0 && globalThis.speed) return;
    last = performance.now();
    if (globalThis.grapnel && !document.hidden) ticks(Math.min(count, 12 * globalThis.speed));
  }, 33);
}

// What a page and a desktop game have in common. Each has `status`, `press`, `type` and `close`.
class Player {
  // Waits until the game's status has all these values, or passes this test, and gives that status.
  async until(wanted, patience = PATIENCE_MS) {
    const holds = typeof wanted === 'function'
      ? wanted
      : (status) => Object.entries(wanted).every(([name, value]) => isDeepStrictEqual(status[name], value));
    for (const deadline = Date.now() + patience; ; await sleep(100)) {
      const status = await this.status();
      if (holds(status)) return status;
      const words = typeof wanted === 'function' ? wanted : JSON.stringify(wanted);
      assert(Date.now() < deadline, `never came true: ${words}\n${JSON.stringify(status)}\n${this.complaints()}`);
    }
  }
}

export class PagePlayer extends Player {
  visit;

  // `url` may have parameters, such as `?join=CODE`. The other options are those of `Visit.open`.
  static async open(browser, url, { speed = 1, prepare, ...options } = {}) {
    const address = new URL(url);
    address.searchParams.set('api', 'webgl');
    const player = new PagePlayer();
    player.visit = await Visit.open(browser, address.href, {
      // Without this, Chromium uses only the interface of the default route, and a container may have none.
      permissions: ['microphone'],
      ...options,
      async prepare(page) {
        await page.addInitScript(runUndrawn, speed);
        await prepare?.(page);
      },
    });
    return player;
  }

  status() {
    return this.visit.ask('status');
  }

  async press(key) {
    await this.visit.page.keyboard.press(key);
    await this.#letTick();
  }

  async type(text) {
    await this.visit.page.keyboard.type(text);
    await this.#letTick();
  }

  async reload() {
    await this.visit.page.reload({ waitUntil: 'commit' });
    await this.visit.loaded();
  }

  // Hides the tab or shows it. A headless browser never does, so the page is told that it has.
  setHidden(hidden) {
    return this.visit.page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  }

  async picture(file) {
    await this.visit.frames(2);
    await this.visit.page.screenshot({ path: file });
  }

  complaints() {
    return this.visit.complaints.join('\n');
  }

  // The browser itself logs each refused request, and each connection that fails.
  close() {
    return this.visit.close(/Failed to load resource|WebSocket/);
  }

  #letTick() {
    return this.visit.ticks(2);
  }
}

// A game in a window, steered over its link. It needs an X display.
export class DesktopPlayer extends Player {
  #program;
  #link;
  #child;

  // Its saves and its session are kept in `folder`.
  static async open(program, folder, args = []) {
    fs.mkdirSync(folder, { recursive: true });
    const key = ['--link-key', path.join(folder, 'link.key')];
    const play = ['play', '--backend', 'soft', '--size', '200x120', '--link', '127.0.0.1:0', ...key, ...args];
    const env = { XDG_DATA_HOME: folder, XDG_CONFIG_HOME: folder };
    const [child, address] = await start(program, play, /The link is open at (\S+)\s/, env);
    const player = new DesktopPlayer();
    [player.#program, player.#link, player.#child] = [program, ['link', address, ...key], child];
    return player;
  }

  // Runs one of the `link` command's actions, such as `autopilot on`.
  async link(...args) {
    return (await run(this.#program, [...this.#link, ...args])).stdout;
  }

  async status() {
    return JSON.parse(await this.link('status', '--json'));
  }

  press(key) {
    return this.link('press', key, '--hold', '0.02');
  }

  async type(text) {
    await run('xdotool', ['windowfocus', '--sync', await this.#window(), 'sleep', '0.3']);
    await run('xdotool', ['type', '--delay', '40', text]);
    await sleep(300);
  }

  complaints() {
    return this.#child.printed;
  }

  async close() {
    assert.doesNotMatch(this.complaints(), /panicked/);
    await kill(this.#child);
  }

  // A search fails if any window closes while it looks, so it is tried again.
  async #window() {
    const search = ['search', '--all', '--onlyvisible', '--pid', `${this.#child.pid}`, '--name', '.'];
    for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(100)) {
      const { stdout } = await run('xdotool', search).catch((error) => error);
      if (stdout) return stdout.split('\n')[0];
      assert(Date.now() < deadline, `the game has no window\n${this.complaints()}`);
    }
  }
}

// A server and a browser for one check, and everything that it opens, which ends with it.
// $SITE is the game's site, $GAME its program, and $WORK a folder for their files.
export async function setUp(t, { direct = true, args, env } = {}) {
  const { GAME, SITE, WORK } = process.env;
  const folder = fs.mkdtempSync(path.join(WORK, 'check-'));
  const [server, browser] = await Promise.all([Server.open(SITE, folder, args, env), launch({ direct })]);
  const players = [];
  const keep = (player) => players[players.push(player) - 1];
  t.after(async () => {
    const ends = await Promise.allSettled(players.map((player) => player.close()));
    await Promise.all([browser.close(), server.kill()]);
    for (const { reason } of ends) assert.ifError(reason);
  });
  return {
    folder,
    server,
    page: async (search = '', options = {}) => keep(await PagePlayer.open(browser, server.url + search, options)),
    desktop: async (...args) => keep(await DesktopPlayer.open(GAME, path.join(folder, 'desktop'), args)),
  };
}

// Moves down to a row of the menu that is up, and chooses it.
export async function choose(player, name) {
  for (let presses = 0; ; presses++) {
    const { row } = await player.until((status) => status.row);
    if (row === name) return player.press('Enter');
    assert(presses < 20, `the menu has no ${name}`);
    await player.press('ArrowDown');
    await player.until((status) => status.row !== row);
  }
}
