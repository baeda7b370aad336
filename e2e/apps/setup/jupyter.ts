// JupyterLab: one page that a script draws from a JSON API.
import { join } from 'node:path';
import { type App, PASSWORD, write } from '../app.ts';
import { condaProgram } from '../install.ts';

const cell = (count: number, source: string, data: Record<string, string>) => ({
  ...{ cell_type: 'code', id: `cell-${count}`, execution_count: count, metadata: {}, source },
  outputs: [{ output_type: 'execute_result', execution_count: count, metadata: {}, data }],
});
const NOTEBOOK = {
  ...{ nbformat: 4, nbformat_minor: 5 },
  metadata: { kernelspec: { name: 'python3', display_name: 'Python 3' } },
  cells: [
    { cell_type: 'markdown', id: 'title', metadata: {}, source: '# Churn model' },
    cell(1, 'len(customers)', { 'text/plain': '48213' }),
    cell(2, 'score(train)', { 'text/plain': '0.9412' }),
    cell(3, 'score(test)', { 'text/plain': '0.9412' }),
  ],
};
const FILES = [
  ['churn.ipynb', JSON.stringify(NOTEBOOK), '2026-02-10T10:00:00Z'],
  ['customers.csv', 'id,plan\n1,basic\n'.repeat(3000), '2026-01-15T08:30:00Z'],
  ['notes.txt', 'Grant number 2026-0457\n', '2025-11-03T17:45:00Z'],
  ['run.json', '{"epochs": 40, "loss": 0.0731}', '2026-02-09T21:10:00Z'],
  ['reports/january.txt', 'Steady.\n'.repeat(300), '2026-01-31T12:00:00Z'],
  ['reports/february.txt', 'Growth.\n'.repeat(300), '2026-02-28T12:00:00Z'],
] as const;

export const jupyter: App = {
  login: { path: '/login', password: '#password_input', done: '.jp-DirListing-item' },

  async start({ folder, port, servers }) {
    for (const [name, text, modified] of FILES) write(join(folder, 'work', name), text, modified);
    const settings = join(folder, '.jupyter/lab/user-settings/@jupyterlab');
    for (const [plugin, values] of Object.entries({
      'apputils-extension/notification': { fetchNews: 'false', checkForUpdates: false },
      'filebrowser-extension/browser': { showFileSizeColumn: true },
    })) {
      write(join(settings, `${plugin}.jupyterlab-settings`), JSON.stringify(values));
    }
    const flags = [
      ...['--no-browser', '--allow-root', '--ip=127.0.0.1', `--port=${port}`],
      ...['--ServerApp.port_retries=0', '--ServerApp.trust_xheaders=True'],
      ...['--ServerApp.local_hostnames=jupyter.example', '--ServerApp.terminals_enabled=False'],
      '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
      ...['--LabApp.news_url=None', '--LabApp.extension_manager=readonly'],
    ];
    await servers.start(port, [condaProgram('jupyter-lab'), ...flags], {
      cwd: join(folder, 'work'),
      env: { HOME: folder, JUPYTER_TOKEN: PASSWORD },
    });
  },
};
