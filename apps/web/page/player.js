// The running game: its frames, its size, its device, and what it does when the GPU or the network fails.
import { openGpu } from './gpu.js';
import { Input } from './input.js';
import { dismiss, notify } from './notices.js';
import { keepOffline } from './offline.js';
import { buildBar, byId, markDevice, showDevice } from './page.js';
import { fetchAll, fetchPatiently, fetchPiece, sleep } from './pieces.js';
import { saveScreenshot } from './screenshots.js';
import { Front, Hold, Pilot, Shell } from './shell.js';
import site from './site.js';
import { Sound } from './sound.js';
import { Stats } from './stats.js';

const HAS_MOUSE = !matchMedia('(pointer: coarse)').matches;
// A phone's own pixels are more than its GPU can fill, and finer than an eye can tell.
const MOST_PIXELS = HAS_MOUSE ? 2560 * 1440 : 1600 * 720;
// The wait before each attempt to get a GPU back. Losses stop counting once a context has lasted.
const RECOVERY_DELAYS_MS = [0, 500, 1500, 3000, 5000];
const LASTED_MS = 20_000;

const state = document.body.dataset;

function holdOf({ features, limits }) {
  return features ? new Hold(features, limits.texture_side, limits.vertices, limits.bones) : Hold.none();
}

// Unfolds each of a device's `pieces` as it arrives. They are promises of its front's, and then perhaps of its late one.
export async function joinFront(device, pieces) {
  const front = new Front(device.frontLength);
  await Promise.all(pieces.map(async (piece, index) => front.add(device.front[index]?.offset ?? 0, await piece)));
  return front;
}

export class Player {
  shell;
  // The canvas and its API, or null while the GPU is lost.
  #view;
  #input;
  #sound = new Sound();
  #stats = new Stats(byId('stats'));
  // Whether the picture is held at one tick.
  #still;
  // Whether a person plays, rather than the autopilot.
  #piloted;
  #device;
  // The latest choice of a device. An earlier one that is still loading no longer counts.
  #choice;
  #last;
  #losses = { count: 0, at: 0 };
  #hasFailedPieces = false;
  #pieceError;
  // How it stands with the late piece of the first pack: 'coming', 'failed', or null if none is needed.
  #late = null;
  // Each device's pack would report them again.
  #missingCharacters = new Set();

