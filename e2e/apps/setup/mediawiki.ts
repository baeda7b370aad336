// MediaWiki: pages from PHP, which scripts then rearrange.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { command } from '../../support/servers.ts';
import { type App, PASSWORD, USER } from '../app.ts';
import { debianPath } from '../install.ts';
import { php } from './php.ts';

const INTRO = `{| class="infobox" style="float:right"
! Founded
| 14 March 1998
|-
! Members
| 1,284
|-
! Treasurer
| [[User:Zoe|Zoë Müller]]
|}
The '''Harbour Housing Cooperative''' owns 312 flats. Its reserve stood at '''€2,480,300''' at the end of 2025.
`;
const RENTS = `== Rents ==
{| class="wikitable sortable"
! Flat !! Tenant !! Rent !! Since
|-
| 1A || Müller || €950.00 || 2019-06-01
|-
| 1B || O'Neill & Sons || €950.00 || 2021-02-15
|-
| 2A || 山田 || €1,120.50 || 2023-11-01
|}
`;
const TERMS = `== Terms ==
; Deposit
: €2,850.00
; Notice
: 3 months
== Results ==
* 2024: −€12,400
* 2025: €48,150
`;
const EDITS = [
  ['Cooperative', 'Start the article', INTRO],
  ['Cooperative', 'Add the rents', INTRO + RENTS],
  ['Cooperative', 'Add terms and results', INTRO + RENTS + TERMS],
  ['Minutes', 'Minutes of the meeting', 'The [[Cooperative]] met, and approved the budget.'],
] as const;

export const mediawiki: App = {
  login: {
    path: '/index.php?title=Special:UserLogin',
    user: '#wpName1',
    password: '#wpPassword1',
    done: '#pt-logout',
  },

  async start({ folder, origin, port, servers }) {
    const [home, program] = [debianPath('/usr/share/mediawiki'), php(folder)];
    const settings = join(folder, 'LocalSettings.php');
    const env = { MW_INSTALL_PATH: home, MW_CONFIG_FILE: settings };
    const maintain = (script: string, args: string[], input?: string) =>
      command([...program, join(home, 'maintenance', script), ...args], { env, input });
    await maintain('install.php', [
      ...['--dbtype', 'sqlite', '--dbpath', folder, '--confpath', folder, '--skins', 'Vector'],
      ...['--server', origin, '--scriptpath', '', '--pass', PASSWORD, 'Harbour Wiki', USER],
    ]);
    appendFileSync(
      settings,
      `$wgPingback = false;
$wgGroupPermissions['*']['read'] = false;
$wgCacheDirectory = '${folder}/cache';
$wgDBerrorLog = false;
$wgDebugLogGroups = [];
$wgJobRunRate = 0;
`,
    );
    for (const [title, summary, text] of EDITS) {
      await maintain('edit.php', ['--user', USER, '--summary', summary, title], text);
    }
    await maintain('runJobs.php', []);
    await maintain('initSiteStats.php', ['--update', '--active']);
    await servers.start(port, [...program, '-S', `127.0.0.1:${port}`, '-t', home], {
      env: { ...env, PHP_CLI_SERVER_WORKERS: '3' },
    });
  },
};
