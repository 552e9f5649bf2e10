// A plain static host on loopback. `host.mjs FOLDER PORT` runs it.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.png': 'image/png',
  '.webmanifest': 'application/manifest+json',
};

// Serves the files that `folder` has now, under `base`. Promises the server and the site's address.
export function host(folder, port = 0, base = '/') {
  const names = fs.readdirSync(folder, { recursive: true }).map((name) => name.replaceAll(path.sep, '/'));
  const routes = new Map([[base, 'index.html'], ...names.map((name) => [base + name, name])]);
  const server = http.createServer((request, reply) => {
    const name = routes.get(request.url.split('?')[0]);
    if (request.method !== 'GET' || !name) return reply.writeHead(404).end();
    fs.readFile(path.join(folder, name), (error, bytes) => {
      if (error) return reply.writeHead(404).end();
      reply.writeHead(200, { 'Content-Type': TYPES[path.extname(name)] ?? 'application/octet-stream' }).end(bytes);
    });
  });
  return new Promise((resolve, reject) => {
    server.on('error', reject);
    server.listen(port, '127.0.0.1', () => resolve({ server, url: `http://127.0.0.1:${server.address().port}${base}` }));
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port] = process.argv.slice(2);
  try {
    console.log(`Play at ${(await host(folder, +port)).url}`);
  } catch (error) {
    console.error(`cannot serve on port ${port}: ${error.message}`);
    process.exit(2);
  }
}
