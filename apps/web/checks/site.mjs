// The packaged site under a path of its own, and a browser, for all the checks.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { host } from '../tools/host.mjs';
import { launch, Visit } from './browser.mjs';

export const FOLDER = process.env.WEB_SITE ?? 'dist/web';
export const APP = `${FOLDER}/${fs.readdirSync(FOLDER).find((name) => name.startsWith('app-'))}`;
export const { default: site } = await import(`data:text/javascript;base64,${fs.readFileSync(`${APP}/site.js`, 'base64')}`);
export const APIS = ['webgpu', 'webgl'];

const { server, url } = await host(FOLDER, 0, '/some/path/');
export const browser = await launch();

export async function close() {
  await browser.close();
  server.close();
}

export const visit = (query, options) => Visit.open(browser, `${url}?${query}`, options);

// Runs the desktop program, and fails with what it printed.
export function grapnel(...args) {
  try {
    return execFileSync(process.env.GRAPNEL, args.map(String), { encoding: 'utf8' });
  } catch (error) {
    throw new Error(`grapnel ${args.join(' ')}\n${error.stdout}${error.stderr}`);
  }
}

export const packOf = (device) => ['--profile', device === 'window' ? 'desktop' : device];
const hashes = {};
export const hostHash = (ticks) => (hashes[ticks] ??= JSON.parse(grapnel('sim', ...packOf('psp'), '--ticks', ticks, '--json')).hash);
