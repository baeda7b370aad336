// Roundcube, a webmail: pages from PHP, frames, and lists that arrive as script inside JSON.
import { chmodSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { freePort } from '../../support/front.ts';
import { command, type Servers } from '../../support/servers.ts';
import { type App, PASSWORD, write } from '../app.ts';
import { debianPath } from '../install.ts';
import { php } from './php.ts';

const TEXT = 'Content-Type: text/plain; charset=utf-8\n\n';
const PAYSLIP = `Content-Type: multipart/mixed; boundary=part

--part
Content-Type: text/html; charset=utf-8

<h2>Payslip for February</h2><table><tr><th>Gross pay</th><td>€6,000.00</td></tr>
<tr><th>Tax</th><td>€1,787.45</td></tr><tr><th>Net pay</th><td><b>€4,212.55</b></td></tr></table>
--part
Content-Type: text/csv
Content-Disposition: attachment; filename="payslip-2026-02.csv"

${'gross,6000.00\n'.repeat(200)}
--part--
`;
const MAILS = [
  [
    'Harbour Lettings <rent@lettings.example>',
    'Rent received',
    '05 Jan 2026 09:12',
    `${TEXT}We received your rent of €950.00 for January.\n`,
  ],
  [
    'Harbour Lettings <rent@lettings.example>',
    'Rent received',
    '04 Feb 2026 09:40',
    `${TEXT}We received your rent of €950.00 for February.\n`,
  ],
  ['Sample Payroll <pay@payroll.example>', 'Your payslip', '27 Feb 2026 16:05', PAYSLIP],
  [
    'Sample Air <trips@air.example>',
    'Booking QX7R2M confirmed',
    '12 Mar 2026 20:31',
    `${TEXT}Booking code: QX7R2M\nTotal paid: €389.20\n`,
  ],
];

/** Starts Dovecot, without root, with the mails in the inbox. Returns its port. */
async function startMailbox(folder: string, servers: Servers): Promise<number> {
  const [home, port] = [join(folder, 'dovecot'), await freePort()];
  for (const [at, [from, subject, date, rest]] of MAILS.entries()) {
    const head = `From: ${from}\nTo: zoe@mail.example\nSubject: ${subject}\nDate: ${date}:00 +0000\n`;
    const file = join(home, `mail/cur/${1_700_000_000 + at}.sample:2,${at < 2 ? 'S' : ''}`);
    write(file, `${head}MIME-Version: 1.0\n${rest}`);
  }
  // Another user may not be able to read the cache.
  const lib = join(home, 'lib');
  await command(['cp', '-RL', debianPath('/usr/lib/dovecot'), lib]);
  await command(['cp', debianPath('/usr/sbin/dovecot'), debianPath('/usr/bin/doveconf'), lib]);
  // No setting moves this folder, so the copy is relocated as conda relocates its packages.
  const [library, modules] = [join(lib, 'libdovecot.so.0'), '/usr/lib/dovecot/modules\0'];
  const moved = '../lib/modules'.padEnd(modules.length, '\0');
  writeFileSync(library, readFileSync(library, 'latin1').replace(modules, moved), 'latin1');
  const user = userInfo().uid === 0 ? 'nobody' : userInfo().username;
  const group = (await command(['id', '-gn', user])).trim();
  const config = join(home, 'dovecot.conf');
  write(
    config,
    `base_dir = ${home}/run
state_dir = ${home}/run
libexec_dir = ${lib}
login_plugin_dir = ${lib}/modules/login
mail_plugin_dir = ${lib}/modules
log_path = ${home}/log
import_environment = LD_LIBRARY_PATH
default_internal_user = ${user}
default_internal_group = ${group}
default_login_user = ${user}
protocols = imap
listen = 127.0.0.1
ssl = no
mail_location = maildir:${home}/mail
passdb {\n driver = static\n args = password=${PASSWORD}\n}
userdb {\n driver = static\n args = uid=${user} gid=${group} home=${home}\n}
service anvil {\n chroot =\n}
service imap-login {\n chroot =\n inet_listener imap {\n port = ${port}\n }\n}
`,
  );
  chmodSync(folder, 0o711);
  await command(['chown', '-R', user, home]);
  const asUser =
    user === 'nobody' ? ['setpriv', '--reuid', user, '--regid', group, '--clear-groups'] : [];
  const read = [join(lib, 'doveconf'), '-c', config, '-f', 'service=master', '-e'];
  await servers.start(port, [...asUser, ...read, join(lib, 'dovecot'), '-F', '-c', config], {
    env: { LD_LIBRARY_PATH: `${lib}:${lib}/modules/old-stats` },
    cwd: home,
  });
  return port;
}

const CONTACTS = [
  ['Harbour Lettings', 'rent@lettings.example', '+49 341 555 0100'],
  ['Sample Payroll', 'pay@payroll.example', '+49 341 555 0177'],
];

/** PHP that makes the account, with its identity and its address book. */
const seed = (home: string) => `<?php define('INSTALL_PATH', '${home}/');
require INSTALL_PATH . 'program/include/clisetup.php';
$user = rcube_user::create('zoe', '127.0.0.1');
$user->update_identity(1, ['name' => 'Zoë Müller', 'email' => 'zoe@mail.example', 'organization' => 'Harbour Cooperative']);
$book = new rcube_contacts(rcmail::get_instance()->get_dbh(), $user->ID);
foreach (json_decode('${JSON.stringify(CONTACTS)}') as [$name, $email, $phone]) {
  $book->insert(['name' => $name, 'email:work' => [$email], 'phone:work' => [$phone]]);
}`;

export const roundcube: App = {
  login: { path: '/', user: '#rcmloginuser', password: '#rcmloginpwd', done: '#messagelist' },

  async start({ folder, port, servers }) {
    const home = debianPath('/var/lib/roundcube');
    cpSync(debianPath('/etc/roundcube'), folder, { recursive: true });
    write(
      join(folder, 'config.inc.php'),
      `<?php $config = [
  'db_dsnw' => 'sqlite:///${folder}/roundcube.db', 'imap_host' => '127.0.0.1:${await startMailbox(folder, servers)}',
  'smtp_host' => '', 'log_dir' => '${folder}', 'temp_dir' => '${folder}', 'use_https' => true,
  'enable_spellcheck' => false, 'session_lifetime' => 600, 'timezone' => 'UTC', 'plugins' => [],
];`,
    );
    const env = { ROUNDCUBE_CONFIG_DIR: folder };
    await command(php(folder), { env, input: seed(home) });
    const program = php(folder, `define('INSTALL_PATH', '${home}/');`);
    await servers.start(port, [...program, '-S', `127.0.0.1:${port}`, '-t', home], {
      env: { ...env, PHP_CLI_SERVER_WORKERS: '3' },
    });
  },
};
