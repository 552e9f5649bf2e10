// Chromium on its software GPU, and a visit to the site in it.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';

// `require` looks in NODE_PATH, and `import` does not.
const { chromium } = createRequire(import.meta.url)('playwright-core');

export function launch() {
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
  globalThis.frames = async (count, hertz) => {
    for (let frame = 0; frame < count; frame++) {
      now += 1000 / hertz;
      waiting.splice(0).forEach((callback) => callback(now));
      await new Promise((wake) => setTimeout(wake));
    }
  };
  performance.now = () => now;
}

export class Visit {
  // What the page logged as an error or a warning, or threw.
  complaints = [];

  // `prepare` may add routes and scripts to the page before it loads.
  static async open(browser, url, { prepare, ...options } = {}) {
    const visit = new Visit();
    const context = await browser.newContext({ viewport: { width: 400, height: 240 }, ...options });
    const page = (visit.page = await context.newPage());
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (error) => visit.complaints.push(error.message));
    page.on('console', (line) => {
      const ours = ['error', 'warning'].includes(line.type()) && !line.text().includes('GPU stall');
      if (ours) visit.complaints.push(line.text());
    });
    await page.addInitScript(manualFrames);
    await prepare?.(page);
    await page.goto(url);
    await visit.loaded();
    return visit;
  }

  loaded() {
    return this.page.waitForFunction(() => !!globalThis.grapnel || document.body.dataset.state === 'failed', null, { polling: 50 });
  }

  frames(count = 1, hertz = 60) {
    return this.page.evaluate(([count, hertz]) => frames(count, hertz), [count, hertz]);
  }

  // Draws frames until `test` holds in the page.
  async until(test, argument) {
    for (let frame = 0; !(await this.page.evaluate(test, argument)); frame++) {
      assert(frame < 1000 && (await this.data()).state !== 'failed', `never came true: ${test}\n${this.complaints.join('\n')}`);
      await this.frames();
      await this.page.waitForTimeout(20);
    }
  }

  data() {
    return this.page.evaluate(() => ({ ...document.body.dataset }));
  }

  ask(method) {
    return this.page.evaluate((method) => grapnel.shell[method](), method);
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
