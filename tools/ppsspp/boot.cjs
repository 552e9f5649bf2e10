// The browser side of ./run. PAD may hold steps for the pad, such as "wait:title down:cross wait:play up:cross",
// where `wait` is for a file that the program writes to ms0:/. A package with a link is reached through GAME_DIR.
const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { chromium } = require('playwright-core');
const { shareLink } = require('./link.cjs');

const [game, out, seconds = 120] = process.argv.slice(2);
const STICK = '/saves/PPSSPP';
const FOLDER = `${STICK}/PSP/GAME/game`;
// In the order of libretro's button ids.
const BUTTONS = ['cross', 'square', 'select', 'start', 'up', 'down', 'left', 'right', 'circle', 'triangle', 'l', 'r'];
const ini = (options) => Object.entries(options).map(([key, value]) => `${key} = "${value}"\n`).join('');
const core = ini({
  ppsspp_software_rendering: 'enabled',
  ppsspp_backend: 'none',
  ppsspp_cpu_core: 'IR JIT',
  ppsspp_fast_memory: 'disabled',
  ppsspp_ignore_bad_memory_access: 'disabled',
  ppsspp_enable_wlan: 'disabled',
  ppsspp_enable_upnp: 'disabled',
  ppsspp_enable_builtin_pro_ad_hoc_server: 'disabled',
});
const frontEnd = ini({
  savefile_directory: '/saves',
  system_directory: '/',
  video_vsync: false,
  audio_enable: false,
  audio_sync: false,
  libretro_log_level: 1,
  cheevos_enable: false,
});

const files = Object.fromEntries(
  fs.readdirSync(game, { recursive: true })
    .filter((name) => path.dirname(name) !== 'link' && fs.statSync(path.join(game, name)).isFile())
    .map((name) => [`${FOLDER}/${name}`, path.join(game, name)]),
);
const routes = {
  ...files,
  '/core.js': `${process.env.PPSSPP}/ppsspp_libretro.js`,
  '/ppsspp_libretro.wasm': `${process.env.PPSSPP}/ppsspp_libretro.wasm`,
};
const TYPES = { '': 'text/html', '.js': 'text/javascript', '.wasm': 'application/wasm' };
const PAGE = '<div id=parent><canvas id=canvas style="width:480px;height:272px"></canvas></div><script src=/core.js></script>';
const server = http.createServer((request, reply) => {
  const url = decodeURI(request.url);
  if (url !== '/' && !routes[url]) return reply.writeHead(404).end();
  reply.writeHead(200, {
    'Content-Type': TYPES[path.extname(url)] ?? 'application/octet-stream',
    // The core uses threads, which need an isolated origin.
    'Cross-Origin-Opener-Policy': 'same-origin',
    'Cross-Origin-Embedder-Policy': 'require-corp',
    'Content-Security-Policy': "default-src 'self' blob: data: 'unsafe-inline' 'unsafe-eval'",
  });
  reply.end(url === '/' ? PAGE : fs.readFileSync(routes[url]));
});

let stopping = false;

async function main() {
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      '--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-first-run', '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--use-angle=swiftshader', '--enable-unsafe-swiftshader',
    ],
  });
  const log = [];
  const stop = async (status, message) => {
    console.log([...(status ? log.slice(-20) : []), message].join('\n'));
    stopping = true;
    await browser.close();
    process.exit(status);
  };
  setTimeout(() => stop(2, `no ms0:/done within ${seconds} s`), seconds * 1000);

  const page = await browser.newPage();
  // After a bad pointer the emulator logs a backtrace and hangs.
  page.on('console', (line) => {
    log.push(line.text());
    if (line.text().includes('Invalid access')) stop(1, 'the program used a bad pointer');
  });
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.evaluate(async ({ names, core, frontEnd, FOLDER }) => {
    const put = (file, data) => {
      psp.FS.mkdirTree(file.replace(/\/[^/]*$/, ''));
      psp.FS.writeFile(file, data);
    };
    window.psp = await EJS_Runtime({
      noInitialRun: true, canvas, parent: document.getElementById('parent'), print: console.log, printErr: console.log,
      callbacks: { setupCoreSettingFile: (file) => put(file, core) }, getSavExt: () => '.srm',
    });
    for (const name of names) put(name, new Uint8Array(await (await fetch(name)).arrayBuffer()));
    put('/home/web_user/.config/retroarch/retroarch.cfg', frontEnd);
    psp.callMain(['-v', `${FOLDER}/EBOOT.PBP`]);
    psp.resumeMainLoop();
  }, { names: Object.keys(files), core, frontEnd, FOLDER });

  if (fs.existsSync(path.join(game, 'link.key'))) await shareLink(page, path.join(game, 'link'), `${FOLDER}/link`);

  const waitFor = (name) =>
    page.waitForFunction((file) => psp.FS.analyzePath(file).exists, `${STICK}/${name}`, { polling: 20, timeout: 0 });
  const setButton = (name, down) =>
    page.evaluate((state) => psp.cwrap('simulate_input', null, ['number', 'number', 'number'])(0, ...state), [BUTTONS.indexOf(name), down]);
  for (const step of (process.env.PAD ?? '').split(' ').filter(Boolean)) {
    const [verb, name] = step.split(':');
    await (verb === 'wait' ? waitFor(name) : setButton(name, Number(verb === 'down')));
  }
  // A game that is played over its link never ends by itself.
  await Promise.race([waitFor('done'), new Promise((asked) => process.once('SIGUSR2', asked))]);
  const filesIn = (folder) => page.evaluate(
    ([folder, given]) => psp.FS.readdir(folder)
      .filter((name) => psp.FS.isFile(psp.FS.stat(`${folder}/${name}`).mode) && !given.includes(`${folder}/${name}`))
      .map((name) => [name, psp.FS.readFile(`${folder}/${name}`).toBase64()]),
    [folder, Object.keys(files)],
  );
  const written = [...(await filesIn(FOLDER)), ...(await filesIn(STICK))];
  fs.mkdirSync(out, { recursive: true });
  for (const [name, data] of written) fs.writeFileSync(path.join(out, name), Buffer.from(data, 'base64'));
  await stop(0, `the program wrote ${written.length} files`);
}

// Stopping closes the browser under whatever is waiting on it.
main().catch((error) => stopping || Promise.reject(error));
