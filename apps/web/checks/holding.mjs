// What a player is holding when the run pauses: the pointer, keys, fingers and latches.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DESK, ON_A_PHONE, PHONE } from './browser.mjs';
import { visit } from './site.mjs';

const wiresOut = async (guest) => (await guest.ask('status')).wires_out;
const isLocked = () => document.pointerLockElement !== null;
const loseFocus = (guest) => guest.page.evaluate(() => dispatchEvent(new Event('blur')));

// Runs in the page. A browser refuses the pointer to a key that has just freed it, and one under test does not.
function lockOnlyByClick() {
  const { requestPointerLock } = Element.prototype;
  Element.prototype.requestPointerLock = function () {
    return globalThis.isRefusing && globalThis.event?.type !== 'mousedown' ? Promise.reject(new Error()) : requestPointerLock.call(this);
  };
}

export default function () {
  test('after Esc and Esc, a held wire is still out, and the click that takes the pointer fires none', async () => {
    const guest = await visit('api=webgl', { prepare: (page) => page.addInitScript(lockOnlyByClick), ...DESK });
    const { keyboard, mouse } = guest.page;
    await keyboard.press('Enter');
    await guest.ticks(40);
    await guest.page.waitForFunction(isLocked, null, { polling: 20 });
    await keyboard.down('KeyQ');
    await guest.ticks(10);
    assert.equal(await wiresOut(guest), 1);

    // The browser keeps the first Esc to itself.
    await guest.page.evaluate(() => (globalThis.isRefusing = true) && document.exitPointerLock());
    await guest.until(() => grapnel.shell.page() === 'pause', undefined, 0);
    await guest.page.waitForTimeout(200);
    await keyboard.press('Escape');
    await guest.ticks(3);
    assert.deepEqual([await guest.ask('page'), await wiresOut(guest), await guest.page.evaluate(isLocked)], ['play', 1, false]);

    await keyboard.up('KeyQ');
    await guest.ticks(10);
    await mouse.move(320, 200);
    await mouse.down();
    await guest.page.waitForFunction(isLocked, null, { polling: 20 });
    await guest.ticks(10);
    assert.equal(await wiresOut(guest), 0);
    await mouse.up();
    await mouse.down();
    await guest.ticks(10);
    assert.equal(await wiresOut(guest), 1, 'the next click fires');
    await guest.close();
  });

  test('a latched wire, and fingers on the stick and a key, last through a pause of either kind', ON_A_PHONE, async () => {
    const guest = await visit('api=webgl', PHONE);
    const [stick, pushed, left, right, pause] = [[55, 790], [55, 750], [300, 760], [353, 741], [195, 20]];
    await guest.tap(await guest.row('START'));
    await guest.ticks(40);
    await guest.touch(0, stick);
    await guest.touch(0, pushed);
    await guest.tap(left);
    await guest.touch(1, right);
    await guest.ticks(20);
    assert.equal(await wiresOut(guest), 2);
    for (const interrupt of [() => guest.tap(pause), () => loseFocus(guest)]) {
      await interrupt();
      await guest.ticks(40);
      await guest.frames();
      assert.equal(await guest.ask('page'), 'pause');
      await guest.touch(9, await guest.row('RESUME'));
      await guest.lift(9);
      // One long frame has several ticks before the picture is back to its size.
      await guest.frames(1, 15);
      await guest.ticks(3);
      assert.deepEqual([await guest.ask('page'), await wiresOut(guest)], ['play', 2]);
    }
    await guest.lift(1);
    await guest.tap(left);
    await guest.ticks(120);
    const { wires_out, speed } = await guest.ask('status');
    assert(wires_out === 0 && speed > 3, `the stick still runs, at ${speed} m/s with ${wires_out} wires`);
    await guest.close();
  });

  test("a tap latches a handheld's drawn L and lights it, a slide does not, and its buttons last through a pause", ON_A_PHONE, async () => {
    const guest = await visit('api=webgl&device=psp', PHONE);
    const key = (name) => guest.within(`[data-button=${name}]`);
    const lit = () => guest.page.$$eval('.held', (keys) => keys.map((key) => key.dataset.button));
    await guest.tap(await key('South'));
    await guest.ticks(40);
    await guest.touch(0, await key('LeftShoulder'));
    await guest.touch(0, await key('PadUp'));
    await guest.lift(0);
    await guest.ticks(10);
    assert.deepEqual([await wiresOut(guest), await lit()], [0, []]);

    await guest.tap(await key('LeftShoulder'));
    await guest.touch(0, await key('RightShoulder'));
    await guest.ticks(20);
    await loseFocus(guest);
    await guest.ticks(2);
    assert.equal(await guest.ask('page'), 'pause');
    await guest.tap(await key('Start'));
    await guest.ticks(3);
    assert.deepEqual([await guest.ask('page'), await wiresOut(guest), await lit()], ['play', 2, ['LeftShoulder', 'RightShoulder']]);

    await guest.lift(0);
    await guest.tap(await key('LeftShoulder'));
    await guest.ticks(10);
    assert.deepEqual([await wiresOut(guest), await lit()], [0, []]);
    await guest.close();
  });
}
