// Gitea, a forge: pages from Go templates, with web components and some Vue.
import { join } from 'node:path';
import { command } from '../../support/servers.ts';
import { type App, apiClient, PASSWORD, USER, write } from '../app.ts';
import { condaProgram } from '../install.ts';

const FILES = [
  [
    'README.md',
    'Describe the ledger',
    '2026-03-02T09:15:00Z',
    '# Ledger\n\n| Quarter | Income | Costs |\n|---|---|---|\n| Q1 | 18,400.00 | 7,250.50 |\n| Q2 | 21,975.25 | 7,250.50 |\n',
  ],
  [
    'rents.csv',
    'Add the rents',
    '2026-04-11T14:30:00Z',
    'month,payee,amount\nJanuary,Harbour Lettings,950.00\nFebruary,Harbour Lettings,950.00\nMarch,Harbour Lettings,975.00\n',
  ],
  [
    'ledger.py',
    'Round half to even',
    '2026-05-20T08:05:00Z',
    'RATE = 0.19\n\ndef tax(net):\n    return round(net * RATE, 2)\n',
  ],
] as const;
const ISSUES = [
  'Totals are off by one cent',
  'Import bank statements',
  'Export to PDF',
  'Dates & time zones',
];

export const gitea: App = {
  login: { path: '/user/login', user: '#user_name', password: '#password', done: '.dashboard' },

  async start({ folder, origin, port, servers }) {
    const config = join(folder, 'app.ini');
    write(
      config,
      `WORK_PATH = ${folder}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = ${process.getuid?.() === 0}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${origin}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
`,
    );
    const program = [condaProgram('gitea'), '--config', config];
    const options = { env: { HOME: folder }, cwd: folder };
    await command([...program, 'migrate'], options);
    const account = ['--username', USER, '--password', PASSWORD, '--email', 'zoe@mail.example'];
    await command([...program, 'admin', 'user', 'create', ...account, '--admin'], options);
    await servers.start(port, [...program, 'web'], options);

    const api = apiClient(`http://127.0.0.1:${port}/api/v1`, {
      Authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`,
    });
    await api('PATCH', '/user/settings', { full_name: 'Zoë Müller', location: 'Leipzig' });
    for (const name of ['ledger', 'recipes', 'thesis']) {
      const description = `The ${name} of a sample user`;
      await api('POST', '/user/repos', { name, description, private: name !== 'recipes' });
    }
    const repo = `/repos/${USER}/ledger`;
    for (const [name, message, date, text] of FILES) {
      const dates = { author: date, committer: date };
      await api('POST', `${repo}/contents/${name}`, { message, dates, content: btoa(text) });
    }
    const milestone = { title: 'Tax return', due_on: '2031-05-31T12:00:00Z' };
    const { id } = await api<{ id: number }>('POST', `${repo}/milestones`, milestone);
    for (const title of ISSUES) {
      await api('POST', `${repo}/issues`, { title, body: 'Seen in March.', milestone: id });
    }
    for (const [issue, body] of [
      [1, 'The invoice says €1,204.50.'],
      [1, 'Paid in full.'],
      [2, 'Which bank?'],
      [2, 'Any that exports CSV.'],
    ]) {
      await api('POST', `${repo}/issues/${issue}/comments`, { body });
    }
    await api('POST', `${repo}/issues/1/times`, { time: 9000 });
    await api('PATCH', `${repo}/issues/3`, { state: 'closed' });
    await api('POST', `${repo}/releases`, { tag_name: 'v1.4.0', name: 'Spring release' });
    for (const name of ['ledger', 'thesis']) await api('PUT', `/user/starred/${USER}/${name}`);
  },
};
