import { expect, test } from 'vitest';
import { explain } from './advice.ts';

test('the extension’s user is not sent to a flag of the command line', () => {
  const message =
    'The site answered 500. To prove this answer all the same, ask for it with --status 500.';
  const { detail } = explain({ code: 'site_status', fault: 'site', message });
  expect(detail).toBe('The site answered 500.');
});
