// `npm test` runs every stage. `npm test -- lint browser` runs only the stages named.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { main, root, run, SetupError, step } from './lib/run.ts';
import { wasmToolchain } from './lib/toolchain.ts';

const STAGES: Record<string, () => Promise<void>> = {
  async lint() {
    await run('cargo', ['fmt', '--all', '--check']);
    await run('biome', ['ci', '--error-on-warnings', '.']);
    await run('cargo', ['clippy', '--workspace', '--all-targets', '--', '-D', 'warnings']);
  },
  async types() {
    await run('tsc', ['-p', '.']);
  },
  async rust() {
    await run('cargo', ['test', '--workspace']);
    const kernels = 'core-rs/primitives/test-wasm.mjs';
    if (existsSync(join(root, kernels)))
      await run('node', [kernels], { env: await wasmToolchain() });
  },
  async unit() {
    await run('vitest', ['run', '--passWithNoTests']);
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
