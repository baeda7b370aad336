// The zips for the stores. A reviewer builds the extension from its sources and compares the
// result, so a zip depends on nothing but its files' names and bytes.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ignore from 'ignore';
import JSZip from 'jszip';
import { globSync } from 'tinyglobby';
import { output, root, SetupError } from './run.ts';
import { wasmToolchain } from './toolchain.ts';

/** The earliest time that a zip can hold. */
const DATE = new Date('1980-01-01T00:00:00Z');
const INSTRUCTIONS = 'BUILD.txt';

type Files = Map<string, Uint8Array | string>;

/** Packs files in the order of their names, with one fixed time. */
export function zip(files: Files): Promise<Uint8Array> {
  const archive = new JSZip();
  for (const name of [...files.keys()].sort()) {
    archive.file(name, files.get(name) ?? '', { date: DATE, createFolders: false });
  }
  const compressionOptions = { level: 9 };
  return archive.generateAsync({ type: 'uint8array', compression: 'DEFLATE', compressionOptions });
}

const read = (folder: string, names: string[]): Files =>
  new Map(names.map((name) => [name, readFileSync(join(folder, name))]));

function zipName(kind: string): string {
  const { version } = JSON.parse(readFileSync(join(root, 'extension/package.json'), 'utf8'));
  return `extension/.output/jurat-${version}-${kind}.zip`;
}

/** Packs a browser's unpacked extension, and returns the zip's path. */
export async function zipExtension(browser: string, folder: string): Promise<string> {
  const files = read(folder, globSync('**', { cwd: folder }));
  const path = join(root, zipName(browser));
  writeFileSync(path, await zip(files));
  return path;
}

/** The project's files. In a checkout they are the tracked ones, since a key may lie beside them. */
export function sourceNames(folder: string): string[] {
  if (existsSync(join(folder, '.git'))) {
    const tracked = output('git', ['-C', folder, 'ls-files', '-z']);
    if (!tracked) throw new SetupError('Cannot list the sources: git ls-files failed.');
    return tracked.split('\0').filter((name) => name && existsSync(join(folder, name)));
  }
  const built = ['**/node_modules', '**/target'];
  const names = globSync('**', { cwd: folder, dot: true, ignore: built });
  return ignore()
    .add(readFileSync(join(folder, '.gitignore'), 'utf8'))
    .filter(names);
}

/** Packs the sources, with the versions of the tools that the extension was built with. */
export async function zipSources(): Promise<void> {
  const rust = output('rustc', ['--version', '--verbose'], await wasmToolchain());
  const files = read(root, sourceNames(root)).set(
    INSTRUCTIONS,
    `To build ${zipName('firefox')}, run in this folder:

    npm run build -- firefox

docs/stores.md has the details. The same bytes need the same Rust, on the same kind of machine:

${rust}
node: ${process.version}
`,
  );
  writeFileSync(join(root, zipName('sources')), await zip(files));
}
