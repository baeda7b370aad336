// Debian's PHP, run from where it was unpacked.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { write } from '../app.ts';
import { debianPath } from '../install.ts';

const EXTENSIONS =
  'ctype iconv fileinfo intl mbstring pdo pdo_sqlite sqlite3 tokenizer xml dom xmlreader xmlwriter';

/** The start of a command that runs PHP, with settings of its own in `folder`. */
export function php(folder: string, prelude = ''): string[] {
  const [version] = readdirSync(debianPath('/usr/lib/php')).filter((it) => /^\d\.\d+$/.test(it));
  const [api] = readdirSync(debianPath('/usr/lib/php')).filter((it) => /^\d{8}$/.test(it));
  const library = (name: string) => debianPath(`/usr/lib/php/${api}/${name}.so`);
  write(join(folder, 'prelude.php'), `<?php $_SERVER['HTTPS'] = 'on'; ${prelude}`);
  const settings = [
    ...EXTENSIONS.split(' ').map((name) => `extension=${library(name)}`),
    `zend_extension=${library('opcache')}`,
    `include_path=.:${debianPath('/usr/share/php')}:/usr/share/php`,
    `auto_prepend_file=${join(folder, 'prelude.php')}`,
    ...['display_errors=0', 'log_errors=1', 'memory_limit=512M', 'date.timezone=UTC'],
  ];
  const flags = settings.flatMap((setting) => ['-d', setting]);
  return [debianPath(`/usr/bin/php${version}`), '-n', ...flags];
}
