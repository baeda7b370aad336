import type { Problem } from './problem.ts';

const RELAY = 'If that does not help, try a local relay in Settings.';
const GONE =
  'The value is not where it was in the site’s answer. Reload the page, and pick it again.';
/** A last sentence that only a user of the command line could follow. */
const FLAG_ADVICE = / To [\w ,]+ --(status|allow-showing) [\w,-]+\.$/;

/** Plain words for the failures that people meet most. The prover's own are written for a terminal. */
const ADVICE = new Map([
  [
    'false_claim',
    'That fact is not true of your value, so it cannot be proven. Change the fact, or stop here.',
  ],
  [
    'outside_ring',
    'Your site answered with another certificate than a moment ago, so it could not be hidden. Try again.',
  ],
  ['ring_handshake_too_long', 'Your site’s handshake is too long to be hidden among these sites.'],
  [
    'credentials_differ',
    'The site’s pages send these requests with different logins, and the proof has to be of one. Reload its page, and try again.',
  ],
  ['no_match', GONE],
  ['not_json', GONE],
  [
    'several_matches',
    'The site’s answer has the value’s place more than once, so a proof could not say which is meant. Pick the value again, or tell whoever asked for the proof.',
  ],
  ['site unauthorized', 'The site wants you to log in. Log in again, then try again.'],
  ['site redirected', 'The site sent Jurat to another page. Log in again, then try again.'],
  ['site forbidden', `The site refused access. Reload its page, and try again. ${RELAY}`],
  [
    'site bot_challenge',
    `The site is checking for robots. Reload its page, and try again. ${RELAY}`,
  ],
  [
    'site rate_limited',
    'The site says there were too many requests. Wait a minute, and try again.',
  ],
  ['site no_content', 'The site sent an empty answer. Choose a page that shows the value.'],
  ['site site_status', 'The site answered with an error. Reload its page, and try again.'],
  [
    'verifier unauthorized',
    'This verifier needs a valid access key. Enter it in Settings, under Advanced.',
  ],
]);

/** What to tell the user, and the cause in the prover's words where those differ. */
export function explain({ code, fault, message }: Problem): { advice: string; detail?: string } {
  const cause = message.replace(FLAG_ADVICE, '');
  const advice = ADVICE.get(`${fault} ${code}`) ?? ADVICE.get(code);
  if (advice) return { advice, detail: cause };
  const sentence = cause.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return { advice: /[.?]$/.test(sentence) ? sentence : `${sentence}.` };
}
