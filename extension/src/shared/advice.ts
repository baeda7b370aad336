// Turns the core's errors, which are written for a terminal, into words for the extension's user.
import { visible } from './labels.ts';
import type { Problem } from './problem.ts';

const RELAY = 'If that does not help, try a local relay in Settings.';
const ELSEWHERE = 'Pick the value somewhere else, or tell whoever asked for the proof.';
const ASKER = 'Tell whoever asked for the proof.';

/** Each text, after the codes that it explains. `site:` limits a code to the site's faults. */
const TEXTS: [codes: string, advice: string][] = [
  [
    'false_tie',
    'Values that must be equal are not, so the answers may be about different accounts. Open the page of your own account, and try again.',
  ],
  [
    'no_match',
    'The value is not where it was in the site’s answer. Reload the page, and pick it again.',
  ],
  ['login_page', 'The site sent its login page. Log in again, then try again.'],
  [
    'not_json',
    'The site sent something else in place of its data, most often its login page. Log in again, then try again.',
  ],
  [
    'several_matches',
    'The site’s answer has the value’s place more than once, so a proof could not say which is meant. Pick the value again, or tell whoever asked for the proof.',
  ],
  [
    'unprovable_selector unprovable_response unproven_end not_html encoded_body unknown_charset unsupported_charset json_too_deep invalid_json_value',
    `The site writes this answer in a way that a proof cannot read. ${ELSEWHERE}`,
  ],
  [
    'unreadable_value value_too_long wrong_value_type number_out_of_scale unknown_number_affix not_an_identifier',
    'The site writes this value in a way that a proof cannot read while it stays hidden. Show it instead, or tell whoever asked for the proof.',
  ],
  [
    'ambiguous_number ambiguous_date number_format_mismatch date_format_mismatch unknown_number_format unknown_date_format',
    `Jurat cannot be sure how to read this number or date as the site writes it. ${ELSEWHERE}`,
  ],
  [
    'unreadable_element',
    'An entry of the list cannot be read, and a total may skip none. So this total cannot be proven.',
  ],
  [
    'disclosure_too_large',
    'That is more than one proof can hold. Choose fewer values, or a smaller page.',
  ],
  [
    'request_body_unsupported body_not_last',
    'The text of this request cannot stay hidden. Show it under “Every detail”, or prove one request at a time.',
  ],
  ['several_sites', 'These values come from different servers. Make a proof for each.'],
  ['several_hosts', `A link cannot ask for a proof from several servers. ${ASKER}`],
  ['audience_needed', 'A pseudonym is made only for a site that asks for it.'],
  [
    'would_show_more',
    'The site’s answer would show more than you reviewed, so nothing was shared. Try again.',
  ],
  [
    'template_mismatch trust_not_allowed route_not_allowed hidden_site_not_allowed',
    `The proof would not be one that the request accepts. ${ASKER}`,
  ],
  [
    'credentials_differ',
    'The site’s pages send these requests with different logins, and the proof has to be of one. Reload its page, and try again.',
  ],
  [
    'outside_ring',
    'Your site answered with another certificate than a moment ago, so it could not be hidden. Try again.',
  ],
  ['ring_handshake_too_long', 'Your site’s handshake is too long to be hidden among these sites.'],
  ['ring_needs_tls13 needs_tls13', 'The site lacks TLS 1.3, which a hidden site needs.'],
  ['bad_ca_file', 'The extra root certificates cannot be read. Paste them as PEM text.'],
  [
    'address_not_allowed',
    'The verifier does not connect to this site’s address. Use a local relay or another verifier, in Settings.',
  ],
  ['mode_not_allowed', 'This verifier does not offer your protection. Choose another in Settings.'],
  ['option_not_allowed option_unknown', 'This verifier cannot hide a site. Use another.'],
  [
    'upload_limit memory_limit',
    'The proof is too large for this verifier. Untick cookies and headers under “Every detail”, or choose another protection in Settings.',
  ],
  ['unauthorized', 'This verifier needs a valid access key. Enter it in Settings, under Advanced.'],
  ['rate_limited', 'The verifier has had too many calls from you. Wait a minute, and try again.'],
  [
    'verifier_cheated',
    'The verifier broke the rules, and may have been trying to read your login. Jurat stopped the proof. Do not use this verifier again: choose another in Settings.',
  ],
  ['site:unauthorized', 'The site wants you to log in. Log in again, then try again.'],
  ['site:redirected', 'The site sent Jurat to another page. Log in again, then try again.'],
  ['site:forbidden', `The site refused access. Reload its page, and try again. ${RELAY}`],
  [
    'site:bot_challenge',
    `The site is checking for robots. Reload its page, and try again. ${RELAY}`,
  ],
  [
    'site:rate_limited',
    'The site says there were too many requests. Wait a minute, and try again.',
  ],
  ['site:no_content', 'The site sent an empty answer. Choose a page that shows the value.'],
  ['site:site_status', 'The site answered with an error. Reload its page, and try again.'],
];

const ADVICE = new Map(
  TEXTS.flatMap(([codes, advice]) => codes.split(' ').map((code) => [code, advice] as const)),
);

/** A flag or a command. */
const COMMAND = /(^|\s)--[a-z]|`jurat /;
/** After the cause, a clause that quotes syntax is advice on how to write a selector or a claim. */
const SYNTAX = /`|^(reveal|use 1,234)/i;
/** The end of a sentence or a clause, or else a quotation, which may hold the same marks. */
const QUOTE_OR_BREAK = /`[^`]*`|(?<=[.;?]) /g;

/** A message without the clauses that only a user of the command line could follow. */
function causeIn(message: string): string {
  const clauses = message.replace(QUOTE_OR_BREAK, (found) => (found === ' ' ? '\0' : found));
  const kept = clauses
    .split('\0')
    .filter((clause, index) => !COMMAND.test(clause) && (index === 0 || !SYNTAX.test(clause)));
  return kept.join(' ').replace(/;$/, '');
}

/** The selector or the claim that the core's message is about. A long one is cut short. */
const subjectOf = ({ message }: Problem) => /^(?:\S+: )?`(.+?)`: /s.exec(message)?.[1];

function falseFact(problem: Problem): string {
  const claim = subjectOf(problem);
  const fact = claim ? `The fact “${visible(claim)}”` : 'A fact';
  return `${fact} is not true of what the site says, so it cannot be proven.`;
}

/** What to tell the user, and the cause in the core's words where those differ. */
export function explain(problem: Problem): { advice: string; detail?: string } {
  const { code, fault, message } = problem;
  const cause = causeIn(message);
  if (code === 'false_claim') return { advice: falseFact(problem) };
  const advice = ADVICE.get(`${fault}:${code}`) ?? ADVICE.get(code);
  if (advice) return { advice, detail: cause || undefined };
  const sentence = cause.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  if (!sentence) return { advice: 'Jurat cannot make this proof.' };
  return { advice: /[.?]$/.test(sentence) ? sentence : `${sentence}.` };
}

const IN_SETTINGS =
  /^(unauthorized|(mode|site|option|address)_not_allowed|option_unknown|(upload|download|memory)_limit|version_mismatch)$/;

/** Whether another verifier, relay, key, protection or root could help. */
export const isInSettings = ({ code, fault }: Problem): boolean =>
  fault === 'site'
    ? /^(certificate_unknown_root|forbidden|bot_challenge)$/.test(code)
    : fault !== 'user' || IN_SETTINGS.test(code);
