// Pup's site on a phone with a notch and a home bar, upright and on its side.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { launch, PHONE, Visit } from '../../../web/checks/browser.mjs';
import { host } from '../../../web/tools/host.mjs';
import { Player } from './player.mjs';

const FOLDER = process.env.PUP_SITE;
// An iPhone 14's.
const POSES = {
  upright: { viewport: { width: 390, height: 844 }, insets: { top: 47, right: 0, bottom: 34, left: 0 } },
  sideways: { viewport: { width: 844, height: 390 }, insets: { top: 0, right: 47, bottom: 21, left: 47 } },
};

const [{ server, url }, browser] = await Promise.all([host(FOLDER, 0, '/games/pup/'), launch()]);
const prepare = (page) => page.addInitScript(() => {
  globalThis.pulses = [];
  navigator.vibrate = (milliseconds) => pulses.push(milliseconds);
});
const visit = await Visit.open(browser, `${url}?api=webgl`, { ...PHONE, prepare, isKept: true });
const { page } = visit;
const player = new Player(visit);
const devtools = await page.context().newCDPSession(page);

async function screenshot(name) {
  await visit.frames();
  await page.screenshot({ path: `${process.env.WORK}/${name}.png` });
}

async function hold({ viewport, insets }) {
  await page.setViewportSize(viewport);
  await devtools.send('Emulation.setSafeAreaInsetsOverride', { insets });
  await visit.ticks(40);
}

// Runs in the page: what a gesture must not have done to it.
function disturbance() {
  const { scale, offsetLeft, offsetTop } = visualViewport;
  return { scale, moved: [scrollX, scrollY, offsetLeft, offsetTop].some(Boolean), selected: getSelection().toString() };
}

// Each does something to a pup that sits, and checks what the pup makes of it.
const GESTURES = {
  // It comes first, while the ball lies clear of the pup and of the fence.
  async 'a flick of the ball'() {
    const ball = await player.find('ball');
    const side = ball[0] < (await player.find('pup'))[0] ? -1 : 1;
    await player.flick(ball, [12 * side, -12]);
    const [[x, y], [laterX, laterY]] = await page.evaluate(() => [0, 2].map((count) => (ticks(count), grapnel.shell.status().ball_at)));
    assert(side * (laterX - x) > 0.005 && laterY < y, `the ball went by ${laterX - x}, ${laterY - y}`);
    await player.expect('fetch');
  },
  async 'a tap on the pup'() {
    await player.tap(await player.find('pup'));
    await player.expect('wiggle');
  },
  async 'a tap on the grass'() {
    await player.tap(await player.grass());
    await player.expect('go');
  },
  async 'a stroke, through which a second finger is ignored'(pose) {
    const pup = await player.find('pup');
    await page.evaluate(() => (pulses.length = 0));
    await player.drag(pup, [[14, 10], [-14, 20], [14, 10]], 8);
    await player.expect('petted');
    await visit.touch(1, await player.grass());
    await visit.ticks(3);
    await visit.lift(1);
    await visit.ticks(3);
    assert.equal((await visit.ask('status')).behaviour, 'petted');
    await screenshot(`${pose}-petted`);
    await player.drag(pup, Array.from({ length: 12 }, (_, count) => [count % 2 ? 14 : -14, 12]), 9);
    await player.expect('rollover');
    await visit.lift(0);
    assert(await page.evaluate(() => pulses.length > 0), 'the phone vibrates');
  },
  async 'a hold on the grass'() {
    await visit.touch(0, await player.grass());
    await player.expect('beg');
    await visit.ticks(120);
    await visit.lift(0);
    await player.expect('eat');
  },
  async 'a drag of the rope'() {
    await player.drag(await player.find('rope'), [[0, 15], [0, 30]], 4);
    await player.expect('tug');
    await visit.ticks(240);
    await visit.lift(0);
    await player.expect('parade');
  },
  async 'a double tap'() {
    const grass = await player.grass();
    await player.tap(grass);
    await player.tap(grass);
    await player.expect('playbow', 'zoomies', 'flop');
  },
  async 'a tap on the bowl'() {
    await player.tap(await player.find('bowl'));
    await player.expect('drink');
  },
  async 'a tap on the bed, and the whistle'() {
    await player.tap(await player.find('bed'));
    await player.expect('sleepy', 'nap');
    await visit.ticks(600);
    await player.tap(player.fromEdge(42, -45));
    await player.expect('stretch', 'come');
  },
};

