// judge.cjs RUN_DIR SIM_JSON: holds an unattended run to the host's hash and a PSP-1000's budgets.
const assert = require('node:assert');
const fs = require('node:fs');

const [run, sim] = process.argv.slice(2);
const stats = JSON.parse(fs.readFileSync(`${run}/stats.json`));
console.log(JSON.stringify(stats));
assert.equal(stats.hash, JSON.parse(fs.readFileSync(sim)).hash, 'the rules give other bits on the PSP');
assert.equal(stats.status.ticks, stats.frames, 'a frame was not one tick');
assert.equal(stats.failed_cells, 0, 'cells failed to stream');
assert(stats.cpu_ms.max <= 8, 'a frame took over 8 ms of CPU');
// The budget is for the route's mean, and the route opens with its costliest stretch.
assert(stats.frames < 24_000 || stats.cpu_ms.mean <= 4, 'over 4 ms of CPU a frame');
assert(stats.triangles.max <= 22_000 && stats.draws.max <= 193, 'over the limits of a frame');
assert(stats.memory_peak <= 22_000_000, 'over 22 MB of memory');
assert(stats.video_memory <= 2 << 20, 'over 2 MiB of video memory');
