// A person with a phone in hand, who plays with real touch events and knows only where things are on the screen.
import assert from 'node:assert/strict';

// No behaviour takes this many ticks to come about.
const MOST_TICKS = 1500;
// Things nearer to the picture's edge than this share of it may be under a key.
const MARGIN = 0.12;
// Pixels from the middle of each thing within which a tap may mean that thing.
const REACH = { pup: 120, ball: 100, rope: 165, bowl: 90, bed: 200 };

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

// Runs in the page, and gives the behaviours that came about on the way.
function tickUntil([behaviour, most]) {
  const seen = new Set();
  for (let count = 0; count < most && !seen.add(grapnel.shell.status().behaviour).has(behaviour); count++) ticks(1);
  return [...seen];
}

export class Player {
  #visit;
  #picture;

  constructor(visit) {
    this.#visit = visit;
  }

  // Call it whenever the picture has moved.
  async look() {
    await this.#visit.frames();
    return (this.#picture = await this.#visit.box('#screen'));
  }

  // The [x, y] that is so many pixels from the picture's top left, or if negative from its other side.
  fromEdge(across, down) {
    const { x, y, width, height } = this.#picture;
    return [x + (across < 0 ? width : 0) + across, y + (down < 0 ? height : 0) + down];
  }

  // The [x, y] that is these shares across and down the picture.
  within([across, down]) {
    return this.fromEdge(across * this.#picture.width, down * this.#picture.height);
  }

  // Where the pup, the ball, the rope, the bowl or the bed is. The pup is led toward one that is out of view.
  async find(thing) {
    for (let walks = 0; walks < 8; walks++) {
      const at = (await this.#visit.ask('status'))[`${thing}_at`];
      if (at.every((share) => share > MARGIN && share < 1 - MARGIN)) return this.within(at);
      // A drag from the grass leads the pup to its end, whatever lies there.
      const [from, to] = [await this.grass(), this.within([clamp(at[0], 0.25, 0.75), clamp(at[1], 0.6, 0.9)])];
      await this.drag(from, [[20, 0], [to[0] - from[0], to[1] - from[1]]], 2);
      await this.#visit.lift(0);
      await this.expect('go', 'idle');
    }
    assert.fail(`the ${thing} never came into view`);
  }

  // The clearest spot of the lawn.
  async grass() {
    const status = await this.#visit.ask('status');
    const gap = (a, b) => Math.hypot((a[0] - b[0]) * this.#picture.width, (a[1] - b[1]) * this.#picture.height);
    const [across, down] = status.pup_at;
    const things = Object.entries(REACH).map(([thing, reach]) => [status[`${thing}_at`], reach]);
    things.push([[across, down + 100 / this.#picture.height], REACH.pup]);
    // The keys in the lower corners.
    things.push([[0, 1], 130], [[1, 1], 130]);
    const spots = [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8].flatMap((x) => [0.4, 0.5, 0.65, 0.8, 0.95].map((y) => [x, y]));
    const crowding = (spot) => Math.max(0, ...things.map(([at, reach]) => reach - gap(spot, at)));
    return this.within(spots.sort((a, b) => crowding(a) - crowding(b) || gap(a, status.pup_at) - gap(b, status.pup_at))[0]);
  }

  async tap(place) {
    await this.#visit.touch(0, place);
    await this.#visit.ticks(3);
    await this.#visit.lift(0);
    await this.#visit.ticks(1);
  }

  // Puts a finger down, and moves it through offsets from there, with so many ticks at each. It stays down.
  async drag([x, y], offsets, ticks) {
    for (const [right, down] of [[0, 0], ...offsets]) {
      await this.#visit.touch(0, [x + right, y + down]);
      await this.#visit.ticks(ticks);
    }
  }

  // Moves a finger by `step` in each of five sixtieths of a second, and lifts it on the move.
  async flick([x, y], [right, down]) {
    const start = Date.now();
    for (let count = 0; count <= 5; count++) {
      await this.#visit.touch(0, [x + count * right, y + count * down], start + (count * 1000) / 60);
      await this.#visit.ticks(1);
    }
    await this.#visit.lift(0, start + 90);
    await this.#visit.ticks(1);
  }

  // Waits for each of these behaviours in turn.
  async expect(...behaviours) {
    for (const behaviour of behaviours) {
      const seen = await this.#visit.page.evaluate(tickUntil, [behaviour, MOST_TICKS]);
      assert(seen.includes(behaviour), `the pup came to ${seen.join(', ')}, but not to ${behaviour}`);
    }
  }
}
