import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generatedFiles } from './lib/generated.ts';
import { root } from './lib/run.ts';

test('the generated files match the Rust types', { timeout: 900_000 }, async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    const committed = readFileSync(join(root, path), 'utf8');
    expect(committed, `${path} is stale: run \`npm run generate\``).toBe(text);
  }
});
