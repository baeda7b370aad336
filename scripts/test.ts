// `npm test` runs every stage. `npm test -- lint browser` runs only the stages named.
import { buildExtension, buildPackage, cargoWasm, extensionPath } from './lib/artifacts.ts';
import { main, run, SetupError, step } from './lib/run.ts';
import { wasmToolchain } from './lib/toolchain.ts';

const PROJECTS = ['.', 'extension', 'extension/relying-party', 'verifier-server/web/request'];
const DENY_WARNINGS = ['--', '-D', 'warnings'];

let building: Promise<void> | undefined;

/** The type checks and the browser tests both need what the build generates. */
function built(): Promise<void> {
  building ??= buildPackage().then(() => buildExtension(['chrome', 'firefox']));
  return building;
}

const STAGES: Record<string, () => Promise<void>> = {
  async lint() {
    await run('cargo', ['fmt', '--all', '--check']);
    await run('biome', ['ci', '--error-on-warnings', '.']);
    await run('cargo', ['clippy', '--workspace', '--all-targets', ...DENY_WARNINGS]);
    await cargoWasm('clippy', 'single', DENY_WARNINGS);
  },
  async types() {
    await built();
    for (const project of PROJECTS) await run('tsc', ['-p', project]);
  },
  async rust() {
    await run('cargo', ['test', '--workspace']);
    await run('node', ['core-rs/primitives/test-wasm.mjs'], { env: await wasmToolchain() });
  },
  async unit() {
    await run('vitest', ['run']);
  },
  async browser() {
    await built();
    await run('web-ext', ['lint', '--source-dir', extensionPath('firefox')], {
      env: { NO_UPDATE_NOTIFIER: '1' },
    });
    // The programs as the Rust tests build them, which saves a second build.
    await run('cargo', ['test', '--workspace', '--no-run', '--quiet']);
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
