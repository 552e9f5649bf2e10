// Two tabs of one browser, which share their saves.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { visit } from './site.mjs';

const QUERY = 'api=webgl&device=psp';

// Runs in the page. A tab that is frozen, or that saves at the same moment, has not heard of the other's write.
function deafen() {
  globalThis.isDeaf = true;
  addEventListener('storage', (event) => globalThis.isDeaf && event.stopImmediatePropagation(), true);
}

// Runs in the page: stands still for `idle` ticks, and then plays to the results with a pad and the mouse, as the
// autopilot advises. Gives the run's ticks.
function finishRun(idle) {
  // One for each of the town's actions.
  const BUTTONS = ['LeftShoulder', 'RightShoulder', 'South', 'West', 'North', 'East'];
  const RADIANS_A_COUNT = 0.0022;
  const { shell } = grapnel;
  let now = performance.now();
  const tick = () => shell.update((now += 1000 / 60));
  for (let count = 0; count < idle; count++) tick();
  for (let count = 0; count < 100_000 && shell.page() === 'play'; count++) {
    const { held, movement: [right, forward], look: [turn, rise] } = shell.advice();
    BUTTONS.forEach((name, action) => shell.button(name, held[action]));
    // This undoes the stick's dead zone.
    const stretch = 0.75 + 0.2 / (Math.hypot(right, forward) || 1);
    shell.tilt(0, 0, right * stretch, -forward * stretch);
    shell.moveMouse(turn / RADIANS_A_COUNT, -rise / RADIANS_A_COUNT);
    tick();
  }
  BUTTONS.forEach((name) => shell.button(name, false));
  shell.tilt(0, 0, 0, 0);
  return shell.page() === 'results' ? shell.status().run_ticks : null;
}

const stored = (guest) => guest.page.evaluate(() => JSON.stringify(Object.entries(localStorage).sort()));

// The browser passes a write on to other tabs a moment later.
async function waitForStorage(writer, reader) {
  const same = (entries) => JSON.stringify(Object.entries(localStorage).sort()) === entries;
  await reader.page.waitForFunction(same, await stored(writer), { polling: 20 });
}

async function press(guest, ...keys) {
  for (const key of keys) {
    await guest.page.keyboard.press(key);
    await guest.ticks(2);
  }
}

export default function () {
  test('two tabs lose no best time and no setting, and each takes up what the other saves', async () => {
    const prepare = (page) => page.addInitScript(deafen);
    const first = await visit(QUERY, { prepare });
    const second = await visit(QUERY, { prepare, beside: first });
    const best = async (guest) => (await guest.ask('status')).best_ticks;
    const defaults = await first.ask('settings');

    await press(first, 'Enter');
    await press(second, 'Enter');
    const fast = await first.page.evaluate(finishRun, 0);
    await waitForStorage(first, second);
    assert.deepEqual([await best(first), await best(second)], [fast, 0]);
    const slow = await second.page.evaluate(finishRun, fast);
    assert(slow > fast);
    assert.equal(await best(second), fast, 'the slower run is no best');

    // From the results to the title, and on to the settings.
    for (const guest of [first, second]) {
      await guest.ticks(40);
      await press(guest, 'ArrowDown', 'Enter', 'ArrowDown', 'Enter');
    }
    await press(first, 'ArrowLeft');
    await waitForStorage(first, second);
    await first.page.evaluate(() => (globalThis.isDeaf = false));
    await press(second, 'ArrowDown', 'ArrowRight');
    const merged = { ...defaults, sound: defaults.sound - 1, lookSpeed: defaults.lookSpeed + 1 };
    await first.until((speed) => grapnel.shell.settings().lookSpeed === speed, merged.lookSpeed, 0);
    assert.deepEqual([await first.ask('settings'), await second.ask('settings')], [merged, merged]);

    await first.page.close();
    await second.page.reload();
    await second.loaded();
    assert.deepEqual([await best(second), await second.ask('settings')], [fast, merged]);

    const keys = await second.page.evaluate(() => Object.keys(localStorage));
    assert(keys.length && keys.every((key) => key.startsWith('grapnel/')), `the saves are under the game's id: ${keys}`);

    // The best run is there to race, even when GHOST is switched on in mid-run.
    const switchGhost = ['Enter', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter', 'Escape'];
    await press(second, 'ArrowDown', ...switchGhost, 'ArrowUp', 'Enter');
    assert.deepEqual([await second.ask('page'), (await second.ask('status')).ghost], ['play', false]);
    await press(second, 'Escape', 'ArrowDown', 'ArrowDown', ...switchGhost, 'Escape');
    assert.deepEqual([await second.ask('page'), (await second.ask('status')).ghost], ['play', true]);
    assert.deepEqual(first.complaints, []);
    await second.close();
  });
}
