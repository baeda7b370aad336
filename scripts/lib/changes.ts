// What a change touches, for `npm run check`.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { output, SetupError } from './run.ts';

/** The files of a checkout that differ from a revision, new and deleted ones included. */
export function changedFiles(checkout: string, revision: string): string[] {
  const git = (...args: string[]) => output('git', ['-C', checkout, ...args]);
  const changed = git('diff', '-z', '--name-only', '--no-renames', revision, '--');
  if (changed === undefined) throw new SetupError(`git cannot compare with "${revision}".`);
  const added = git('ls-files', '-z', '--others', '--exclude-standard');
  return `${changed}\0${added}`.split('\0').filter(Boolean);
}

/** The name of the crate whose folder holds a file, if any does. */
export function crateOf(checkout: string, file: string): string | undefined {
  const folder = dirname(file);
  if (folder === '.') return undefined;
  const manifest = join(checkout, folder, 'Cargo.toml');
  if (!existsSync(manifest)) return crateOf(checkout, folder);
  return /^name = "(.*)"/m.exec(readFileSync(manifest, 'utf8'))?.[1];
}
