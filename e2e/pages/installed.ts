// Finds real pages in the documentation that is installed. Every package counts alike, however large.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { output } from '../../scripts/lib/run.ts';
import type { Page } from './browser.ts';
import type { Random } from './random.ts';

const SYSTEM_DOCS = '/usr/share/doc';
/** Smaller pages are mostly redirects, and larger ones would take most of the time. */
const [MIN_BYTES, MAX_BYTES] = [2000, 400_000];
/** A folder with fewer is no manual. */
const MIN_PAGES = 10;

/** The system's packages, and Rust's book and library, which two different generators write. */
export function documentationFolders(): string[] {
  const system = existsSync(SYSTEM_DOCS) ? readdirSync(SYSTEM_DOCS) : [];
  const rust = join(output('rustc', ['--print', 'sysroot']) ?? '', 'share/doc/rust/html');
  const all = [...system.map((it) => join(SYSTEM_DOCS, it)), join(rust, 'book'), join(rust, 'std')];
  return [...new Set(all.filter(existsSync).map((folder) => realpathSync(folder)))].sort();
}

/** Takes `count` pages, from each folder in turn. */
export function installedPages(folders: string[], count: number, random: Random): Page[] {
  const manuals = folders
    .map((source) => ({ source, files: random.shuffled(pagesBelow(source)) }))
    .filter(({ files }) => files.length >= MIN_PAGES);
  const turns = Array.from({ length: count }, (_, turn) =>
    manuals.flatMap(({ source, files }) =>
      files.slice(turn, turn + 1).map((name) => ({ source, name })),
    ),
  );
  const chosen = turns.flat().slice(0, count);
  return chosen.map(({ source, name }) => {
    const body = readFileSync(name);
    const hasMeta = /<meta[^>]+charset/i.test(body.toString('latin1', 0, 1024));
    return { source, name, body, contentType: hasMeta ? 'text/html' : 'text/html; charset=utf-8' };
  });
}

/** It follows no link, so that no page belongs to two packages. */
function pagesBelow(folder: string): string[] {
  if (!statSync(folder).isDirectory()) return [];
  const found = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return pagesBelow(path);
    const size = entry.isFile() && path.endsWith('.html') ? statSync(path).size : 0;
    return size >= MIN_BYTES && size <= MAX_BYTES ? [path] : [];
  });
  return found.sort();
}
