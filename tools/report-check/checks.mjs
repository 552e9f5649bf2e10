// Each report, as a reader meets them on a desktop and on a phone.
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
run(0, `bench ${backends('soft', 'hazeless', 'ge')} --no-model --profile psp --frames 60 --passes 1 --report bench`);
// Against a baseline that had half the triangles, the same run is a regression on any machine.
const LOWERED = 'bench --backend ge --no-model --profile psp --frames 60 --passes 2';
run(0, `${LOWERED} --report before`);
const baseline = JSON.parse(fs.readFileSync('before/bench.json'));
for (const estimate of baseline.runs[0].estimates) if (estimate.figure === 'triangles') estimate.value /= 2;
fs.writeFileSync('lighter.json', JSON.stringify(baseline));
run(1, `${LOWERED} --baseline lighter.json --report regression`);
run(0, 'capture --backend soft --profile vita --tick 600 --out <b>vita.cap');
run(0, 'inspect <b>vita.cap --report frame');
run(0, 'capture --backend citro3d --profile n3ds --stereo --look psx --tick 600 --out n3ds.cap');
run(0, 'inspect n3ds.cap --report screens');
run(1, 'conform <b>vita.cap n3ds.cap --backend hazeless --report captures');

function check(name, device, folder, body) {
  test(name, async () => {
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ['--host-resolver-rules=MAP * ~NOTFOUND', '--disable-gpu'] });
    try {
      const page = await browser.newPage(device);
      const errors = [];
      page.on('pageerror', (error) => errors.push(error.message));
      await page.goto(pathToFileURL(`${folder}/index.html`).href);
      await page.locator('header').waitFor();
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
    const wide = all('html, .detail, .matrix, .card, .commands, .panel, .viewer').filter((node) => node.scrollWidth > Math.min(width, node.clientWidth + 1));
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
  for (const [figure, limit] of [['Frame', '16.7 ms'], ['Triangles', 'limit 22,000'], ['Draws', 'limit 193']]) {
    const plot = page.locator('.plot', { has: page.getByRole('img', { name: figure, exact: true }) });
    assert.equal(await plot.locator('text').textContent(), limit);
    // A model's frame time is not its device's, so it gets no verdict.
    assert.equal(await plot.locator('.verdict').count(), figure === 'Frame' ? 2 : 3);
  }
  await page.screenshot({ path: 'bench-desktop.png', fullPage: true });
});

