// What any game may read: keys, text, the wheel and four pads; and the screenshot button.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { DESK, DOWNLOADS, watch } from './browser.mjs';
import { grapnel, visit } from './site.mjs';

const QUERY = 'api=webgl&device=psp';
const prepare = (page) => page.addInitScript(() => {
  globalThis.pads = [];
  navigator.getGamepads = () => pads;
});

// Plugs in a pad at the browser's `index`, with these of its buttons down.
function hold(guest, index, ...down) {
  const buttons = Array.from({ length: 16 }, (_, button) => ({ pressed: down.includes(button) }));
  return guest.page.evaluate(([index, buttons]) => (pads[index] = { id: 'pad', index, axes: [], buttons }), [index, buttons]);
}

async function told(guest) {
  await guest.ticks(1);
  return guest.page.evaluate(() => calls.splice(0));
}

export default function () {
  test("keys, text, the wheel and the middle button reach the game, and the browser's shortcuts do not", async () => {
    const guest = await visit(QUERY, DESK);
    const { keyboard, mouse } = guest.page;
    await guest.press('Enter');
    await guest.page.evaluate(watch, ['button', 'typeText', 'scroll']);
    // Gives whether the page kept a key from the browser, and what the game heard.
    const strike = async (key) => [
      await guest.page.evaluate((key) => !document.body.dispatchEvent(new KeyboardEvent('keydown', { ...key, bubbles: true, cancelable: true })), key),
      ...(await told(guest)),
    ];
    assert.deepEqual(await strike({ code: 'Semicolon', key: 'ö' }), [true, 'ö', 'Semicolon true']);
    assert.deepEqual(await strike({ code: 'Digit2', key: '@', ctrlKey: true, altKey: true, modifierAltGraph: true }), [true, '@', 'Digit2 true']);
    assert.deepEqual(await strike({ code: 'ControlLeft', key: 'Control', ctrlKey: true }), [false, 'ControlLeft true']);
    assert.deepEqual(await strike({ code: 'F2', key: 'F2' }), [false, 'F2 true']);
    for (const key of [{ code: 'KeyR', key: 'r', ctrlKey: true }, { code: 'KeyL', key: 'l', metaKey: true }, { code: 'F5', key: 'F5' }, { code: 'F12', key: 'F12' }]) {
      assert.deepEqual(await strike(key), [false], key.code);
    }

    await mouse.click(...(await guest.within('#screen')), { button: 'middle' });
    assert.deepEqual(await told(guest), ['MouseMiddle true', 'MouseMiddle false']);
    await mouse.wheel(0, -200);
    await guest.page.waitForFunction(() => calls.length, null, { polling: 20 });
    assert.deepEqual(await told(guest), ['2']);
    await keyboard.press('Shift+KeyH');
    assert((await told(guest)).includes('H'));
    await guest.close();
  });

  test('four pads keep their numbers, and one that is unplugged gives up its own', async () => {
    const guest = await visit(QUERY, { prepare });
    await guest.page.evaluate(watch, ['padButton', 'losePad']);
    for (const index of [1, 2, 3, 4, 5]) await hold(guest, index, 7);
    assert.deepEqual(await told(guest), [0, 1, 2, 3].map((number) => `${number} RightTrigger true`));
    for (const index of [1, 3, 4, 5]) await hold(guest, index);
    await told(guest);
    await guest.page.evaluate(() => {
      dispatchEvent(Object.assign(new Event('gamepaddisconnected'), { gamepad: pads[2] }));
      pads[2] = null;
    });
    await hold(guest, 4, 6);
    await hold(guest, 5, 4);
    assert.deepEqual(await told(guest), ['1 RightTrigger false', '1', '3 LeftTrigger true', '1 LeftShoulder true']);
    await guest.close();
  });

  test('SELECT downloads a picture, and a capture that replays as it', DOWNLOADS, async () => {
    const guest = await visit('api=webgl', { prepare });
    await guest.frames(5, 10);
    const downloads = [];
    guest.page.on('download', (download) => downloads.push(download));
    await hold(guest, 0, 8);
    await guest.frames();
    for (let wait = 0; downloads.length < 2 && wait < 1000; wait++) await guest.page.waitForTimeout(50);
    assert.deepEqual(downloads.map((download) => download.suggestedFilename()).sort(), ['grapnel-001.capture', 'grapnel-001.png']);
    for (const download of downloads) await download.saveAs(`${process.env.WORK}/${download.suggestedFilename()}`);
    const stem = `${process.env.WORK}/grapnel-001`;
    grapnel('replay', `${stem}.capture`, '--backend', 'soft', '--out', `${stem}.replayed.png`);
    grapnel('diff', `${stem}.replayed.png`, `${stem}.png`, '--out', `${stem}.heat.png`);
    await guest.close();
  });
}
