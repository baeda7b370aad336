// Puts the applications in the user's cache. Debian's packages are only unpacked there, so that this
// needs no root and no system service is ever set up.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { run, SetupError, which } from '../../scripts/lib/run.ts';
import { cache } from '../../scripts/lib/toolchain.ts';

const FROM_CONDA = ['gitea=1.25', 'jupyterlab=4.6', 'syncthing=2.0'];
const FROM_DEBIAN = ['mediawiki', 'roundcube-core', 'roundcube-sqlite3', 'dovecot-imapd'];
const PHP = ['php-cli', 'php-sqlite3', 'php-mbstring', 'php-xml', 'php-intl'];

const [conda, debian] = [join(cache, 'apps/conda'), join(cache, 'apps/debian')];

/** A program from conda-forge. */
export const condaProgram = (name: string) => join(conda, 'bin', name);

/** Where a path of Debian's is: unpacked, or else on the system, which already had its package. */
export const debianPath = (path: string) =>
  existsSync(join(debian, path)) ? join(debian, path) : path;

async function installFromConda(): Promise<void> {
  const program = which('micromamba', 'mamba', 'conda');
  if (!program) throw new SetupError('The applications need micromamba or conda on PATH.');
  await run(program, ['create', '-qy', '-p', conda, '-c', 'conda-forge', ...FROM_CONDA]);
}

/** Points each link below a folder at the unpacked copy of its target, or at the system's. */
function mendLinks(folder: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) mendLinks(path);
    if (!entry.isSymbolicLink()) continue;
    const target = resolve('/', relative(debian, dirname(path)), readlinkSync(path));
    const isOnlyOnSystem = existsSync(target) && !existsSync(join(debian, target));
    rmSync(path);
    symlinkSync(isOnlyOnSystem ? target : join(debian, target), path);
  }
}

async function unpackFromDebian(): Promise<void> {
  if (!which('apt-get')) throw new SetupError('MediaWiki and Roundcube need Debian’s apt-get.');
  const simulate = ['install', '--simulate', '--no-install-recommends', ...PHP, ...FROM_DEBIAN];
  const plan = execFileSync('apt-get', simulate, { encoding: 'utf8' });
  const missing = [...plan.matchAll(/^Inst (\S+)/gm)].map(([, name]) => String(name));
  const downloads = join(debian, 'downloads');
  mkdirSync(downloads, { recursive: true });
  const names = new Set([...missing, ...FROM_DEBIAN]);
  await run('apt-get', ['download', '-qq', ...names], { cwd: downloads });
  for (const file of readdirSync(downloads)) {
    await run('dpkg-deb', ['--extract', join(downloads, file), debian]);
  }
  rmSync(downloads, { recursive: true });
  mendLinks(debian);
}

/** Installs whatever an earlier run has not. */
export async function install(): Promise<void> {
  const parts = { [conda]: installFromConda, [debian]: unpackFromDebian };
  for (const [folder, installPart] of Object.entries(parts)) {
    const finished = join(folder, '.finished');
    if (existsSync(finished)) continue;
    rmSync(folder, { recursive: true, force: true });
    await installPart();
    writeFileSync(finished, '');
  }
}
