// The page's URL parameters. Each is one of a few words or a bounded number, and none is ever markup.

// Ten minutes, which the autopilot flies before the page answers.
const MOST_TICKS = 36_000;

const plain = (text) => text.toLowerCase().replaceAll(' ', '');

// Gives the options, with `complaints` about those that were ignored. `devices` has the site's, by name.
export function readOptions(search, devices) {
  const parameters = new URLSearchParams(search);
  const complaints = [];
  const read = (name, expected, parse) => {
    const text = parameters.get(name)?.trim();
    const value = text === undefined ? undefined : parse(text.toLowerCase());
    if (text !== undefined && value === undefined) complaints.push(`Ignored ${name}=${text.slice(0, 40)}: expected ${expected}.`);
    return value;
  };
  // `titles` has what the page itself calls each word, and that is taken too.
  const word = (name, titles) => {
    const words = Object.keys(titles);
    const find = (text) => words.find((known) => [known, plain(titles[known])].includes(plain(text)));
    return read(name, words.join(', '), find);
  };
  const deviceTitles = Object.fromEntries(Object.entries(devices).map(([name, { title }]) => [name, title]));
  const flag = (name) => read(name, '0 or 1', (text) => [true, true, false][['', '1', '0'].indexOf(text)]);
  return {
    device: word('device', deviceTitles) ?? Object.keys(devices)[0],
    api: word('api', { webgpu: 'WebGPU', webgl: 'WebGL 2', webgl1: 'WebGL 1' }),
    stats: flag('stats') ?? false,
    auto: flag('auto') ?? false,
    tick: read('tick', `0 to ${MOST_TICKS}`, (text) => (/^\d+$/.test(text) && +text <= MOST_TICKS ? +text : undefined)),
    complaints,
  };
}
