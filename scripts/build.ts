// `npm run build` makes everything. `npm run build -- chrome` makes only the parts named.
import { buildPrograms, buildWasm, bundleExtension, programPath } from './lib/artifacts.ts';
import { main, SetupError, step } from './lib/run.ts';

const PARTS = ['programs', 'chrome', 'firefox'];

await main(async () => {
  const parts = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
  const unknown = parts.find((part) => !PARTS.includes(part));
  if (unknown) throw new SetupError(`Cannot build "${unknown}". Choose from: ${PARTS.join(', ')}.`);

  const browsers = (['chrome', 'firefox'] as const).filter((name) => parts.includes(name));
  if (parts.includes('programs')) await step('Native programs', () => buildPrograms('release'));
  if (browsers.length > 0) {
    await step('Prover, threaded', () => buildWasm('threads'));
    await step('Prover, one thread', () => buildWasm('single'));
  }
  for (const browser of browsers) {
    await step(`Extension for ${browser}`, () => bundleExtension(browser, 'zip'));
  }

  console.log();
  if (parts.includes('programs')) {
    console.log(`Programs:  ${programPath('jurat', 'release')}, and jurat-verifier beside it`);
  }
  if (browsers.length > 0) console.log('Extension: extension/.output, unpacked and zipped');
});
