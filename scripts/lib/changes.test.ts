import { execFileSync } from 'node:child_process';
import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changedFiles, crateOf } from './changes.ts';
import { root } from './run.ts';

test('a change is its edited, moved and new files, and no ignored one', () => {
  const folder = mkdtempSync(join(tmpdir(), 'jurat-changes-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder }).toString().trim();
  for (const name of ['.gitignore', 'edited', 'moved', 'same']) {
    writeFileSync(join(folder, name), 'ignored');
  }
  git('init', '-q');
  git('add', '.');
  const before = git('write-tree');
  expect(changedFiles(folder, before)).toEqual([]);

  for (const name of ['edited', 'ignored']) writeFileSync(join(folder, name), 'new');
  renameSync(join(folder, 'moved'), join(folder, 'with space'));
  expect(changedFiles(folder, before)).toEqual(['edited', 'moved', 'with space']);
  expect(() => changedFiles(folder, 'nowhere')).toThrow('"nowhere"');
});

test.each([
  ['core-rs/attestation/src/gone/for/good.rs', 'jurat-attestation'],
  ['core-rs/bindings/wasm/Cargo.toml', 'jurat-wasm'],
  ['core-rs/bindings/node/src/index.ts', undefined],
  ['Cargo.toml', undefined],
])('%s belongs to %s', (file, crate) => {
  expect(crateOf(root, file)).toBe(crate);
});
