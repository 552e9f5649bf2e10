// The bar, and the buttons that are drawn around a handheld.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DESK, ON_A_PHONE, PHONE, watch } from './browser.mjs';
import { visit } from './site.mjs';

const SIZES = [[320, 568], [390, 844], [568, 320], [844, 390]];

// Runs in the page: the controls that are smaller than a finger, outside the window, or under something else.
function awkwardControls() {
  const shown = [...document.querySelectorAll('#bar button, [data-button], [data-stick]')]
    .filter((control) => control.checkVisibility({ visibilityProperty: true }));
  const isAwkward = (control) => {
    const { left, top, right, bottom, width, height } = control.getBoundingClientRect();
    const isInside = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    const isOnTop = control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    return Math.min(width, height) < 44 || !isInside || !isOnTop;
  };
  return { count: shown.length, awkward: shown.filter(isAwkward).map((control) => control.outerHTML) };
}

export default function () {
  test("on phones from 320 px wide, every button is a finger's size and in view; 3ds names a device", ON_A_PHONE, async () => {
    const guest = await visit('api=webgl&device=3DS', PHONE);
    assert.deepEqual([(await guest.data()).device, await guest.page.$('.notice')], ['n3ds', null]);
    for (const [width, height] of SIZES) {
      await guest.page.setViewportSize({ width, height });
      // The devices differ in their styles alone.
      for (const [device, count] of [['n3ds', 20], ['vita', 20], ['psp', 19], ['window', 7]]) {
        await guest.page.evaluate((device) => (document.body.dataset.device = device), device);
        assert.deepEqual(await guest.page.evaluate(awkwardControls), { count, awkward: [] }, `${device} at ${width} × ${height}`);
      }
    }
    await guest.close();
  });

  test('a thumb slides from one drawn button to the next, and two may share one', ON_A_PHONE, async () => {
    const guest = await visit('api=webgl&device=psp', PHONE);
    const key = (name) => guest.within(`[data-button=${name}]`);
    const told = async () => {
      await guest.frames();
      return guest.page.evaluate(() => calls.splice(0));
    };
    await guest.tap(await key('South'));
    await guest.page.evaluate(watch, ['drawnButton', 'slideOff']);
    await guest.touch(0, await key('South'));
    await guest.touch(0, await key('West'));
    assert.deepEqual(await told(), ['South true', 'West true', 'South']);
    await guest.touch(1, await key('West'));
    await guest.touch(0, await key('Start'));
    assert.deepEqual(await told(), [], 'the other thumb holds on, and one that strays does not pause');
    await guest.lift(1);
    assert.deepEqual(await told(), ['West false']);
    await guest.close();
  });

  test('Enter and Space go back to the game once a device has been chosen by keyboard', async () => {
    const guest = await visit('api=webgl&device=ipod', DESK);
    for (let count = 0; count < 3; count++) await guest.page.keyboard.press('Tab');
    // The second press is the key's own repeat.
    await guest.page.keyboard.down('Enter');
    await guest.page.waitForSelector('[data-device=psp]');
    await guest.page.keyboard.down('Enter');
    await guest.page.keyboard.up('Enter');
    await guest.frames();
    assert.equal((await guest.data()).page, 'title');
    await guest.press('Space');
    assert.equal((await guest.data()).page, 'play');
    await guest.close();
  });

  test('the game is told of the pad that is in hand: the drawn one, or a real one by its maker', ON_A_PHONE, async () => {
    const prepare = (page) => page.addInitScript(() => (navigator.getGamepads = () => [globalThis.pad]));
    const guest = await visit('api=webgl&device=psp', { prepare, ...PHONE });
    const told = async () => {
      await guest.frames();
      return guest.page.evaluate(() => calls.pop());
    };
    const hold = (pad) => guest.page.evaluate((pad) => (globalThis.pad = { axes: [], buttons: [], ...pad }), pad);
    await guest.page.evaluate(watch, ['labelPad']);
    await hold({ id: 'Xbox Wireless Controller (STANDARD GAMEPAD Vendor: 045e Product: 0b13)', axes: [0, 1] });
    assert.equal(await told(), 'a-south');
    await hold({ id: '057e-2009-Pro Controller', axes: [0, 0, 1, 0] });
    assert.equal(await told(), 'a-east');
    await guest.tap(await guest.within('[data-button=PadUp]'));
    assert.equal(await told(), 'shapes-one-stick');
    await guest.close();
  });
}
