// The running game: its frames, its size, its device, and what it does when the GPU or the network fails.
import { openGpu } from './gpu.js';
import { Input } from './input.js';
import { buildBar, byId, fail, markDevice, notify, showDevice } from './page.js';
import { fetchAll, fetchPiece, sleep } from './pieces.js';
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

export class Player {
  shell;
  // The canvas and its API, or null while the GPU is lost.
  #view;
  #input;
  #sound = new Sound();
  #stats = new Stats(byId('stats'));
  // Whether the picture is held at one tick.
  #still;
  #device;
  #wanted;
  #last;
  #losses = { count: 0, at: 0 };
  #failedPieces = 0;
  #pieceError;

  constructor(view, pieces, { device, auto, tick, stats, complaints }) {
    const pilot = tick !== undefined ? Pilot.Stepped : auto ? Pilot.Auto : Pilot.Person;
    this.#still = pilot === Pilot.Stepped;
    const keyboard = HAS_MOUSE && (!this.#still || device === 'window');
    this.shell = new Shell(view.gpu, this.#front(device, pieces), holdOf(site.devices[device]), pilot, keyboard);
    for (let count = 0; count < tick; count++) this.shell.update(0);
    this.#input = new Input(this.shell, byId('screen'), HAS_MOUSE);
    buildBar(site.devices, (name) => this.changeDevice(name), stats);
    this.#adoptView(view);
    this.#adoptDevice(device);
    notify(complaints.join(' '));

    // A hidden page gets no frames, so a run stops by itself; this brings up the pause page and keeps the settings.
    const suspend = () => this.shell.suspend();
    document.addEventListener('visibilitychange', () => document.hidden && suspend());
    addEventListener('blur', suspend);
    addEventListener('pagehide', suspend);
    addEventListener('online', () => this.shell.retryFailed());
    this.#loop(performance.now());
  }

  // The run goes on while the pack arrives.
  async changeDevice(name) {
    this.#wanted = name;
    markDevice('aria-busy', name === this.#device ? null : name);
    if (name === this.#device) return;
    try {
      const pieces = await Promise.all(fetchAll(site.devices[name].front));
      if (this.#wanted !== name || this.#device === name) return;
      this.shell.changeDevice(this.#front(name, pieces), holdOf(site.devices[name]));
      this.#adoptDevice(name);
      const url = new URL(location);
      url.searchParams.set('device', name);
      history.replaceState(null, '', url);
    } catch (error) {
      notify(error.message, () => this.changeDevice(name));
    }
    markDevice('aria-busy', this.#wanted === name ? null : this.#wanted);
  }

  // The canvas as a PNG's data URL. It can be read only in the task that drew it.
  picture() {
    if (this.#still) this.shell.settle();
    this.shell.draw();
    return this.#view.canvas.toDataURL();
  }

  #front(name, pieces) {
    const { rest } = site.devices[name];
    return new Front(pieces, (offset) => fetchPiece(rest[offset]).catch((error) => {
      this.#pieceError = error;
      throw error;
    }));
  }

  #adoptView(view) {
    this.#view = view;
    state.api = view.api;
    byId('screen').replaceChildren(view.canvas);
    delete state.settled;
  }

  #adoptDevice(name) {
    this.#device = name;
    this.#input.use();
    this.shell.labelPad(site.devices[name].labels);
    showDevice(name, site.devices[name], this.shell.ownSize());
    delete state.settled;
  }

  #loop = (now) => {
    if (state.state === 'failed') return;
    requestAnimationFrame(this.#loop);
    if (!this.#view) return;
    try {
      this.#fit();
      if (this.#still) this.#hold();
      else this.#play(now);
      this.#reportFailedPieces();
    } catch (error) {
      fail(error);
    }
  };

  #fit() {
    const { canvas } = this.#view;
    const { width, height } = byId('screen').getBoundingClientRect();
    const scale = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (width * height)));
    const size = (this.#still && this.shell.ownSize()) || [width, height].map((side) => Math.max(Math.round(side * scale), 1));
    if (canvas.width !== size[0] || canvas.height !== size[1]) {
      [canvas.width, canvas.height] = size;
      delete state.settled;
    }
    this.shell.resize(...size);
  }

  #hold() {
    if ('settled' in state || !this.shell.settle()) return;
    if (this.#draw()) state.settled = '';
  }

  #play(now) {
    const interval = Math.max(now - (this.#last ?? now), 0);
    const began = performance.now();
    this.#last = now;
    this.#input.pollPads();
    this.shell.update(now);
    this.#input.followGame(state.device === 'window');
    this.#sound.feed(this.shell, interval / 1000);
    const updated = performance.now();
    if (!this.#draw()) return;
    const frame = { interval, rules: updated - began, drawing: performance.now() - updated };
    this.#stats.record(frame, now, this.shell, this.#view);
  }

  // Says whether a frame was drawn.
  #draw() {
    try {
      if (this.#view.isLost()) throw new Error('the WebGL context was lost');
      this.shell.draw();
    } catch (error) {
      // After a panic the game's memory cannot be trusted.
      if (error instanceof WebAssembly.RuntimeError) throw error;
      this.#recover(error).catch(fail);
      return false;
    }
    if (state.state === 'loading') {
      state.state = 'running';
      performance.mark('first-frame');
    }
    const page = this.shell.page();
    if (state.page !== page) state.page = page;
    return true;
  }

  async #recover(error) {
    const { api } = this.#view;
    this.#view = null;
    this.shell.suspend();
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
    fail(`The GPU stopped and did not come back: ${error.message}`);
  }

  #reportFailedPieces() {
    const [, failed] = this.shell.progress();
    if (failed > this.#failedPieces) {
      const cause = this.#pieceError?.message ?? 'A piece of it is damaged.';
      notify(`Part of the town will stay coarse. ${cause}`, () => this.shell.retryFailed());
    }
    if (failed < this.#failedPieces) notify('');
    this.#failedPieces = failed;
  }
}
