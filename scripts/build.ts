// `npm run build` makes everything. `npm run build -- chrome` makes only the parts named.
import { buildExtension, buildPackage, buildPrograms, programPath } from './lib/artifacts.ts';
import { main, SetupError, step } from './lib/run.ts';

const PARTS = ['programs', 'package', 'chrome', 'firefox'];

await main(async () => {
  const parts = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
  const unknown = parts.find((part) => !PARTS.includes(part));
  if (unknown) throw new SetupError(`Cannot build "${unknown}". Choose from: ${PARTS.join(', ')}.`);

  const browsers = (['chrome', 'firefox'] as const).filter((name) => parts.includes(name));
  if (parts.includes('programs')) await step('Native programs', () => buildPrograms('release'));
  if (parts.includes('package')) await step('npm package', buildPackage);
  if (browsers.length > 0)
    await step('Extension', () => buildExtension(browsers, 'release', 'zip'));

  console.log();
  if (parts.includes('programs')) {
    console.log(`Programs:  ${programPath('jurat', 'release')}, and jurat-verifier beside it`);
  }
  if (parts.includes('package')) console.log('Package:   core-rs/bindings/node');
  if (browsers.length > 0)
    console.log('Extension: extension/.output, unpacked and zipped, and its sources');
});
