// The emulator's Memory Stick is in the page's memory. This carries the link's files between it and a real folder.
const fs = require('node:fs');
const path = require('node:path');

const POLL_MS = 8;

exports.shareLink = async (page, onDisk, onStick) => {
  fs.mkdirSync(onDisk, { recursive: true });
  await page.exposeFunction('deliver', (name, data) => {
    const file = path.join(onDisk, name);
    fs.writeFileSync(`${file}.part`, Buffer.from(data, 'base64'));
    fs.renameSync(`${file}.part`, file);
  });
  await page.evaluate(([folder, period]) => {
    psp.FS.mkdirTree(folder);
    setInterval(() => {
      for (const name of psp.FS.readdir(folder).filter((name) => name.endsWith('.out'))) {
        deliver(name, psp.FS.readFile(`${folder}/${name}`).toBase64());
        psp.FS.unlink(`${folder}/${name}`);
      }
    }, period);
  }, [onStick, POLL_MS]);

  const carryIn = async () => {
    for (const name of fs.readdirSync(onDisk).filter((name) => name === 'call' || name.endsWith('.in'))) {
      const file = path.join(onDisk, name);
      // The desk takes back a call that is not answered in time.
      const data = await fs.promises.readFile(file, 'base64').catch(() => null);
      if (data === null) continue;
      const isPlaced = await page.evaluate(([file, data]) => {
        const isFree = !psp.FS.analyzePath(file).exists;
        if (isFree) psp.FS.writeFile(file, Uint8Array.fromBase64(data));
        return isFree;
      }, [`${onStick}/${name}`, data]);
      if (isPlaced) fs.rmSync(file, { force: true });
    }
    if (!page.isClosed()) setTimeout(() => carryIn().catch(ended), POLL_MS);
  };
  // Stopping closes the page under whatever is waiting on it.
  const ended = (error) => page.isClosed() || console.error(error.message);
  carryIn().catch(ended);
};
