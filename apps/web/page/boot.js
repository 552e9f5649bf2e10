// The cover that is up while the game loads, and after it fails. This script is written into index.html, so that it
// works when nothing else arrives. The modules know it as `boot`.
globalThis.boot = (() => {
  // After this long with nothing from the server the player is told, and after this long the load has failed.
  const PATIENCE_MS = 4000;
  const SILENCE_MS = 20_000;

  const state = document.body.dataset;
  const [status, wire, retryButton] = ['status', 'wire', 'reload'].map((id) => document.getElementById(id));
  let timers = [];

  // A failure that may pass when the connection is back.
  class ConnectionError extends Error {
    // `isSilence` tells a server that says nothing from one that cannot be reached.
    constructor(isSilence = false) {
      const cause = isSilence ? 'The server has stopped answering.' : 'The connection to the server failed.';
      super(navigator.onLine ? cause : 'You are offline.');
      this.isSilence = isSilence;
    }
  }

  function stopWaiting() {
    timers.forEach(clearTimeout);
    if (state.state === 'loading') status.textContent = 'Loading';
  }

  // Says that more has arrived, and how much of the whole, from 0 to 1.
  function progress(share) {
    if (state.state !== 'loading') return;
    stopWaiting();
    wire.style.setProperty('--progress', share);
    timers = [
      setTimeout(() => (status.textContent = 'Waiting for the server'), PATIENCE_MS),
      setTimeout(() => fail(new ConnectionError(true)), SILENCE_MS),
    ];
  }

  // Covers the game for good. The first failure is the cause of any others.
  function fail(error) {
    if (state.state === 'failed') return;
    state.state = 'failed';
    stopWaiting();
    document.exitPointerLock?.();
    status.textContent = error?.message ?? String(error);
    if (error instanceof ConnectionError) addEventListener('online', retry);
  }

  // A reload with no server would put the browser's own error in the page's place, so the server is tried first.
  async function retry() {
    if (retryButton.getAttribute('aria-busy') === 'true') return;
    retryButton.setAttribute('aria-busy', true);
    status.textContent = 'Trying again';
    try {
      const response = await fetch(location.href, { cache: 'no-store', signal: AbortSignal.timeout(SILENCE_MS) });
      if (response.ok) location.reload();
      else status.textContent = `The server answered with error ${response.status}.`;
    } catch (error) {
      status.textContent = new ConnectionError(error.name === 'TimeoutError').message;
    }
    retryButton.setAttribute('aria-busy', false);
  }

  // Imports one of the page's modules. A browser reports every failure to fetch one as a TypeError.
  function load(name) {
    return import(new URL(name, document.querySelector('link[rel=modulepreload]').href)).catch((error) => {
      console.warn(error.message);
      throw error instanceof TypeError ? new ConnectionError() : error;
    });
  }

  retryButton.onclick = retry;
  progress(0);
  load('main.js').then((main) => main.start()).catch(fail);
  return { PATIENCE_MS, SILENCE_MS, ConnectionError, fail, load, progress, stopWaiting };
})();
