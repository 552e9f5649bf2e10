// traps.cjs RUN_DIR THREADS: checks the FCR31 of each thread in a run. An emulator goes on after a trap that stops a console.
const assert = require('node:assert');
const fs = require('node:fs');

const TRAPS = 0xf80;
const FLUSH_TO_ZERO = 1 << 24;
const ROUNDING = 3;

const [run, threads] = process.argv.slice(2);
const { fcr31 } = JSON.parse(fs.readFileSync(`${run}/stats.json`));
assert.equal(fcr31.length, Number(threads), 'not the expected number of threads');
for (const [thread, bits] of fcr31.entries()) {
  assert(Number.isInteger(bits), `thread ${thread} never ran`);
  assert.equal(bits & TRAPS, 0, `thread ${thread} has FPU traps on`);
  assert.equal(bits & FLUSH_TO_ZERO, 0, `thread ${thread} flushes denormals to zero`);
  assert.equal(bits & ROUNDING, 0, `thread ${thread} does not round to nearest`);
}
