// `npm test` runs every stage. `npm test -- lint browser` runs only the stages named.
import {
  buildExtension,
  buildPackage,
  buildTestPrograms,
  extensionPath,
  lintBindings,
} from './lib/artifacts.ts';
import { checkFormats, checkTypes, lintFuzzers, lintRust, testRust } from './lib/checks.ts';
import { main, run, SetupError, step } from './lib/run.ts';
import { wasmToolchain } from './lib/toolchain.ts';

let building: Promise<void> | undefined;

/** Builds the package and the extension once. The type checks and the browser tests need both. */
function built(): Promise<void> {
  building ??= buildPackage().then(() => buildExtension(['chrome', 'firefox'], 'dev'));
  return building;
}

const STAGES: Record<string, () => Promise<void>> = {
  async lint() {
    await checkFormats();
    await lintRust();
    await lintBindings();
    await lintFuzzers();
  },
  async types() {
    await built();
    await checkTypes();
  },
  async rust() {
    await testRust(['--workspace']);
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
