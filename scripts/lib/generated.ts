// The committed files that are made from the Rust types.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { compile } from 'json-schema-to-typescript';
import { targetDir } from './artifacts.ts';
import { run } from './run.ts';

const BANNER =
  '// Made from the Rust types of core-rs/attestation and core-rs/bindings/checker by `npm run generate`. Do not edit.';

/** Drops formats such as `uint16`, which validators do not know. The bounds stand beside them. */
function withoutRustFormats(key: string, value: unknown): unknown {
  return key === 'format' && typeof value === 'string' && /^uint/.test(value) ? undefined : value;
}

/** The path of each file, and what it must hold. */
export async function generatedFiles(): Promise<Record<string, string>> {
  // The whole workspace has the features that the tests were built with, which saves a second build.
  await run('cargo', ['build', '--locked', '--quiet', '--workspace', '--example', 'schemas']);
  const printed = execFileSync(join(targetDir, 'debug/examples/schemas'), { encoding: 'utf8' });
  const { types, template } = JSON.parse(printed);
  return {
    'docs/schemas/template.schema.json': `${JSON.stringify(template, withoutRustFormats, 2)}\n`,
    'core-rs/bindings/node/src/types.ts': await compile(types, 'CheckerType', {
      bannerComment: BANNER,
      additionalProperties: false,
      style: { singleQuote: true, printWidth: 100 },
    }),
  };
}
