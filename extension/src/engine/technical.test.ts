import { expect, test } from 'vitest';
import type { Fault } from '../shared/problem.ts';
import { isTechnical } from './technical.ts';

const told = (failures: string[], hidesSite = false) =>
  failures.filter((failure) => {
    const [fault, code = '', status] = failure.split(' ');
    const message = `The site answered ${status}: it is so.`;
    return isTechnical({ code, fault: fault as Fault, message }, hidesSite);
  });

const OF_JURAT = [
  ...['network verifier_unreachable', 'network connection_lost', 'network relay_unreachable'],
  ...['verifier verifier_busy', 'user unauthorized', 'user request_expired', 'user internal'],
];
const OF_THE_SITE = [
  ...['site certificate_expired', 'network site_unreachable', 'network site_timeout'],
  ...['site site_status 503', 'site rate_limited', 'site bot_challenge'],
];

test('a fault of the verifier, the network or the site’s health is technical', () => {
  expect(told([...OF_JURAT, ...OF_THE_SITE])).toEqual([...OF_JURAT, ...OF_THE_SITE]);
});

test('nothing is that depends on the login or the data, or that nobody has listed', () => {
  const failures = [
    ...['user false_claim', 'user false_tie', 'user no_match', 'site no_match', 'site not_json'],
    ...['site unauthorized', 'site redirected', 'site forbidden', 'site login_page'],
    'site site_status 500',
    ...['site site_status 404', 'site no_content', 'user template_mismatch', 'user cancelled'],
    ...[
      'site response_too_large',
      'user memory_limit',
      'site unprovable_response',
      'site new_code',
    ],
  ];
  expect(told(failures)).toEqual([]);
});

test('no fault of a hidden site is', () => {
  expect(told([...OF_JURAT, ...OF_THE_SITE], true)).toEqual(OF_JURAT);
});
