// Hands the player a frame as two downloads: a picture, and a capture that any backend can replay.

// A browser may start a download well after the click.
const KEPT_MS = 60_000;
let count = 0;

function download(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}

// Call it in the task that drew `canvas`. It gives the name that the two files share.
export function saveScreenshot(gameId, canvas, capture) {
  const stem = `${gameId}-${String(++count).padStart(3, '0')}`;
  canvas.toBlob((png) => download(`${stem}.png`, png));
  download(`${stem}.capture`, new Blob([capture], { type: 'application/octet-stream' }));
  return stem;
}
