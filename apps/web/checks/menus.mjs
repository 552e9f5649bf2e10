// The game's menus under a finger, at the size that the page gives them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ON_A_PHONE, PHONE } from './browser.mjs';
import { visit } from './site.mjs';

export default function () {
  test('on a phone every row of every device is 44 px each way, and a double tap changes no setting', ON_A_PHONE, async () => {
    const guest = await visit('api=webgl', PHONE);
    const settings = await guest.ask('settings');
    // Taps without drawing. The wait after it keeps the next tap from being a double one.
    const tap = async (place, wait = 40) => {
      await guest.touch(0, place);
      await guest.lift(0);
      await guest.ticks(wait);
    };
    const measure = async (device, page) => {
      assert.equal(await guest.ask('page'), page);
      for (const [name, { width, height }] of Object.entries(await guest.rows())) {
        assert(Math.min(width, height) > 43.9, `${name} on ${device} is ${width} × ${height}`);
      }
    };
    const choose = async (name) => tap(await guest.row(name));
    await measure('window', 'title');
    await choose('START');
    await guest.ask('pause');
    for (const device of ['window', 'vita', 'psp', 'n3ds', 'ipod']) {
      await guest.page.evaluate((device) => grapnel.changeDevice(device), device);
      await guest.frames();
      await measure(device, 'pause');
      const place = await guest.row('SETTINGS', 0.8);
      await tap(place, 6);
      await tap(place);
      await measure(device, 'settings');
      assert.deepEqual(await guest.ask('settings'), settings);
      await choose('BACK');
      await choose('RESTART');
      await measure(device, 'confirm');
      await choose('CANCEL');
    }
    await guest.close();
  });
}
