// Builds everything, proves a sample page from the command line, and opens a browser to try it in.
import { buildExtension, buildPackage, buildPrograms } from '../../scripts/lib/artifacts.ts';
import { main, step } from '../../scripts/lib/run.ts';

await main(async () => {
  await step('Native programs (the first build takes some minutes)', () => buildPrograms('dev'));
  await step('Extension', () => buildPackage().then(() => buildExtension(['chrome'], 'dev')));
  // It imports the package that was just built.
  const { demonstrate } = await import('./demo.ts');
  await demonstrate();
});
