// The parts of the document around the picture. Words only ever enter it as text.

export const byId = (id) => document.getElementById(id);
const NOTICE_MS = 8000;
let noticeTimer;

export function showProgress(share) {
  byId('wire').style.setProperty('--progress', share);
}

// Covers the game for good. The first failure is the cause of any others.
export function fail(error) {
  if (document.body.dataset.state === 'failed') return;
  document.body.dataset.state = 'failed';
  document.exitPointerLock?.();
  byId('status').textContent = error?.message ?? String(error);
  byId('reload').onclick = () => location.reload();
}

// Shows words for a while, or with `retry`, until that is chosen.
export function notify(words, retry) {
  const notice = byId('notice');
  const [text, button] = notice.children;
  clearTimeout(noticeTimer);
  [text.textContent, notice.hidden, button.hidden] = [words, !words, !retry];
  button.onclick = () => {
    notice.hidden = true;
    retry();
  };
  if (!retry) noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
}

// Fills the bar. `choose` takes the name of a device.
export function buildBar(devices, choose, stats) {
  for (const [name, { title }] of Object.entries(devices)) {
    const button = Object.assign(document.createElement('button'), { textContent: title, value: name });
    button.onclick = () => choose(name);
    byId('devices').append(button);
  }
  const showStats = (shown) => {
    byId('stats').hidden = !shown;
    byId('show-stats').setAttribute('aria-pressed', shown);
  };
  showStats(stats);
  byId('show-stats').onclick = () => showStats(byId('stats').hidden);
  byId('fill').hidden = !document.fullscreenEnabled;
  byId('fill').onclick = async () => {
    try {
      if (document.fullscreenElement) return await document.exitFullscreen();
      await document.documentElement.requestFullscreen({ navigationUI: 'hide' });
      await screen.orientation.lock('landscape');
    } catch {
      // Only phones can lock their orientation.
    }
  };
  // A clicked button must not keep Space and Enter from the game.
  byId('bar').onmousedown = (event) => event.preventDefault();
}

export function markDevice(attribute, name) {
  for (const button of byId('devices').children) button.setAttribute(attribute, button.value === name);
}

// Dresses the page as a device whose screens are `size` pixels together.
export function showDevice(name, { caption, labels }, size) {
  document.body.dataset.device = size && name === 'window' ? 'custom' : name;
  markDevice('aria-pressed', name);
  byId('caption').textContent = caption;
  if (size) byId('handheld').style.setProperty('--aspect', size[0] / size[1]);
  const marks = { 'a-east': 'XYAB', 'a-south': 'YXBA', shapes: '△□○✕' }[labels];
  document.querySelectorAll('.face i').forEach((key, index) => (key.textContent = marks[index]));
}
