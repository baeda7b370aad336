// Starts the applications, each under a name of its own behind one TLS port.
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort, startFront } from '../support/front.ts';
import { Servers } from '../support/servers.ts';
import { gitea } from './setup/gitea.ts';
import { jupyter } from './setup/jupyter.ts';
import { mediawiki } from './setup/mediawiki.ts';
import { roundcube } from './setup/roundcube.ts';
import { syncthing } from './setup/syncthing.ts';

export const APPS = { gitea, mediawiki, roundcube, jupyter, syncthing };
export type AppName = keyof typeof APPS;

export const hostOf = (name: AppName) => `${name}.example`;

/** The applications run until this process exits. */
export async function startApps(names: AppName[]) {
  const [front, servers] = [await startFront(names.map(hostOf)), new Servers()];
  const data = mkdtempSync(join(tmpdir(), 'jurat-apps-'));
  // The mailbox may be read as another user.
  chmodSync(data, 0o711);
  process.on('exit', () => {
    servers.stop();
    rmSync(data, { recursive: true, force: true, maxRetries: 3 });
  });
  for (const name of names) {
    const [folder, port] = [join(data, name), await freePort()];
    mkdirSync(folder, { mode: 0o700 });
    await APPS[name].start({ folder, port, servers, origin: front.origin(hostOf(name)) });
    front.route(hostOf(name), port);
  }
  return front;
}
