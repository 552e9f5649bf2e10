// Both reports, as a reader meets them on a desktop and on a phone.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

// `require` looks in NODE_PATH, and `import` does not.
const { chromium } = createRequire(import.meta.url)('playwright-core');

const DESKTOP = { viewport: { width: 1440, height: 900 } };
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
// The space shows whether a hint quotes its paths.
const REPORT = 'my report';

function run(status, line, ...more) {
  const ran = spawnSync(process.env.HAZELESS, [...line.split(' '), ...more], { encoding: 'utf8' });
  assert.equal(ran.status, status, ran.stderr);
}
const backends = (...names) => names.map((name) => `--backend ${name}`).join(' ');
run(1, `conform ${backends('hazeless', 'soft', 'ge', 'gxm', 'citro3d')} --filter haze/ --filter clear/ --filter blend/ --report`, REPORT);
run(0, 'conform --backend ge --filter clear/color --export device');
run(1, 'conform --backend ge --filter clear/color --frames device --report device');
run(0, `bench ${backends('soft', 'hazeless', 'ge')} --no-model --profile psp --frames 60 --report bench`);

function check(name, device, folder, body) {
  test(name, async () => {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-gpu'] });
    try {
      const page = await browser.newPage(device);
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.message));
      await page.goto(pathToFileURL(`${folder}/index.html`).href);
      await body(page);
      assert.deepEqual(errors, []);
    } finally {
      await browser.close();
    }
  });
}

const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const middle = async (page, selector) => {
  const { x, y, width, height } = await page.locator(selector).first().boundingBox();
  return [x + width / 2, y + height / 2];
};

// Drags one finger for each [x, y, dx, dy], and rests before lifting so that nothing is flung.
async function drag(page, ...fingers) {
  const input = await page.context().newCDPSession(page);
  const at = (part) => fingers.map(([x, y, dx, dy], id) => ({ id, x: x + dx * part, y: y + dy * part }));
  await input.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: at(0) });
  for (let step = 1; step <= 10; step++) await input.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: at(step / 10) });
  await page.waitForTimeout(200);
  await input.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

// Nothing sticks out sideways, and each thing to tap is large enough for a thumb.
async function assertFitsPhone(page) {
  const faults = await page.evaluate((width) => {
    const all = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.getClientRects().length);
    const wide = all('html, .detail, .matrix, .card').filter((node) => node.scrollWidth > Math.min(width, node.clientWidth + 1));
    const small = all('a, button, input').filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 44);
    return [...wide, ...small].map((node) => node.outerHTML.slice(0, 80));
  }, PHONE.viewport.width);
  assert.deepEqual(faults, []);
}

check('a link to a case is followed at any time', DESKTOP, REPORT, async (page) => {
  await shows(page, '.detail h2', /^haze\/.* on hazeless/);
  await page.locator('input').fill('haze');
  await page.evaluate(() => (location.hash = 'case=clear/color&backend=ge'));
  await shows(page, '.detail h2', 'clear/color on ge');
  await shows(page, 'tr:has(.selected)', 'clear/color');
  await page.evaluate(() => (location.hash = 'case=gone'));
  await shows(page, '.notice', 'no case named gone');
});

check('D shows the figures of the pictures that it shows', DESKTOP, REPORT, async (page) => {
  await page.getByRole('rowheader', { name: 'haze/ramp', exact: true }).click();
  const differing = async () => +(await page.locator('.figures b').last().innerText()).replaceAll(',', '');
  const whole = await differing();
  await page.screenshot({ path: 'conformance-desktop.png' });
  await page.keyboard.press('d');
  await shows(page, '.extent', 'up to command 4');
  const part = await differing();
  assert(part > 0 && part < whole, `${part} of ${whole}`);
});

check("a hint runs, though the backend is another program's", DESKTOP, REPORT, async (page) => {
  execSync(await page.locator('.command').innerText());
  assert(fs.existsSync('result.png'));
});

check("a hint does not offer to draw a device's fault", DESKTOP, 'device', async (page) => {
  await shows(page, '.detail', 'only the device can draw it again');
  assert.match(execSync(await page.locator('.command').innerText(), { encoding: 'utf8' }), /frame of \d+ commands/);
});

check('a thumb scrolls the cases, opens one, zooms it and goes back', PHONE, REPORT, async (page) => {
  await assertFitsPhone(page);
  await page.screenshot({ path: 'conformance-phone.png' });
  await drag(page, [200, 760, 0, -300]);
  await page.waitForFunction(() => scrollY > 200);

  await page.locator('tr', { has: page.getByText('haze/ramp', { exact: true }) }).locator('.failed').tap();
  await shows(page, '.detail h2', 'haze/ramp on hazeless');
  const scrolled = await page.evaluate(() => scrollY);
  await assertFitsPhone(page);
  await page.screenshot({ path: 'case-phone.png' });
  await drag(page, [...(await middle(page, '.frame')), 0, -150]);
  await page.waitForFunction(() => document.querySelector('.detail').scrollTop > 100);

  const [x, y] = await middle(page, '.frame');
  await drag(page, [x - 30, y, -90, 0], [x + 30, y, 90, 0]);
  assert(parseFloat(await page.locator('output').innerText()) > 2);
  const top = await page.evaluate(() => document.querySelector('.detail').scrollTop);
  for (let stroke = 0; stroke < 4; stroke++) await drag(page, [x, y + 100, 0, -300]);
  await page.waitForFunction((top) => document.querySelector('.detail').scrollTop > top + 100, top);
  await page.getByText('Show the picture up to it').tap();
  await shows(page, '.extent', 'up to command 4');
  await page.screenshot({ path: 'figures-phone.png' });
  await page.getByText('All cases').tap();
  await page.locator('.detail').waitFor({ state: 'hidden' });
  assert.equal(await page.evaluate(() => scrollY), scrolled);
});

check('the bench says what its ratio is, and numbers the frames', DESKTOP, 'bench', async (page) => {
  await shows(page, 'header .card', /× (soft|hazeless), median of the frames' ratios/);
  for (const plot of await page.locator('.plot').all()) {
    assert.deepEqual(await plot.locator('.frames > *').allInnerTexts(), ['0', '20', '40', 'Frame']);
  }
  await page.screenshot({ path: 'bench-desktop.png', fullPage: true });
});

check('a thumb scrolls the bench, and reads a frame from a plot', PHONE, 'bench', async (page) => {
  await assertFitsPhone(page);
  await page.screenshot({ path: 'bench-phone.png', fullPage: true });
  const plot = page.locator('.plot svg').first();
  for (const [x, frame] of [[1, 0], [(await plot.boundingBox()).width - 1, 59]]) {
    await plot.tap({ position: { x, y: 50 } });
    await shows(page, '.readout > span', new RegExp(`^frame ${frame}$`));
  }
  const scrolled = await page.evaluate(() => scrollY);
  await drag(page, [...(await middle(page, '.plot svg')), 0, -100]);
  await page.waitForFunction((before) => scrollY > before + 50, scrolled);
});