check('a regression is named, and the baseline is in the plots', PHONE, 'regression', async (page) => {
  await shows(page, '.reason.failed', /Regression: .*triangles on ge/);
  await shows(page, '.changes tr', /Triangles.*worse \+100.0 %/);
  assert(await page.locator('.plot .baseline').count());
  await assertFitsPhone(page);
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

check('the failures of one bug are under one heading', DESKTOP, REPORT, async (page) => {
  assert.deepEqual(await page.locator('.cause b').allInnerTexts(), ['Likely cause: haze']);
  assert.equal(await page.locator('tbody:has(.cause) .cell.failed').count(), await page.locator('.matrix .cell.failed').count());
});

check('captures that fail share their cause too', DESKTOP, 'captures', async (page) => {
  await shows(page, '.cause', /2 failures on hazeless.*Likely cause: haze/);
});

const commandsOf = (page) => page.evaluate(() => data.commands);
const chosen = async (page) => +(await page.locator('.caption .index').innerText());
const canvasPixels = (page) => page.evaluate(() => canvas.toDataURL());

// Whether the page's picture is the one that `replay` draws as far as a command.
async function assertShowsReplay(page, capture, index) {
  run(0, `replay ${capture} --backend soft --until ${index} --out part.png`);
  const differing = await page.evaluate(async (png) => {
    const picture = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    // `replay` stacks the screens that have been drawn so far, and centres them.
    const rank = ({ name }) => ['main screen', 'right eye', 'second screen'].indexOf(name);
    const above = data.screens.filter((screen) => screen.first <= state.index && rank(screen) < rank(shown.screen));
    context.drawImage(picture, (canvas.width - picture.width) / 2, -above.reduce((sum, { size }) => sum + size.height, 0));
    const [theirs, own] = [context, canvas.getContext('2d')].map((from) => from.getImageData(0, 0, canvas.width, canvas.height).data);
    return own.filter((level, at) => level !== theirs[at]).length;
  }, fs.readFileSync('part.png', 'base64'));
  assert.equal(differing, 0);
}

check('the keyboard steps through a frame, and each picture is the replay up to there', DESKTOP, 'frame', async (page) => {
  await shows(page, 'h1', '<b>vita.cap');
  const commands = await commandsOf(page);
  await assertShowsReplay(page, '<b>vita.cap', commands.length - 1);
  for (const key of ['Home', 'ArrowRight', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowLeft']) await page.keyboard.press(key);
  assert.equal(await chosen(page), 5);
  assert.equal(commands[5].kind, 'cells');
  const pictures = new Set([await canvasPixels(page)]);
  await page.keyboard.press('p');
  await assertShowsReplay(page, '<b>vita.cap', 5);
  for (const key of ['1', 'f', '2', '3', '4']) {
    await page.keyboard.press(key);
    pictures.add(await canvasPixels(page));
  }
  assert.equal(pictures.size, 6);
  await page.keyboard.press('2');
  const mean = commands.reduce((sum, command) => sum + command.fragments, 0) / (960 * 544);
  await shows(page, '.legend', `${mean.toFixed(2)} a pixel`);
  await page.keyboard.press('Shift+ArrowUp');
  await shows(page, '.panel h3', 'Pixel (480, 272)');
  await page.reload();
  await shows(page, '.panel h3', 'Pixel (480, 272)');
  assert.equal(await chosen(page), 5);
});

check('the mouse sorts the commands, and finds what touched a pixel', DESKTOP, 'frame', async (page) => {
  const costliest = (await commandsOf(page)).toSorted((a, b) => b.fragments - a.fragments)[0];
  const names = page.locator('.row.draw .name');
  assert.deepEqual(await names.allTextContents(), (await commandsOf(page)).filter(({ kind }) => ['cells', 'skinned', 'geometry', 'quads'].includes(kind)).map(({ label }) => label));
  assert(await names.evaluateAll((names) => names.every((name) => name.scrollWidth <= name.clientWidth)));
  await page.getByRole('button', { name: 'Fragments' }).click();
  await page.locator('.rows .row').first().click();
  assert.equal(await chosen(page), costliest.index);
  await page.screenshot({ path: 'frame-desktop.png' });

  await page.mouse.click(...(await middle(page, '.frame')));
  await shows(page, '.history li:first-child', /target.*clears to/);
  await shows(page, '.history li', /post.*filters to/);
  const writer = page.locator('.history li', { hasText: 'writes' }).first();
  const [index, color] = [+(await writer.locator('.index').innerText()), await writer.locator('code').innerText()];
  await writer.locator('button').click();
  assert.equal(await chosen(page), index);
  const shown = await page.evaluate(() => [...canvas.getContext('2d').getImageData(...state.pixel, 1, 1).data.slice(0, 3)]);
  assert.equal(`#${Buffer.from(shown).toString('hex')}`, color);
});

check("a frame's textures have their levels and palettes, and its backends their words", DESKTOP, 'frame', async (page) => {
  await page.getByRole('button', { name: 'Textures' }).click();
  await page.locator('.texture', { hasText: 'indexed8' }).first().click();
  assert.equal(await page.locator('.palette i').count(), 256);
  await page.locator('.texture', { hasText: 'bc1' }).first().click();
  await page.locator('.level').nth(2).click();
  await page.getByAltText(/^Level 2 of/).waitFor();

  await page.locator('.users button').first().click();
  await page.getByRole('button', { name: 'Backend' }).click();
  for (const [backend, words] of [['gxm', 'sceGxmDraw'], ['gles2, wgpu', 'indices from'], ['ge', 'ge cannot draw this frame']]) {
    await page.getByRole('button', { name: backend, exact: true }).click();
    await shows(page, '.panel', words);
  }
  await page.getByRole('button', { name: 'hazeless' }).click();
  await page.getByLabel('Search the listing').fill('haze off');
  await page.locator('.words button').first().click();
  await shows(page, '.caption h2', /^1view/);
});

check('each screen has its own picture, though it is drawn on a canvas', DESKTOP, 'screens', async (page) => {
  for (const name of ['right eye', 'second screen', 'main screen']) {
    await page.getByRole('button', { name }).click();
    await shows(page, '.viewer .legend', name);
    await assertShowsReplay(page, 'n3ds.cap', await chosen(page));
  }
  await shows(page, '.panel', 'draw on a canvas');
});

check('a label that is markup stays text', DESKTOP, 'screens', async (page) => {
  const markup = '<img src=x onerror=throw(1)>';
  const html = fs.readFileSync('screens/index.html', 'utf8');
  fs.writeFileSync('markup.html', html.replaceAll(/"label":"[^"]*"/g, `"label":"${markup.replace('<', '\\u003c')}"`));
  await page.goto(`${pathToFileURL('markup.html').href}#command=0&pixel=9x9`);
  for (const place of ['.rows', '.caption', '.history']) await shows(page, place, markup);
  assert.equal(await page.locator('img[src=x]').count(), 0);
});

check('a thumb steps through a frame, picks a pixel and zooms', PHONE, 'frame', async (page) => {
  await page.locator('.rows .row').nth(2).tap();
  await page.getByLabel('Next command').tap();
  assert.equal(await chosen(page), 3);
  await assertFitsPhone(page);
  await page.screenshot({ path: 'frame-phone.png' });
  const top = await page.locator('.commands').evaluate((table) => table.scrollTop);
  await drag(page, [200, 780, 0, -120]);
  await page.waitForFunction((top) => document.querySelector('.commands').scrollTop > top + 50, top);

  const [x, y] = await middle(page, '.frame');
  await drag(page, [x - 30, y, -60, 0], [x + 30, y, 60, 0]);
  assert(parseFloat(await page.locator('output').innerText()) > 2);
  assert.equal(await page.locator('.history').count(), 0);
  await page.touchscreen.tap(x, y);
  await shows(page, '.panel h3', /Pixel \(4[78]\d, 2[67]\d\)/);
  for (const name of ['Pixel', 'Details', 'Textures', 'Backend']) {
    await page.locator('.tabs').getByText(name).tap();
    await assertFitsPhone(page);
  }
});
