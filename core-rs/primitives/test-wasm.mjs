// Builds this crate's unit tests for WebAssembly and runs them in Node.
//
//   node test-wasm.mjs             the tests, with simd128
//   node test-wasm.mjs --no-simd   the tests, on the block type of processors without vector code
//   node test-wasm.mjs --bench     examples/kernels.rs
//
// The cargo on PATH must have the wasm32-unknown-unknown target.

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const TARGET = 'wasm32-unknown-unknown';

const { values: options } = parseArgs({
  options: { bench: { type: 'boolean' }, 'no-simd': { type: 'boolean' } },
});

function fail(message) {
  console.error(message);
  process.exit(1);
}

function build() {
  const what = options.bench
    ? ['build', '--release', '--example', 'kernels']
    : ['test', '--lib', '--no-run'];
  const cargo = spawnSync(
    'cargo',
    [...what, '--locked', '--target', TARGET, '--message-format', 'json-render-diagnostics'],
    {
      cwd: fileURLToPath(new URL('.', import.meta.url)),
      env: { ...process.env, RUSTFLAGS: options['no-simd'] ? '' : '-Ctarget-feature=+simd128' },
      stdio: ['ignore', 'pipe', 'inherit'],
      encoding: 'utf8',
      maxBuffer: 64 << 20,
    },
  );
  if (cargo.status !== 0) {
    fail(`The build failed. It needs a cargo on PATH that has the ${TARGET} target.`);
  }
  const messages = cargo.stdout.trim().split('\n');
  return messages.map((line) => JSON.parse(line).executable).findLast(Boolean);
}

let testsStarted = 0;
const host = {
  nanoseconds: () => performance.now() * 1e6,
  print_line(address, length) {
    const line = Buffer.from(instance.exports.memory.buffer, address, length).toString();
    if (line.startsWith('test: ')) testsStarted += 1;
    console.log(line);
  },
};
const { instance } = await WebAssembly.instantiate(readFileSync(build()), { host });

try {
  const status = instance.exports.main(0, 0);
  if (status !== 0) fail(`The module ended with status ${status}.`);
} catch (error) {
  fail(`The module stopped: ${error}`);
}
if (!options.bench) {
  if (testsStarted === 0) fail('No test ran.');
  console.log(`${testsStarted} tests passed in WebAssembly.`);
}
