// The game by keys, mouse, fingers and pad, as the browser delivers them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ON_A_PHONE } from './browser.mjs';
import { APIS, hostHash, visit } from './site.mjs';

const PHONE = { viewport: { width: 480, height: 270 }, isMobile: true, hasTouch: true };
// Few frames are drawn if each is long.
const SLOW = 10;

const pageOf = async (guest) => (await guest.data()).page;
const isLocked = () => document.pointerLockElement !== null;

export default function () {
  for (const api of APIS) {
    test(`${api}: keys go from the title to play to a pause`, async () => {
      const guest = await visit(`api=${api}`);
      assert.deepEqual(await guest.data(), { state: 'running', device: 'window', page: 'title', api });
      await guest.press('Enter');
      assert.equal(await pageOf(guest), 'play');
      await guest.page.waitForFunction(isLocked, null, { polling: 50 });
      await guest.page.keyboard.down('KeyW');
      await guest.frames(4, SLOW);
      assert((await guest.ask('status')).speed > 3, 'W runs');
      await guest.press('Escape');
      assert.equal(await pageOf(guest), 'pause');
      const hash = await guest.ask('hash');
      await guest.frames(2, SLOW);
      assert.equal(await guest.ask('hash'), hash);
      assert(!(await guest.page.evaluate(isLocked)));
      await guest.close();
    });

    test(`${api}: two fingers run and use gas at once on a phone`, ON_A_PHONE, async () => {
      const guest = await visit(`api=${api}`, PHONE);
      const [stick, pushed, gas, pause] = [[56, 214], [56, 170], [436, 226], [240, 20]];
      await guest.tap(await guest.row('START'));
      assert.equal(await pageOf(guest), 'play');
      assert.equal(await guest.box('#bar'), null, 'the bar is gone with the first frame of the run');
      await guest.touch(0, stick);
      await guest.touch(0, pushed);
      await guest.frames(4, SLOW);
      const { speed, gas: full } = await guest.ask('status');
      assert(speed > 3, 'the stick runs');
      await guest.touch(1, gas);
      await guest.frames(4, SLOW);
      assert((await guest.ask('status')).gas < full, 'the second finger spends gas');
      await guest.lift(0);
      await guest.lift(1);
      await guest.tap(pause);
      assert.equal(await pageOf(guest), 'pause');

      await guest.page.setViewportSize({ width: 270, height: 480 });
      await guest.until(() => {
        const { width, height } = document.querySelector('#screen canvas');
        return width === 270 && height > 300;
      });
      await guest.close();
    });
  }

  test('the game runs at the same speed at 30, 60, 120 and 144 Hz', async () => {
    const guest = await visit('api=webgl&device=psp&auto');
    for (const hertz of [30, 60, 120, 144]) {
      const before = await guest.ask('ticks');
      await guest.frames(hertz / 6, hertz);
      assert.equal((await guest.ask('ticks')) - before, 10, `a sixth of a second at ${hertz} Hz`);
    }
    assert.equal(await guest.ask('hash'), hostHash(40));
    await guest.close();
  });

  test('the run goes on through a change of device', async () => {
    const guest = await visit('api=webgl&device=psp&auto&stats');
    for (const [title, device] of [['3DS', 'n3ds'], ['iPod', 'ipod']]) {
      await guest.page.getByRole('button', { name: title }).dispatchEvent('click');
      await guest.page.waitForSelector(`[data-device=${device}]`);
      await guest.frames(3, SLOW);
    }
    assert.equal(await guest.ask('hash'), hostHash(36));
    assert.match(await guest.page.textContent('#stats pre'), /480×320/);
    await guest.close();
  });

  test('a pad plays, sound starts at a gesture, a hidden tab pauses, and settings are kept', async () => {
    const prepare = (page) => page.addInitScript(() => {
      globalThis.pad = { id: 'pad', axes: [0, 0, 0, 0], buttons: [] };
      navigator.getGamepads = () => [null, pad];
      globalThis.loudest = 0;
      const { start } = AudioBufferSourceNode.prototype;
      AudioBufferSourceNode.prototype.start = function (when) {
        loudest = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), loudest);
        start.call(this, when);
      };
    });
    const guest = await visit('api=webgl&device=psp', { prepare });
    const loudness = (await guest.ask('settings')).sound;
    for (const key of ['ArrowDown', 'Enter', 'ArrowLeft', 'Escape', 'ArrowUp']) await guest.press(key);
    await guest.until(() => loudest > 0);

    await guest.page.evaluate(() => (pad.buttons = [{ pressed: true }]));
    await guest.frames();
    assert.equal(await pageOf(guest), 'play');
    await guest.page.evaluate(() => (pad.axes = [0, -1, 0, 0]));
    await guest.frames(4, SLOW);
    assert((await guest.ask('status')).speed > 3, 'the stick runs');

    await guest.page.evaluate(() => {
      Object.defineProperty(document, 'hidden', { value: true });
      document.dispatchEvent(new Event('visibilitychange'));
    });
    assert.equal(await guest.ask('page'), 'pause');

    await guest.page.reload();
    await guest.loaded();
    assert.equal((await guest.ask('settings')).sound, loudness - 1);
    await guest.close();
  });

  test("a handheld's own buttons and lower screen take fingers", ON_A_PHONE, async () => {
    const guest = await visit('api=webgl&device=n3ds', PHONE);
    await guest.tap(await guest.row('START'));
    assert.equal(await pageOf(guest), 'play');
    await guest.tap(await guest.within('[data-button=Start]'));
    assert.equal(await pageOf(guest), 'pause');
    await guest.close();
  });
}
