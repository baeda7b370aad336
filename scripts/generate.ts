// `npm run generate` rewrites the TypeScript types and the template's schema from the Rust types.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedFiles } from './lib/generated.ts';
import { main, root } from './lib/run.ts';

await main(async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    writeFileSync(join(root, path), text);
    console.log(path);
  }
});
