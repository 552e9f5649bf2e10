// The page's URL parameters. Each is one of a few words or a bounded number, and none is ever markup.

// Ten minutes, which the autopilot flies before the page answers.
const MOST_TICKS = 36_000;

// Gives the options, with `complaints` about those that were ignored.
export function readOptions(search, devices) {
  const parameters = new URLSearchParams(search);
  const complaints = [];
  const read = (name, expected, parse) => {
    const text = parameters.get(name)?.trim();
    const value = text === undefined ? undefined : parse(text.toLowerCase());
    if (text !== undefined && value === undefined) complaints.push(`Ignored ${name}=${text.slice(0, 40)}: expected ${expected}.`);
    return value;
  };
  const word = (name, words) => read(name, words.join(', '), (text) => words.find((known) => known === text));
  const flag = (name) => read(name, '0 or 1', (text) => [true, true, false][['', '1', '0'].indexOf(text)]);
  return {
    device: word('device', devices) ?? devices[0],
    api: word('api', ['webgpu', 'webgl', 'webgl1']),
    stats: flag('stats') ?? false,
    auto: flag('auto') ?? false,
    tick: read('tick', `0 to ${MOST_TICKS}`, (text) => (/^\d+$/.test(text) && +text <= MOST_TICKS ? +text : undefined)),
    complaints,
  };
}
