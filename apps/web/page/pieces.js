// Fetches the site's pieces: gzip files named by their hashes, each listed as { name, size, length }.

const RETRY_DELAYS_MS = [300, 1000, 3000];
// A download that brings nothing for this long has failed.
const STALL_MS = 15_000;

// A damaged copy may be in the browser's cache, so these are asked of the server.
const suspects = new Set();

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

// One attempt. `count` hears of the compressed bytes so far.
export async function fetchPiece({ name, length }, count = () => {}) {
  const abort = new AbortController();
  let timer, received = 0, cause = 'the network failed';
  const watch = () => {
    clearTimeout(timer);
    timer = setTimeout(() => abort.abort(), STALL_MS);
  };
  try {
    watch();
    const cache = suspects.has(name) ? 'reload' : 'force-cache';
    // Scripts go first, so that the program and the GPU are ready by the time the town is.
    const response = await fetch(name, { signal: abort.signal, cache, priority: 'low' });
    cause = response.ok ? 'it is damaged or cut short' : `the server answered ${response.status}`;
    if (!response.ok) throw new Error();
    const meter = new TransformStream({
      transform(chunk, next) {
        watch();
        count((received += chunk.length));
        next.enqueue(chunk);
      },
    });
    const reader = response.body.pipeThrough(meter).pipeThrough(new DecompressionStream('gzip')).getReader();
    const bytes = new Uint8Array(length);
    let filled = 0;
    // `set` refuses more than `length` bytes, and gzip's own checksum finds other damage.
    for (let chunk; (chunk = (await reader.read()).value); filled += chunk.length) bytes.set(chunk, filled);
    if (filled !== length) throw new Error();
    return bytes;
  } catch {
    suspects.add(name);
    const stalled = abort.signal.aborted;
    abort.abort();
    throw new Error(`Could not load ${name}: ${stalled ? 'the download stalled' : cause}.`);
  } finally {
    clearTimeout(timer);
  }
}

// Starts every piece at once, with retries, and gives a promise for each. `progress` hears from 0 to 1.
export function fetchAll(pieces, progress = () => {}) {
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const total = sum(pieces.map((piece) => piece.size));
  const counts = pieces.map(() => 0);
  return pieces.map(async (piece, index) => {
    for (let attempt = 0; ; attempt++) {
      try {
        return await fetchPiece(piece, (received) => {
          counts[index] = received;
          progress(Math.min(sum(counts) / total, 1));
        });
      } catch (error) {
        if (attempt === RETRY_DELAYS_MS.length) throw error;
        await sleep(RETRY_DELAYS_MS[attempt]);
      }
    }
  });
}
