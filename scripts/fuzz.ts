// `npm run fuzz` runs every target for ten minutes. `npm run fuzz -- tls 60` runs one for a minute.
import { mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { main, output, root, run, SetupError, step } from './lib/run.ts';
import { lockFuzzers } from './lib/toolchain.ts';

const folder = join(root, 'fuzz');
const TARGETS = readdirSync(join(folder, 'targets')).map((file) => basename(file, '.rs'));

// The parsers have no unsafe code, so no sanitizer is used, and a stable Rust is enough.
const BUILD = ['--dev', '--debug-assertions', '--sanitizer', 'none'];
const LIMITS = ['-rss_limit_mb=1024', '-timeout=60', '-max_len=16384'];

function fuzz(target: string, seconds: number): Promise<void> {
  const corpus = join(folder, 'corpus', target);
  mkdirSync(corpus, { recursive: true });
  const options = [...LIMITS, `-max_total_time=${seconds}`, `-dict=${join(folder, 'words.dict')}`];
  return run('cargo', ['fuzz', 'run', ...BUILD, target, '--', ...options], {
    env: { RUSTC_WRAPPER: join(folder, 'rustc-wrapper.sh'), JURAT_FUZZ_CORPUS: corpus },
  });
}

await main(async () => {
  const words = process.argv.slice(2);
  const seconds = /^[1-9]\d*$/.test(words.at(-1) ?? '') ? Number(words.pop()) : 600;
  const unknown = words.find((word) => !TARGETS.includes(word));
  if (unknown !== undefined) {
    throw new SetupError(`No target "${unknown}". Choose from: ${TARGETS.join(', ')}.`);
  }
  if (!output('cargo', ['fuzz', '--version'])) {
    await step('cargo-fuzz', () => run('cargo', ['install', 'cargo-fuzz', '--debug']));
  }
  lockFuzzers();
  for (const target of words.length > 0 ? words : TARGETS) {
    await step(target, () => fuzz(target, seconds));
  }
});
