// Syncthing's dashboard: AngularJS over a JSON API, with a token in a header, and dialogs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { command } from '../../support/servers.ts';
import { type App, apiClient, PASSWORD, USER, write } from '../app.ts';
import { condaProgram } from '../install.ts';

/** Each folder's id, label, number of files, bytes in each, and seconds between scans. */
const FOLDERS = [
  ['tax-7k2pq', 'Taxes', 12, 20_000, 3600],
  ['pho-9x4mm', 'Photos', 137, 30_000, 3600],
  ['con-3b8zt', 'Contracts', 12, 700, 600],
] as const;
/** With these it listens only for its dashboard, and calls nobody. */
const OPTIONS = `<options>
<listenAddress></listenAddress><globalAnnounceEnabled>false</globalAnnounceEnabled>
<localAnnounceEnabled>false</localAnnounceEnabled><relaysEnabled>false</relaysEnabled>
<natEnabled>false</natEnabled><stunKeepaliveStartS>0</stunKeepaliveStartS><urAccepted>-1</urAccepted>
<autoUpgradeIntervalH>0</autoUpgradeIntervalH><crashReportingEnabled>false</crashReportingEnabled>
<startBrowser>false</startBrowser><maxSendKbps>2500</maxSendKbps><maxRecvKbps>2500</maxRecvKbps>
</options>`;
const KEY = 'sample-api-key';

export const syncthing: App = {
  login: { path: '/', user: '#user', password: '#password', done: '#folders .panel' },

  async start({ folder, port, servers }) {
    const [program, home] = [condaProgram('syncthing'), `--home=${folder}`];
    const env = { HOME: folder, STNOUPGRADE: '1', STGUIAPIKEY: KEY };
    const account = [`--gui-user=${USER}`, `--gui-password=${PASSWORD}`];
    await command([program, 'generate', home, '--no-port-probing', ...account], { env });
    const file = join(folder, 'config.xml');
    const config = readFileSync(file, 'utf8')
      .replace(/<options>.*<\/options>/s, OPTIONS)
      .replace(/(<device [^>]*name=")[^"]*/, '$1Office desktop')
      .replace('</gui>', '<insecureSkipHostcheck>true</insecureSkipHostcheck></gui>');
    write(file, config);
    const address = `--gui-address=127.0.0.1:${port}`;
    await servers.start(port, [program, 'serve', home, address, '--no-restart'], { env });

    const api = apiClient(`http://127.0.0.1:${port}/rest`, { 'X-API-Key': KEY });
    // Paused, so that neither is ever dialled.
    for (const [name, deviceID, maxSendKbps] of [
      ['Laptop', 'MFZWI3D-BONSGYC-YLTMRWG-C43ENR5-QXGZDMM-FZWI3DP-BONSGYY-LTMRWAD', 0],
      ['Backup server', 'P56IOI7-MZJNU2Y-IQGDREY-DM2MGTI-MGL3BXN-PQ6W5BM-TBBZ4TJ-XZWICQ2', 800],
    ]) {
      await api('POST', '/config/devices', { name, deviceID, maxSendKbps, paused: true });
    }
    for (const [id, label, files, size, rescanIntervalS] of FOLDERS) {
      for (let at = 0; at < files; at++) write(join(folder, label, `${at}.txt`), 'x'.repeat(size));
      await api('POST', '/config/folders', { id, label, path: `~/${label}`, rescanIntervalS });
    }
  },
};
