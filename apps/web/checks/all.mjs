import { after, describe } from 'node:test';
import page from './page.mjs';
import pictures from './pictures.mjs';
import playing from './playing.mjs';
import { close } from './site.mjs';
import trouble from './trouble.mjs';

describe('the site', () => {
  after(close);
  [pictures, playing, page, trouble].forEach((declare) => declare());
});
