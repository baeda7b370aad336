// `npm test` runs every stage. `npm test -- lint browser` runs only the stages named.
import { availableParallelism } from 'node:os';
import {
  buildExtension,
  buildPackage,
  buildTestPrograms,
  cargoChecker,
  cargoWasm,
  extensionPath,
} from './lib/artifacts.ts';
import { main, run, SetupError, step } from './lib/run.ts';
import { lockFuzzers, wasmToolchain } from './lib/toolchain.ts';

const PROJECTS = [
  '.',
  'extension',
  'core-rs/bindings/node',
  'verifier-server/web/request',
  'verifier-server/web/verify',
];
// The fuzzers' lock file is made from the main one, so cargo may add to it.
const OTHER_WORKSPACES = { fuzz: [], 'scripts/bindgen': ['--locked'] };
const DENY_WARNINGS = ['--', '-D', 'warnings'];

let building: Promise<void> | undefined;

/** The type checks and the browser tests both need what the build generates. */
function built(): Promise<void> {
  building ??= buildPackage().then(() => buildExtension(['chrome', 'firefox'], 'dev'));
  return building;
}

const STAGES: Record<string, () => Promise<void>> = {
  async lint() {
    await run('cargo', ['fmt', '--all', '--check']);
    await run('biome', ['ci', '--error-on-warnings', '.']);
    await run('cargo', ['clippy', '--locked', '--workspace', '--all-targets', ...DENY_WARNINGS]);
    await cargoWasm('clippy', 'single', 'dev', DENY_WARNINGS);
    await cargoChecker('clippy', DENY_WARNINGS);
    lockFuzzers();
    for (const [folder, locked] of Object.entries(OTHER_WORKSPACES)) {
      const manifest = ['--manifest-path', `${folder}/Cargo.toml`];
      await run('cargo', ['fmt', ...manifest, '--check']);
      // The fuzzers' default feature only compiles libFuzzer.
      const cheaply = ['--no-default-features', '--target-dir', 'target'];
      await run('cargo', ['clippy', ...locked, ...manifest, ...cheaply, ...DENY_WARNINGS]);
    }
  },
  async types() {
    await built();
    for (const project of PROJECTS) await run('tsc', ['-p', project]);
  },
  async rust() {
    // Many of these tests wait for a timeout or a server, so there are more threads than cores.
    const threads = process.env.RUST_TEST_THREADS ?? String(availableParallelism() + 1);
    await run('cargo', ['test', '--locked', '--workspace', '--no-fail-fast'], {
      env: { RUST_TEST_THREADS: threads },
    });
    await run('node', ['core-rs/primitives/test-wasm.mjs'], { env: await wasmToolchain() });
  },
  async unit() {
    await buildPackage();
    await run('vitest', ['run']);
  },
  async browser() {
    await built();
    await run('web-ext', ['lint', '--source-dir', extensionPath('firefox')], {
      env: { NO_UPDATE_NOTIFIER: '1' },
    });
    await buildTestPrograms();
    await run('playwright', ['test', '--config', 'e2e']);
  },
};

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES);
  const stages = names.map((name) => {
    const stage = STAGES[name];
    if (stage) return { name, stage };
    throw new SetupError(`No stage "${name}". Choose from: ${Object.keys(STAGES).join(', ')}.`);
  });
  for (const { name, stage } of stages) await step(name, stage);
});
