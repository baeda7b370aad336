// `npm run check` runs the quick checks for the files that differ from the last commit.
// `npm run check -- main` does so for those that differ from another revision.
import { existsSync } from 'node:fs';
import { buildExtension, buildPackage, extensionPath, lintBindings } from './lib/artifacts.ts';
import { changedFiles, crateOf } from './lib/changes.ts';
import { checkFormats, checkTypes, lintFuzzers, lintRust, testRust } from './lib/checks.ts';
import { main, root, run, step } from './lib/run.ts';

/** These have no tests that cargo runs, and the workspace's Clippy does not see their code. */
const [MODULE, FUZZERS] = ['jurat-wasm', 'jurat-fuzz'];

await main(async () => {
  const files = changedFiles(root, process.argv[2] ?? 'HEAD');
  const crates = new Set(files.flatMap((file) => crateOf(root, file) ?? []));
  const tested = [...crates].filter((name) => name !== MODULE && name !== FUZZERS);
  const scripts = files.filter((file) => /\.(ts|tsx|js)$/.test(file));

  await step('Formats', checkFormats);
  if (files.some((file) => /\.(rs|toml|lock)$/.test(file))) await step('Clippy', lintRust);
  if (crates.has(MODULE) || crates.has('jurat-checker')) await step('Bindings', lintBindings);
  if (crates.has(FUZZERS)) await step('Fuzzers', lintFuzzers);
  if (tested.length > 0) {
    await step(tested.join(', '), () => testRust(tested.flatMap((name) => ['-p', name])));
  }
  if (scripts.length === 0 && !crates.has(MODULE)) return;

  await step('Types', async () => {
    await buildPackage();
    // The extension's code is checked against the types that its build generates.
    if (crates.has(MODULE) || !existsSync(extensionPath('chrome'))) {
      await buildExtension(['chrome'], 'dev');
    }
    await checkTypes();
  });
  await step('Vitest', () => run('vitest', ['related', '--run', '--passWithNoTests', ...scripts]));
});
