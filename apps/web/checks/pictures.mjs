// The page's frames and state against the desktop program's, and the size of its download.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { APIS, APP, FOLDER, grapnel, hostHash, packOf, site, visit } from './site.mjs';

const TICK = 600;
const WINDOW = { width: 640, height: 360 };
const isSettled = () => 'settled' in document.body.dataset;

const save = (file, url) => fs.writeFileSync(file, url.split(',')[1], 'base64');

// Runs in the page, which has a PNG codec: rounds a picture as the GE rounds a pixel.
async function dither([png, matrix]) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
  const { width, height } = image;
  const pen = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
  pen.drawImage(image, 0, 0);
  const pixels = pen.getImageData(0, 0, width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    [3, 2, 3].forEach((lost, channel) => {
      const at = 4 * pixel + channel;
      pixels.data[at] += matrix[Math.floor(pixel / width) % 4][(pixel % width) % 4];
      pixels.data[at] = ((pixels.data[at] >> lost) * 255) / (255 >> lost);
    });
  }
  pen.putImageData(pixels, 0, 0);
  return pen.canvas.toDataURL();
}

async function reference(guest, device) {
  const file = `${process.env.WORK}/reference-${device}.png`;
  if (fs.existsSync(file)) return file;
  const size = device === 'window' ? ['--size', `${WINDOW.width}x${WINDOW.height}`] : [];
  grapnel('shot', ...packOf(device), '--backend', 'soft', '--tick', TICK, ...size, '--out', file);
  if (device === 'psp') {
    const [ge] = JSON.parse(grapnel('backends', '--backend', 'ge', '--json')).backends;
    const matrix = ge.capabilities.precision.color.Rgb565.dither;
    save(file, await guest.page.evaluate(dither, [fs.readFileSync(file, 'base64'), matrix]));
  }
  return file;
}

async function compare(guest, device, name) {
  await guest.until(isSettled);
  const file = `${process.env.WORK}/${name}.png`;
  save(file, await guest.page.evaluate(() => grapnel.picture()));
  grapnel('diff', await reference(guest, device), file, '--out', file.replace(/png$/, 'heat.png'));
  assert.equal(await guest.ask('hash'), hostHash(TICK));
}

const LOSE = {
  webgpu: () => document.querySelector('#screen canvas').getContext('webgpu').getConfiguration().device.destroy(),
  webgl: () => document.querySelector('#screen canvas').getContext('webgl2').getExtension('WEBGL_lose_context').loseContext(),
};

export default function () {
  for (const api of APIS) {
    test(`${api}: the window's frame and hash match the host's`, async () => {
      const guest = await visit(`api=${api}&tick=${TICK}`, { viewport: WINDOW });
      await compare(guest, 'window', `${api}-window`);
      assert.equal((await guest.data()).api, api);
      await guest.close();
    });

    test(`${api}: the handhelds' frames match the reference`, async () => {
      for (const device of api === 'webgpu' ? ['psp', 'n3ds'] : ['vita', 'ipod']) {
        const guest = await visit(`api=${api}&device=${device}&tick=${TICK}`);
        await compare(guest, device, `${api}-${device}`);
        await guest.close();
      }
    });

    test(`${api}: a lost context comes back with the same picture`, async () => {
      const guest = await visit(`api=${api}&device=n3ds&tick=${TICK}`);
      await guest.until(isSettled);
      const canvas = await guest.page.$('#screen canvas');
      await guest.page.evaluate(LOSE[api]);
      // A held picture is drawn again only when it is out of date.
      await guest.until((old) => !old.isConnected || !delete document.body.dataset.settled, canvas);
      await compare(guest, 'n3ds', `${api}-recovered`);
      assert.equal((await guest.data()).api, api);
      await guest.close(/lost/i);
    });
  }

  test('without WebGPU and WebGL 2, WebGL 1 draws the same', async () => {
    const prepare = (page) => page.addInitScript(() => {
      delete Navigator.prototype.gpu;
      const { getContext } = HTMLCanvasElement.prototype;
      HTMLCanvasElement.prototype.getContext = function (kind, options) {
        return kind === 'webgl2' ? null : getContext.call(this, kind, options);
      };
    });
    const guest = await visit(`device=psp&tick=${TICK}`, { prepare });
    await compare(guest, 'psp', 'webgl1-psp');
    assert.equal((await guest.data()).api, 'webgl1');
    await guest.close();
  });

  test('the default download is at most 10 MB, and 3.2 MB to the first frame', (t) => {
    const files = [`${FOLDER}/index.html`, ...fs.readdirSync(APP).filter((name) => name.endsWith('.js')).map((name) => `${APP}/${name}`)];
    const bytes = (pieces) => [...files, ...pieces.map(({ name }) => `${FOLDER}/${name}`)]
      .reduce((sum, file) => sum + fs.statSync(file).size, 0);
    const { front, late, rest } = site.devices.window;
    const [first, all] = [bytes([site.wasm, ...front]), bytes([site.wasm, ...front, late, ...Object.values(rest)])];
    t.diagnostic(`${first} bytes to the first frame, ${all} in all`);
    assert(first <= 3.2e6 && all <= 10e6);
  });
}
