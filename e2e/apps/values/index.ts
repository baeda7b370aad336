// The 100 values. Figures are comparable only while none is dropped, swapped or added.
import { gitea } from './gitea.ts';
import { jupyter } from './jupyter.ts';
import { mediawiki } from './mediawiki.ts';
import { roundcube } from './roundcube.ts';
import { syncthing } from './syncthing.ts';

export const VIEWS = { gitea, mediawiki, roundcube, jupyter, syncthing };
