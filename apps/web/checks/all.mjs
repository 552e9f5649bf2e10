import { after, describe } from 'node:test';
import holding from './holding.mjs';
import input from './input.mjs';
import menus from './menus.mjs';
import offline from './offline.mjs';
import page from './page.mjs';
import pictures from './pictures.mjs';
import playing from './playing.mjs';
import { close } from './site.mjs';
import tabs from './tabs.mjs';
import trouble from './trouble.mjs';

describe('the site', () => {
  after(close);
  [pictures, playing, input, holding, menus, page, tabs, trouble, offline].forEach((declare) => declare());
});
