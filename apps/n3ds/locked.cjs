// locked.cjs LOCK_FILE < CARGO_METADATA: checks that the lock file has each shared crate's present dependencies.
const assert = require('node:assert');
const fs = require('node:fs');

const file = process.argv[2];
const entries = fs.readFileSync(file, 'utf8').split('[[package]]');
for (const { name, dependencies } of JSON.parse(fs.readFileSync(0)).packages) {
  const entry = entries.find((entry) => entry.includes(`name = "${name}"`));
  if (!entry) continue;
  const locked = [...entry.matchAll(/^ "([\w-]+)/gm)].map((match) => match[1]);
  const used = dependencies.filter((it) => it.kind !== 'dev' && (!it.optional || locked.includes(it.name)));
  assert.deepEqual(new Set(locked), new Set(used.map(({ name }) => name)), `${file} is out of date for ${name}: run "cargo update -w" beside it`);
}
