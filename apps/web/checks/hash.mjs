// hash.mjs SITE TICKS: opens any game's site after that many ticks of its autopilot, draws a frame and prints its hash.
import assert from 'node:assert/strict';
import { host } from '../tools/host.mjs';
import { launch, Visit } from './browser.mjs';

const [folder, ticks] = process.argv.slice(2);
const [{ server, url }, browser] = await Promise.all([host(folder), launch()]);
try {
  const guest = await Visit.open(browser, `${url}?api=webgl&tick=${ticks}`);
  assert.notEqual((await guest.data()).state, 'failed', guest.complaints.join('\n'));
  await guest.frames();
  console.log(await guest.ask('hash'));
  await guest.close();
} finally {
  await browser.close();
  server.close();
}