  constructor(view, front, { device, auto, tick, stats, complaints }) {
    const pilot = tick !== undefined ? Pilot.Stepped : auto ? Pilot.Auto : Pilot.Person;
    this.#still = pilot === Pilot.Stepped;
    this.#piloted = pilot === Pilot.Person;
    const keyboard = HAS_MOUSE && (!this.#still || device === 'window');
    const isEarly = !!site.devices[device].late;
    this.shell = new Shell(view.gpu, front, isEarly, this.#fetcher(device), holdOf(site.devices[device]), pilot, keyboard);
    for (let count = 0; count < tick; count++) this.shell.update(0);
    this.#input = new Input(this.shell, byId('screen'), HAS_MOUSE);
    buildBar(site, (name) => this.changeDevice(name), stats);
    this.#adoptView(view);
    this.#adoptDevice(device);
    if (isEarly) this.#fetchLate();
    if (complaints.length) notify('address', complaints.join(' '));

    // A hidden page gets no frames, so a run stops by itself; this brings up the pause page and keeps the settings.
    const pause = () => this.shell.pause();
    addEventListener('blur', pause);
    addEventListener('pagehide', pause);
    // Other tabs share the saves. One that was frozen has missed their changes.
    const reloadSaves = () => this.shell.reloadSaves();
    addEventListener('storage', reloadSaves);
    addEventListener('pageshow', reloadSaves);
    document.addEventListener('visibilitychange', () => (document.hidden ? pause() : reloadSaves()));
    addEventListener('online', () => {
      this.#retryPieces();
      keepOffline(this.#device);
    });
    this.#loop(performance.now());
    // A version that cannot draw must not replace one that is kept.
    if (state.state !== 'failed') keepOffline(device);
  }

  // The run goes on while the pack arrives.
  async changeDevice(name) {
    const choice = (this.#choice = Symbol(name));
    const isWanted = () => this.#choice === choice;
    dismiss('device');
    markDevice('aria-busy', name === this.#device ? null : name);
    if (name === this.#device) return;
    const device = site.devices[name];
    let [timer, isOver] = [undefined, false];
    const wait = () => {
      clearTimeout(timer);
      if (isOver || !isWanted()) return;
      dismiss('device');
      timer = setTimeout(() => isWanted() && this.#notify('device', 'Waiting for the server.'), boot.PATIENCE_MS);
    };
    try {
      wait();
      const front = await joinFront(device, fetchAll([...device.front, device.late].filter(Boolean), wait));
      if (!isWanted()) return;
      this.shell.changeDevice(front, this.#fetcher(name), holdOf(device));
      this.#late = null;
      this.#adoptDevice(name);
      keepOffline(name);
      ['device', 'address'].forEach(dismiss);
      const url = new URL(location);
      url.searchParams.set('device', name);
      history.replaceState(null, '', url);
    } catch (error) {
      if (!isWanted()) return;
      this.#notify('device', `Could not change to ${device.title}. ${error.message}`, () => this.changeDevice(name));
    } finally {
      isOver = true;
      clearTimeout(timer);
    }
    markDevice('aria-busy', null);
  }

  // The canvas as a PNG's data URL. It can be read only in the task that drew it.
  picture() {
    if (this.#still) this.shell.settle();
    this.shell.draw();
    return this.#view.canvas.toDataURL();
  }

  // Downloads the frame as a picture and as a capture.
  screenshot() {
    let capture;
    if (!this.#draw(() => (capture = this.shell.capture()))) return;
    const stem = saveScreenshot(site.id, this.#view.canvas, capture);
    this.shell.notify(`Downloading ${stem}.png and ${stem}.capture`);
  }

  // A notice would move the controls under a player's thumbs. So it waits for a menu, and the game says the words.
  #notify(topic, words, retry) {
    notify(topic, words, retry);
    if (document.body.classList.contains('playing')) this.shell.notify(words);
  }

  #fetcher(name) {
    const { rest } = site.devices[name];
    return (offset) => fetchPiece(rest[offset]).catch((error) => {
      this.#pieceError = error;
      throw error;
    });
  }

  // Brings the sharp textures and the map. A change of device makes them needless.
  async #fetchLate() {
    this.#late = 'coming';
    try {
      const piece = await fetchPatiently(site.devices[this.#device].late);
      if (this.#late) this.shell.complete(piece);
      this.#late = null;
    } catch (error) {
      this.#pieceError = error;
      this.#late &&= 'failed';
    }
  }

  #retryPieces() {
    this.shell.retryFailed();
    if (this.#late === 'failed') this.#fetchLate();
  }

  #adoptView(view) {
    this.#view = view;
    state.api = view.api;
    byId('screen').replaceChildren(view.canvas);
    delete state.settled;
  }

  #adoptDevice(name) {
    this.#device = name;
    this.#input.adoptDevice(site.devices[name]);
    showDevice(name, site.devices[name], this.shell.ownSize());
    delete state.settled;
  }

  #loop = (now) => {
    if (state.state === 'failed') return;
    requestAnimationFrame(this.#loop);
    if (!this.#view) return;
    try {
      if (this.#still) this.#hold();
      else this.#play(now);
      this.#reportFailedPieces();
      this.#reportMissingCharacters();
    } catch (error) {
      boot.fail(error);
    }
  };

  // Lays the document out for the game's page, and fits the canvas to the room that is left.
  #fit() {
    const page = this.shell.page();
    if (state.page !== page) state.page = page;
    document.body.classList.toggle('playing', this.#piloted && page === 'play');

    const { canvas } = this.#view;
    const { width, height } = byId('screen').getBoundingClientRect();
    // The bar's coming and going must not change the scale, which would move a held finger in the game's pixels.
    const area = state.device === 'window' ? width * byId('stage').clientHeight : width * height;
    const scale = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / area));
    const size = (this.#still && this.shell.ownSize()) || [width, height].map((side) => Math.max(Math.round(side * scale), 1));
    if (canvas.width !== size[0] || canvas.height !== size[1]) {
      [canvas.width, canvas.height] = size;
      delete state.settled;
    }
    // A held frame is that of the `shot` command, however large it is shown.
    this.shell.resize(...size, this.#still ? size[0] : width);
  }

  #hold() {
    this.#fit();
    if ('settled' in state || !this.shell.settle() || this.#late === 'coming') return;
    if (this.#draw()) state.settled = '';
  }

  #play(now) {
    const interval = Math.max(now - (this.#last ?? now), 0);
    const began = performance.now();
    this.#last = now;
    this.#input.poll();
    this.shell.update(now);
    this.#fit();
    this.#input.followGame(state.device === 'window');
    this.#sound.feed(this.shell, interval / 1000);
    const updated = performance.now();
    if (!this.#draw()) return;
    const frame = { interval, rules: updated - began, drawing: performance.now() - updated };
    this.#stats.record(frame, now, this.shell, this.#view);
    if (this.shell.takeScreenshotRequest()) this.screenshot();
  }

  // Says whether a frame was drawn.
  #draw(draw = () => this.shell.draw()) {
    try {
      if (this.#view.isLost()) throw new Error('the WebGL context was lost');
      draw();
    } catch (error) {
      // After a panic the game's memory cannot be trusted, and a new context cures none of the game's own errors.
      if (error instanceof WebAssembly.RuntimeError || !(this.#view.isLost() || this.shell.hasGpuFailed())) throw error;
      this.#recover(error).catch(boot.fail);
      return false;
    }
    if (state.state === 'loading') {
      state.state = 'running';
      performance.mark('first-frame');
    }
    return true;
  }

  async #recover(error) {
    const { api } = this.#view;
    this.#view = null;
    this.shell.pause();
    if (performance.now() - this.#losses.at > LASTED_MS) this.#losses.count = 0;
    while (this.#losses.count < RECOVERY_DELAYS_MS.length) {
      console.warn(`Reopening the GPU: ${error.message}`);
      await sleep(RECOVERY_DELAYS_MS[this.#losses.count++]);
      this.#losses.at = performance.now();
      try {
        // WebGPU that keeps failing gives way to WebGL.
        const view = await openGpu(api === 'webgpu' && this.#losses.count > 2 ? 'webgl' : api);
        // WebGL 1 lacks what the scene has been told it may use.
        if (view.api === 'webgl1' && api !== 'webgl1') continue;
        this.shell.replaceGpu(view.gpu);
        return this.#adoptView(view);
      } catch (next) {
        error = next;
      }
    }
    boot.fail(`The GPU stopped and did not come back: ${error.message}`);
  }

  #reportMissingCharacters() {
    for (let character; (character = this.shell.nextMissingCharacter()); ) {
      if (this.#missingCharacters.has(character)) continue;
      this.#missingCharacters.add(character);
      const code = character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0');
      console.warn(`The font has no glyph for ${JSON.stringify(character)} (U+${code}).`);
    }
  }

  #reportFailedPieces() {
    const hasFailed = this.shell.progress()[1] > 0 || this.#late === 'failed';
    if (hasFailed && !this.#hasFailedPieces) {
      const cause = this.#pieceError?.message ?? 'A piece of it is damaged.';
      this.#notify('detail', `Part of the world will stay coarse. ${cause}`, () => this.#retryPieces());
    }
    if (!hasFailed) dismiss('detail');
    this.#hasFailedPieces = hasFailed;
  }
}
