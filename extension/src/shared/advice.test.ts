import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { explain, isInSettings } from './advice.ts';

/** The code whose errors reach the extension, in its own module or from a verifier. */
const SOURCES = ['core-rs', 'verifier-server/src/session'];

/** Every string of several words in that code, outside tests, comments and the command line. */
function messagesOfTheCore(): string[] {
  return SOURCES.flatMap((source) => {
    const folder = new URL(`../../../${source}/`, import.meta.url);
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.rs') && !/^cli\/|test/.test(file))
      .map(
        (file) =>
          readFileSync(new URL(file, folder), 'utf8').split('\n#[cfg(test)]\nmod tests {')[0],
      )
      .flatMap((code = '') => [...code.matchAll(/\/\/.*|'\\?"'|"((?:[^"\\]|\\[\s\S])*)"/g)])
      .map(([, text = '']) => text.replace(/\\\n\s*/g, ''))
      .filter((text) => text.split(' ').length > 3);
  });
}

test('no message of the core advises a flag, a command or a selector’s syntax', () => {
  const syntax = /(^|\s)--[a-z]|`jurat |[.;] \w[^.;]*`/;
  const offending = messagesOfTheCore().filter((message) => syntax.test(message));
  expect(offending.length).toBeGreaterThan(30);
  const shown = offending.flatMap((message) =>
    ['unknown_code', 'site_status'].flatMap((code) =>
      Object.values(explain({ code, fault: 'site', message })),
    ),
  );
  expect(shown.filter((text) => syntax.test(text ?? ''))).toEqual([]);
});

test('the cause stays, with the selector that it is about', () => {
  const detail = (message: string) => explain({ code: 'no_match', fault: 'user', message }).detail;
  expect(
    detail(
      'The site answered 500. To prove this answer all the same, ask for it with --status 500.',
    ),
  ).toBe('The site answered 500.');
  expect(
    detail('`css:p text:Paid. Use {}`: it is ambiguous; name it by adding `as 1,234.56`'),
  ).toBe('`css:p text:Paid. Use {}`: it is ambiguous');
});

test('a verifier’s refusal of a key leads to Settings, and a site’s refusal to its login', () => {
  const byVerifier = { code: 'unauthorized', fault: 'user', message: '' } as const;
  const bySite = { ...byVerifier, fault: 'site' } as const;
  expect(explain(byVerifier).advice).toContain('access key');
  expect(explain(bySite).advice).toContain('log in');
  expect([byVerifier, bySite].map(isInSettings)).toEqual([true, false]);
});