after(async () => {
  await browser.close();
  server.close();
});

for (const [pose, { viewport, insets }] of Object.entries(POSES)) {
  describe(pose, () => {
    before(() => hold(POSES[pose]));

    test('the picture and the menus clear the safe area', async () => {
      const { top, right, bottom, left } = insets;
      const safe = { x: left, y: top, width: viewport.width - left - right, height: viewport.height - top - bottom };
      if ((await visit.ask('page')) === 'play') await visit.ask('pause');
      await visit.ticks(40);
      await screenshot(`${pose}-menu`);
      assert(await page.isHidden('#turn'));
      const rows = await visit.rows();
      for (const [name, { x, y, width, height }] of Object.entries({ ...rows, bar: await visit.box('#bar') })) {
        const isSafe = x >= safe.x && y >= safe.y && x + width <= safe.x + safe.width && y + height <= safe.y + safe.height;
        assert(isSafe && Math.min(width, height) > 43.9, `${name} is ${width} × ${height} at ${x}, ${y}`);
      }
      for (const name of 'START' in rows ? ['START'] : ['RESTART', 'RESTART']) {
        await player.tap(await visit.row(name));
        await visit.ticks(40);
      }
      assert.deepEqual([await visit.ask('page'), await player.look()], ['play', safe]);
      await screenshot(`${pose}-play`);
    });

    for (const [name, gesture] of Object.entries(GESTURES)) {
      test(name, async () => {
        await visit.ticks(30);
        await player.expect('idle');
        await visit.ticks(60);
        await gesture(pose);
      });
    }

    test('a pinch, a swipe, a long press and a double tap do not zoom, scroll or select', async () => {
      const [x, y] = player.within([0.5, 0.5]);
      for (let spread = 20; spread <= 100; spread += 40) {
        await visit.touch(0, [x - spread, y]);
        await visit.touch(1, [x + spread, y]);
      }
      await visit.lift(1);
      await player.drag([x - 100, y], [[0, -60], [0, -120]], 1);
      await visit.lift(0);
      for (const timing of [{ duration: 700 }, { tapCount: 2 }]) {
        await devtools.send('Input.synthesizeTapGesture', { x, y, gestureSourceType: 'touch', ...timing });
      }
      await visit.ticks(2);
      assert.deepEqual(await page.evaluate(disturbance), { scale: 1, moved: false, selected: '' });
    });

    test("the name is typed in a real text box, as a phone's keyboard types it", async () => {
      await player.tap(player.fromEdge(50, 30));
      await player.tap(player.fromEdge(80, pose === 'upright' ? 90 : 45));
      await visit.ticks(2);
      assert(await page.evaluate(() => document.activeElement.matches('input')));
      await page.locator('#text').selectText();
      await page.keyboard.insertText(`Zoë ${pose} and more`);
      await visit.ticks(2);
      const name = `Zoë ${pose} and more`.slice(0, 12);
      assert.equal(await page.inputValue('#text'), name);
      await screenshot(`${pose}-name`);
      await page.keyboard.press('Enter');
      await visit.ticks(2);
      assert.deepEqual([(await visit.ask('status')).name, await page.isHidden('#text')], [name.trim(), true]);
      await player.tap(player.within([0.9, 0.7]));
    });
  });
}

test('after one visit it starts offline, with the same pup', async () => {
  const { name } = await visit.ask('status');
  await visit.kept();
  server.close();
  server.closeAllConnections();
  await devtools.send('Network.clearBrowserCache');
  await page.goto(url);
  await visit.loaded();
  assert.deepEqual([(await visit.data()).state, (await visit.ask('status')).name], ['running', name]);
  assert.deepEqual(visit.complaints.filter((line) => !/Failed to load resource/.test(line)), []);
});

test('the whole site is at most 2.5 MB', (t) => {
  const files = fs.readdirSync(FOLDER, { recursive: true }).map((name) => fs.statSync(`${FOLDER}/${name}`));
  const bytes = files.filter((file) => file.isFile()).reduce((sum, file) => sum + file.size, 0);
  t.diagnostic(`${bytes} bytes`);
  assert(bytes <= 2.5e6);
});
