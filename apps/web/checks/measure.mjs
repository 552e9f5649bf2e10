// measure.mjs FOLDER RUNS: see ../measure. Each run has a new browser, so no shader is cached.
import os from 'node:os';
import { host } from '../tools/host.mjs';
import { launch } from './browser.mjs';

const NETWORK = { offline: false, latency: 40, downloadThroughput: 16e6 / 8, uploadThroughput: 1e6 / 8 };
// A browser that has just been started is busy for about this long, which a visitor's is not.
const STARTUP_MS = 1500;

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
      const [finished, submitted] = [performance.now(), list.getEntries()[0].startTime];
      const files = ['navigation', 'resource'].flatMap((type) => performance.getEntriesByType(type))
        .filter((file) => file.responseEnd < submitted);
      const bytes = files.reduce((sum, file) => sum + file.encodedBodySize, 0);
      resolve({ bytes, fetched: Math.max(...files.map((file) => file.responseEnd)), submitted, finished });
    }).observe({ type: 'mark' });
  });
}

async function measure(url) {
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 960, height: 544 } });
    await page.waitForTimeout(STARTUP_MS);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send('Network.enable');
    await devtools.send('Network.emulateNetworkConditions', NETWORK);
    await page.addInitScript(watchFirstFrame);
    await page.goto(url, { waitUntil: 'commit' });
    return await page.evaluate(() => drawn);
  } finally {
    await browser.close();
  }
}

const [folder, count] = process.argv.slice(2);
const { server, url } = await host(folder);
for (const api of ['webgpu', 'webgl']) {
  const runs = [];
  while (runs.length < +count) runs.push(await measure(`${url}?api=${api}`));
  const median = (name) => runs.map((run) => run[name]).sort((a, b) => a - b)[runs.length >> 1];
  const times = ['fetched', 'submitted', 'finished'].map((name) => `${name} at ${(median(name) / 1000).toFixed(2)} s`);
  console.log(`${api}: ${(median('bytes') / 1e6).toFixed(2)} MB ${times.join(', ')}`);
}
console.log(`These are medians of ${count}. The load average is ${os.loadavg()[0].toFixed(1)} on ${os.availableParallelism()} cores.`);
server.close();
