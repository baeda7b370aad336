// The checks that `npm test` and `npm run check` share.
import { availableParallelism } from 'node:os';
import { run } from './run.ts';
import { lockFuzzers } from './toolchain.ts';

const TYPESCRIPT_PROJECTS = [
  '.',
  'core-rs/bindings/node',
  'extension',
  'verifier-server/web/request',
  'verifier-server/web/verify',
];
const FUZZERS = ['--manifest-path', 'fuzz/Cargo.toml'];
const DENY_WARNINGS = ['--', '-D', 'warnings'];

/** Runs rustfmt and Biome, which also lints. */
export async function checkFormats(): Promise<void> {
  await run('cargo', ['fmt', '--all', '--check']);
  await run('cargo', ['fmt', ...FUZZERS, '--check']);
  await run('biome', ['ci', '--error-on-warnings', '.']);
}

/** Runs Clippy on the workspace. Cargo looks again only at what changed and what depends on it. */
export const lintRust = (): Promise<void> =>
  run('cargo', ['clippy', '--locked', '--workspace', '--all-targets', ...DENY_WARNINGS]);

/** Runs Clippy on the fuzzers, without their default feature, which only compiles libFuzzer. */
export function lintFuzzers(): Promise<void> {
  lockFuzzers();
  const cheaply = ['--no-default-features', '--target-dir', 'target'];
  return run('cargo', ['clippy', ...FUZZERS, ...cheaply, ...DENY_WARNINGS]);
}

/** Runs `cargo test` with these arguments, and goes on after a failure. */
export function testRust(which: string[]): Promise<void> {
  // Many of these tests wait for a timeout or a server, so there are more threads than cores.
  const threads = process.env.RUST_TEST_THREADS ?? String(availableParallelism() + 1);
  return run('cargo', ['test', '--locked', '--no-fail-fast', ...which], {
    env: { RUST_TEST_THREADS: threads },
  });
}

/** Runs tsc on every project. The package and the extension must have been built. */
export async function checkTypes(): Promise<void> {
  for (const project of TYPESCRIPT_PROJECTS) await run('tsc', ['-p', project]);
}
