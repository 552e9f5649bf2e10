// measure.mjs RUNS: see ../measure. Each run has a new browser, so no shader is cached.
import { host } from '../tools/host.mjs';
import { launch } from './browser.mjs';

const NETWORK = { offline: false, latency: 40, downloadThroughput: 16e6 / 8, uploadThroughput: 1e6 / 8 };

// Runs in the page: holds back later frames, and notes when the GPU has finished the first.
function watchFirstFrame() {
  globalThis.requestAnimationFrame = () => {};
  globalThis.drawn = new Promise((resolve) => {
    new PerformanceObserver(async (list) => {
      const canvas = document.querySelector('#screen canvas');
      if (document.body.dataset.api === 'webgpu') {
        await canvas.getContext('webgpu').getConfiguration().device.queue.onSubmittedWorkDone();
      } else {
        const gl = canvas.getContext('webgl2');
        gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
      }
      const pieces = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.bin'));
      const fetched = Math.max(...pieces.map((piece) => piece.responseEnd));
      resolve({ fetched, submitted: list.getEntries()[0].startTime, finished: performance.now() });
    }).observe({ type: 'mark' });
  });
}

const { server, url } = await host('dist/web');
for (const api of ['webgpu', 'webgl']) {
  for (let run = 0; run < +process.argv[2]; run++) {
    const browser = await launch();
    const page = await browser.newPage({ viewport: { width: 960, height: 544 } });
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', NETWORK);
    await page.addInitScript(watchFirstFrame);
    await page.goto(`${url}?api=${api}`);
    await page.waitForSelector('[data-state=running]');
    const times = Object.entries(await page.evaluate(() => drawn));
    console.log(`${api}: ${times.map(([name, ms]) => `${name} at ${(ms / 1000).toFixed(2)} s`).join(', ')}`);
    await browser.close();
  }
}
server.close();
