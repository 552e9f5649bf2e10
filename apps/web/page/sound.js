// Keeps a short queue of samples ahead of the speakers. A worklet would need shared memory, which a plain
// static host cannot allow.
import { Shell } from './shell.js';

// Seconds that are queued: two and a half frames, within these bounds.
const LEAD = [0.06, 0.3];
// The fewest frames of samples worth a buffer.
const LEAST = 512;

export class Sound {
  #context;
  // The frame of samples at which the queue ends.
  #end = 0;

  // Browsers allow sound only from a gesture, and differ on which events are one.
  constructor() {
    for (const type of ['keydown', 'pointerdown', 'pointerup', 'touchend']) {
      addEventListener(type, () => {
        if (navigator.userActivation?.hasBeenActive === false) return;
        this.#context ??= new AudioContext({ latencyHint: 'interactive', sampleRate: Shell.soundRate() });
        if (this.#context.state !== 'running') this.#context.resume().catch(() => {});
      });
    }
  }

  feed(shell, frameSeconds) {
    const context = this.#context;
    if (context?.state !== 'running') return;
    const rate = context.sampleRate;
    const lead = Math.min(Math.max(2.5 * frameSeconds, LEAD[0]), LEAD[1]);
    const now = Math.ceil(context.currentTime * rate);
    if (this.#end < now) this.#end = now + LEAST;
    const frames = now + Math.ceil(lead * rate) - this.#end;
    if (frames < LEAST) return;

    const buffer = context.createBuffer(2, frames, rate);
    shell.sound(buffer.getChannelData(0), buffer.getChannelData(1));
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / rate);
    this.#end += frames;
  }
}
