import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sourceNames, zip } from './archives.ts';

test('a zip does not depend on the time or on the order of its files', async () => {
  const files = Object.entries({ 'b/c.js': 'c', 'a.js': 'a' });
  const first = await zip(new Map(files));
  vi.setSystemTime('2040-05-05');
  onTestFinished(() => void vi.useRealTimers());
  expect(await zip(new Map(files.reverse()))).toEqual(first);
});

test('the sources leave out what is built, and in a checkout what is not tracked', () => {
  const folder = mkdtempSync(join(tmpdir(), 'jurat-sources-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, '.output'));
  for (const name of ['.gitignore', 'main.ts', '.output/main.js']) {
    writeFileSync(join(folder, name), '/.output/');
  }
  expect(sourceNames(folder).sort()).toEqual(['.gitignore', 'main.ts']);

  execFileSync('git', ['init', '-q'], { cwd: folder });
  execFileSync('git', ['add', '.'], { cwd: folder });
  writeFileSync(join(folder, 'signing.key'), 'secret');
  expect(sourceNames(folder)).toEqual(['.gitignore', 'main.ts']);
});
