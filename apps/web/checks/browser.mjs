// A browser on a software GPU, and a visit to the site in it.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

// `require` looks in NODE_PATH, and `import` does not.
const { chromium, firefox } = createRequire(import.meta.url)('playwright-core');

const IS_FIREFOX = process.env.BROWSER_NAME === 'firefox';

// The options of a check that needs Chromium's own tools, of one that needs a phone, and of one that waits for a download.
export const IN_CHROMIUM = { skip: IS_FIREFOX && "it needs Chromium's developer tools" };
export const ON_A_PHONE = { skip: IS_FIREFOX && 'only Chromium can be driven as a phone' };
export const DOWNLOADS = { skip: IS_FIREFOX && "Firefox's driver does not report a script's downloads" };

// Firefox as it is released, through WebDriver BiDi, with a new profile in which no host's name resolves.
function launchFirefox() {
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: process.env.FIREFOX,
    // Without a window it has neither WebGL nor a mouse.
    headless: false,
    firefoxUserPrefs: {
      // On Linux it has WebGPU only if asked.
      'dom.webgpu.enabled': true,
      'gfx.webgpu.ignore-blocklist': true,
      'network.dns.disabled': true,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.trr.mode': 5,
      'dom.push.connection.enabled': false,
      'messaging-system.rsexperimentloader.enabled': false,
      'app.normandy.enabled': false,
      'browser.region.update.enabled': false,
      'datareporting.healthreport.uploadEnabled': false,
    },
  });
}

export function launch() {
  if (IS_FIREFOX) return launchFirefox();
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
      '--enable-unsafe-webgpu', '--enable-unsafe-swiftshader', '--enable-features=Vulkan',
      '--use-vulkan=swiftshader', '--use-angle=swiftshader', '--use-webgpu-adapter=swiftshader',
    ],
  });
}

// Runs in the page. It takes over the display's clock, so that a check draws only the frames that it needs.
export function manualFrames() {
  let [waiting, now] = [[], 0];
  globalThis.requestAnimationFrame = (callback) => waiting.push(callback);
  // Runs so many ticks of the game without drawing them, which is much quicker.
  globalThis.ticks = (count) => {
    grapnel.shell.draw = () => {};
    for (let tick = 0; tick < count; tick++) {
      now += 1000 / 60;
      waiting.splice(0).forEach((callback) => callback(now));
    }
    delete grapnel.shell.draw;
  };
  globalThis.frames = async (count, hertz) => {
    for (let frame = 0; frame < count; frame++) {
      now += 1000 / hertz;
      waiting.splice(0).forEach((callback) => callback(now));
      await new Promise((wake) => setTimeout(wake));
    }
  };
  performance.now = () => now;
}

// Runs in the page, and notes in `calls` what the game is told through these methods.
export function watch(methods) {
  const { shell } = grapnel;
  globalThis.calls = [];
  for (const method of methods) {
    const original = shell[method];
    shell[method] = (...values) => {
      calls.push(values.map((value) => (value instanceof Uint8Array ? 'bytes' : value)).join(' '));
      return original.apply(shell, values);
    };
  }
}

// A phone held upright, and a small window with a mouse.
export const PHONE = { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true };
export const DESK = { viewport: { width: 640, height: 400 } };

export class Visit {
  // What the page logged as an error or a warning, or threw.
  complaints = [];
  #devtools;
  #fingers = {};

  // `prepare` may add routes and scripts to the page before it loads. With `beside`, it is another tab of that visit's.
  // Unless it `isKept`, the site gets no service worker, which would pass routes by and download all of every pack.
  static async open(browser, url, { prepare, beside, waits = true, isKept = false, ...options } = {}) {
    const visit = new Visit();
    const context = beside?.page.context() ?? (await browser.newContext({ viewport: { width: 400, height: 240 }, ...options }));
    const page = (visit.page = await context.newPage());
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => visit.complaints.push(error.message));
    page.on('console', (line) => {
      const ours = ['error', 'warning'].includes(line.type()) && !line.text().includes('GPU stall');
      if (ours) visit.complaints.push(line.text());
    });
    await page.addInitScript(manualFrames);
    if (!isKept) await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
    await prepare?.(page);
    await page.goto(url, { waitUntil: 'commit' });
    if (waits) await visit.loaded();
    return visit;
  }

  loaded() {
    return this.page.waitForFunction(() => !!globalThis.grapnel || document.body?.dataset.state === 'failed', null, { polling: 50 });
  }

  // Waits until the site can start with no server.
  kept() {
    return this.page.waitForFunction(() => document.body.dataset.offline === 'ready', null, { polling: 50 });
  }

  frames(count = 1, hertz = 60) {
    return this.page.evaluate(([count, hertz]) => frames(count, hertz), [count, hertz]);
  }

  ticks(count) {
    return this.page.evaluate((count) => ticks(count), count);
  }

  // Draws frames, so many at a time, until `test` holds in the page.
  async until(test, argument, frames = 1) {
    for (let frame = 0; !(await this.page.evaluate(test, argument)); frame++) {
      assert(frame < 1000 && (await this.data()).state !== 'failed', `never came true: ${test}\n${this.complaints.join('\n')}`);
      await this.frames(frames);
      await this.page.waitForTimeout(20);
    }
  }

  data() {
    return this.page.evaluate(() => ({ ...document.body.dataset }));
  }

  ask(method, ...values) {
    return this.page.evaluate(([method, values]) => grapnel.shell[method](...values), [method, values]);
  }

  // An element's { x, y, width, height }, or null if it is not shown.
  box(selector) {
    return this.page.locator(selector).boundingBox();
  }

  // The [x, y] that is these shares across and down an element.
  async within(selector, across = 0.5, down = 0.5) {
    const { x, y, width, height } = await this.box(selector);
    return [x + across * width, y + down * height];
  }

  // The rows of the game's menu by name, each as a box on the page.
  async rows() {
    const [picture, rows] = [await this.box('#screen'), await this.ask('menuRows')];
    return Object.fromEntries(Object.entries(rows).map(([name, [left, top, right, bottom]]) => [name, {
      x: picture.x + left * picture.width,
      y: picture.y + top * picture.height,
      width: (right - left) * picture.width,
      height: (bottom - top) * picture.height,
    }]));
  }

  // The [x, y] that is these shares across and down a row.
  async row(name, across = 0.5, down = 0.5) {
    const { x, y, width, height } = (await this.rows())[name] ?? assert.fail(`the menu has no ${name}`);
    return [x + across * width, y + down * height];
  }

  // Puts a finger down at [x, y], or moves it there. `time` is as `Date.now()`, and by default is that.
  async touch(id, [x, y], time) {
    const type = id in this.#fingers ? 'touchMove' : 'touchStart';
    this.#fingers[id] = { id, x, y };
    await this.#sendFingers(type, Object.values(this.#fingers), time);
  }

  async lift(id, time) {
    const finger = this.#fingers[id];
    delete this.#fingers[id];
    await this.#sendFingers('touchEnd', [finger], time);
  }

  async tap(place) {
    await this.touch(9, place);
    await this.lift(9);
    await this.frames();
  }

  async #sendFingers(type, touchPoints, time = Date.now()) {
    this.#devtools ??= await this.page.context().newCDPSession(this.page);
    await this.#devtools.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: time / 1000 });
  }

  async press(key) {
    await this.page.keyboard.press(key);
    await this.frames();
  }

  // Ends a visit in which nothing should have gone wrong but what `expected` matches.
  async close(expected = /$^/) {
    assert.deepEqual(this.complaints.filter((line) => !expected.test(line)), []);
    await this.page.context().close();
  }
}
