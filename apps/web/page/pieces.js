// Fetches the site's pieces: gzip files named by their hashes, each listed as { name, size, length }.

const RETRY_DELAYS_MS = [300, 1000, 3000];
// Downloads are given up when none of them has brought anything for this long. That leaves time for a second attempt.
const STALL_MS = boot.SILENCE_MS / 2;
// This much of a leading piece is left when the others are asked for, which keeps the line busy for their round trip.
const OVERLAP_BYTES = 250_000;

// A damaged copy may be in the browser's cache, so these are asked of the server.
const suspects = new Set();
// Tells every download when the server is heard, since a piece that waits its turn behind others has not stalled.
const server = new EventTarget();

// An answer other than the file.
class StatusError extends Error {}

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

// Gives a piece's compressed bytes as they come, and tells `count` how many there have been.
async function download(name, abort, count) {
  const lost = () => {
    throw new boot.ConnectionError(abort.signal.aborted);
  };
  const cache = suspects.has(name) ? 'reload' : 'force-cache';
  // Scripts go first, so that the program and the GPU are ready by the time the world is.
  const response = await fetch(name, { signal: abort.signal, cache, priority: 'low' }).catch(lost);
  if (!response.ok) throw new StatusError(`The server answered with error ${response.status}.`);
  const reader = response.body.getReader();
  let received = 0;
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await reader.read().catch(lost);
      if (done) return stream.close();
      server.dispatchEvent(new Event('heard'));
      count((received += value.length));
      stream.enqueue(value);
    },
  });
}

// One attempt. `count` hears of the compressed bytes so far. An error's message is for the player.
export async function fetchPiece({ name, length }, count = () => {}) {
  const abort = new AbortController();
  let timer;
  const watch = () => {
    clearTimeout(timer);
    timer = setTimeout(() => abort.abort(), STALL_MS);
  };
  server.addEventListener('heard', watch);
  watch();
  try {
    const reader = (await download(name, abort, count)).pipeThrough(new DecompressionStream('gzip')).getReader();
    const bytes = new Uint8Array(length);
    let filled = 0;
    // `set` refuses more than `length` bytes, and gzip's own checksum finds other damage.
    for (let chunk; (chunk = (await reader.read()).value); filled += chunk.length) bytes.set(chunk, filled);
    if (filled !== length) throw new RangeError('the piece is cut short');
    return bytes;
  } catch (error) {
    suspects.add(name);
    abort.abort();
    // The file's name means something only to whoever keeps the site.
    console.warn(`${name}: ${error.message}`);
    const isExplained = error instanceof boot.ConnectionError || error instanceof StatusError;
    throw isExplained ? error : new Error('Part of the game arrived damaged.');
  } finally {
    server.removeEventListener('heard', watch);
    clearTimeout(timer);
  }
}

// As `fetchPiece`, with more attempts.
export async function fetchPatiently(piece, count) {
  let hasStalled = false;
  for (let attempt = 0; ; attempt++) {
    try {
      return await fetchPiece(piece, count);
    } catch (error) {
      if (attempt === RETRY_DELAYS_MS.length || (error.isSilence && hasStalled)) throw error;
      hasStalled ||= error.isSilence;
      await sleep(RETRY_DELAYS_MS[attempt]);
    }
  }
}

// Fetches the pieces together, and gives a promise for each. `progress` hears from 0 to 1. If the first `leads`, the
// others wait until most of it has come.
export function fetchAll(pieces, progress, { leads = false } = {}) {
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const total = sum(pieces.map((piece) => piece.size));
  const counts = pieces.map(() => 0);
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return pieces.map(async (piece, index) => {
    if (leads && index > 0) await released;
    return fetchPatiently(piece, (received) => {
      counts[index] = received;
      if (piece.size - received < OVERLAP_BYTES) release();
      progress(Math.min(sum(counts) / total, 1));
    });
  });
}
