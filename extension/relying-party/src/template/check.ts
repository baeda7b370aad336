// Holds a payload against a template. Anything that the template does not list fails.

import {
  type Claim,
  type Commitment,
  canonicalDecimal,
  ensure,
  type Field,
  type Item,
  type Payload,
  quoted,
} from '../shared.js';
import type { ClaimRule, CommitmentRule, FieldRule, Template } from './format.js';
import { requestMisfit, responseMisfit } from './request.js';
import { canonicalSelector } from './selector.js';

const MISMATCH = 'template_mismatch';

/** Returns each request's fields, under the template's own spelling of their selectors. */
export function checkTemplate(
  template: Template,
  payload: Payload,
  isPresentation: boolean,
): (readonly [string, Field])[][] {
  checkOrigin(template, payload);
  const { exchanges } = payload;
  const counts = `The proof holds ${exchanges.length} requests, and the template lists ${template.requests.length}.`;
  ensure(exchanges.length === template.requests.length, MISMATCH, counts);
  return template.requests.map((rule, at) => {
    const exchange = exchanges[at];
    ensure(exchange, MISMATCH, counts);
    const { fields = [], claims = [], commitments = [] } = rule;
    const misfit =
      requestMisfit(rule, exchange.request, payload) ??
      responseMisfit(rule, exchange.response) ??
      itemsMisfit('field', fields, exchange.fields, admitsItem) ??
      itemsMisfit('claim', claims, exchange.claims, admitsClaim) ??
      // Commitments are made before it is known who will be shown what.
      itemsMisfit(
        'commitment',
        commitments,
        exchange.commitments,
        admitsCommitment,
        isPresentation,
      );
    ensure(!misfit, MISMATCH, `Request ${at + 1} does not fit the template. ${misfit}`);
    return fields.flatMap((listed) =>
      exchange.fields.filter(admitsItem(listed)).map((field) => [listed.selector, field] as const),
    );
  });
}

function checkOrigin(
  { allow = {}, requests }: Template,
  { mode, route, trust, site, sites = [] }: Payload,
): void {
  const { modes = ['mpc'], routes = ['verifier'], hidden_among: ring = [] } = allow;
  ensure(
    modes.includes(mode),
    'mode_not_allowed',
    `The proof's mode is ${mode}, which the template's allow.modes does not list.`,
  );
  ensure(
    routes.includes(route),
    'route_not_allowed',
    `The proof's route is ${route}, which the template's allow.routes does not list.`,
  );
  ensure(
    trust === 'webpki' || allow.custom_trust,
    'trust_not_allowed',
    "The site's certificate is not one that browsers trust, and the template does not set allow.custom_trust.",
  );
  if (site) {
    ensure(
      site === requests[0]?.site,
      MISMATCH,
      `The proof is from ${quoted(site)}, and the template asks for ${requests[0]?.site}.`,
    );
  } else {
    // Any member of the ring can forge for it, so the reader has to trust each one.
    ensure(
      sites.every((member) => ring.includes(member)),
      'hidden_site_not_allowed',
      "The site is hidden among sites that the template's allow.hidden_among does not all list.",
    );
  }
}

/** Every rule must be met, and ordinarily every item must meet a rule. */
function itemsMisfit<Rule, Found extends Item>(
  what: string,
  rules: Rule[],
  items: Found[],
  admits: (rule: Rule) => (item: Found) => boolean,
  allowsUnlisted = false,
): string | undefined {
  const unmet = rules.find((rule) => !items.some(admits(rule)));
  if (unmet) return `It lacks the ${what} ${JSON.stringify(unmet)}.`;
  const tests = rules.map(admits);
  const unlisted = items.find((item) => !allowsUnlisted && !tests.some((test) => test(item)));
  return unlisted && `The template does not list its ${what} on ${quoted(unlisted.selector)}.`;
}

function admitsItem({ selector, type, format, context }: FieldRule) {
  const canonical = canonicalSelector(selector);
  return (item: Item) =>
    item.selector === canonical &&
    item.type === (type ?? item.type) &&
    (item.format ?? null) === (format ?? null) &&
    (!context || (context.before === item.context?.before && context.after === item.context.after));
}

function admitsClaim(rule: ClaimRule) {
  const isItem = admitsItem(rule);
  const value = JSON.stringify(
    rule.type === 'number' ? canonicalDecimal(String(rule.value)) : rule.value,
  );
  return (claim: Claim) =>
    isItem(claim) && claim.op === rule.op && JSON.stringify(claim.value) === value;
}

function admitsCommitment(rule: CommitmentRule) {
  const isItem = admitsItem(rule);
  return (commitment: Commitment) =>
    isItem(commitment) && (rule.scale == null || rule.scale === commitment.scale);
}
