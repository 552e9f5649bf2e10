// The bar, and the look of the device that is shown.

export const byId = (id) => document.getElementById(id);

// Fills the bar. `choose` takes the name of a device.
export function buildBar({ devices, upright }, choose, stats) {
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
  byId('turn').hidden = upright;
  byId('fill').hidden = !document.fullscreenEnabled;
  byId('fill').onclick = async () => {
    try {
      if (document.fullscreenElement) return await document.exitFullscreen();
      await document.documentElement.requestFullscreen({ navigationUI: 'hide' });
      if (!upright) await screen.orientation.lock('landscape');
    } catch {
      // Only phones can lock their orientation.
    }
  };
  // A button that has been chosen, by any means, must not keep Space and Enter from the game.
  byId('tray').addEventListener('click', () => document.activeElement.blur());
}

export function markDevice(attribute, name) {
  for (const button of byId('devices').children) button.setAttribute(attribute, button.value === name);
}

// Dresses the page as a device whose screens are `size` pixels together.
export function showDevice(name, { caption }, size) {
  document.body.dataset.device = size && name === 'window' ? 'custom' : name;
  markDevice('aria-pressed', name);
  byId('caption').textContent = caption;
  if (size) byId('handheld').style.setProperty('--aspect', size[0] / size[1]);
}
