// The overlay of frame cost: a bar for each frame's length with its CPU time at the foot, and figures.

const REFRESH_MS = 500;
// The graph's height.
const TALLEST_MS = 1000 / 30;

export class Stats {
  #panel;
  #frames = [];
  #shownAt = 0;

  constructor(panel) {
    this.#panel = panel;
  }

  // `frame` has the milliseconds of the whole `interval`, of the `rules` and of `drawing`.
  record(frame, now, shell, view) {
    if (this.#panel.hidden) return;
    this.#plot(frame);
    this.#frames.push(frame);
    if (now - this.#shownAt < REFRESH_MS) return;
    const frames = this.#frames.splice(0);
    const mean = (key) => frames.reduce((sum, each) => sum + each[key], 0) / frames.length;
    const [triangles, draws] = shell.load();
    const [loaded, , total] = shell.progress();
    const rows = {
      [view.label]: `${(1000 / mean('interval')).toFixed(0)} fps`,
      'longest': `${Math.max(...frames.map((each) => each.interval)).toFixed(1)} ms`,
      'rules CPU': `${mean('rules').toFixed(2)} ms`,
      'draw CPU': `${mean('drawing').toFixed(2)} ms`,
      'triangles': triangles.toLocaleString('en'),
      'draws': `${draws}`,
      'picture': (shell.ownSize() ?? [view.canvas.width, view.canvas.height]).join('×'),
      'streamed': `${loaded} of ${total}`,
    };
    const lines = Object.entries(rows).map(([name, value]) => name + value.padStart(21 - name.length));
    this.#panel.querySelector('pre').textContent = lines.join('\n');
    this.#shownAt = now;
  }

  #plot({ interval, rules, drawing }) {
    const graph = this.#panel.querySelector('canvas');
    const pen = graph.getContext('2d');
    pen.globalCompositeOperation = 'copy';
    pen.drawImage(graph, -2, 0);
    pen.globalCompositeOperation = 'source-over';
    for (const [colour, ms] of [['#aab2be66', interval], ['#ffb842', rules + drawing]]) {
      pen.fillStyle = colour;
      pen.fillRect(graph.width - 2, graph.height, 2, -graph.height * (ms / TALLEST_MS));
    }
  }
}
