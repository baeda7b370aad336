// The relying party's check: signature, time, audience, nonce and template.

import { compactVerify } from 'jose';
import { type TypedField, typedField } from './fields.js';
import { type KeySource, loadKeySet } from './keys.js';
import type { Claim, Notice, Payload } from './public.js';
import { checkNotInFuture, ensure, noticesFor, quoted, verifyToken } from './shared.js';
import { checkTemplate } from './template/check.js';
import type { Template } from './template/format.js';
import { readTemplate } from './template/read.js';

/** What you expect of a proof. */
export interface VerifyOptions {
  /** The keys of the verifier that you trust: its JWKS, or the URL of that. */
  jwks: KeySource;
  /** What must have been asked and proven, as an object or a file's content. `null` accepts any proof at all. */
  template: object | string | null;
  /** Your origin. It must be given if the token has one. */
  audience?: string;
  /** The challenge that you issued. It must be given if the token has one. Accept each only once. */
  nonce?: string;
  /** The most seconds since the site answered. If the template states a limit too, both apply. */
  maxAge?: number;
  /** The time to check against. The default is now. */
  now?: Date;
}

/** What was proven of one response. */
export interface Proven {
  /** The shown values, by their selector as the template spells it. */
  fields: Record<string, TypedField>;
  /** The statements that hold of hidden values. */
  claims: Claim[];
}

/** A proof that passed. Its own `fields` and `claims` are those of the first request. */
export interface Verification extends Proven {
  /** One entry for each request. */
  requests: Proven[];
  /** When the site answered. */
  observedAt: Date;
  /** For a presentation, when its holder says that it was made. */
  presentedAt?: Date;
  /** The weaknesses that the template let pass. */
  notices: Notice[];
  /** All that was signed, with a presentation's openings and claims merged in. */
  payload: Payload;
}

const OPTIONS = ['jwks', 'template', 'audience', 'nonce', 'maxAge', 'now'];
/** The age limit, in seconds, when neither the template nor the caller states one. */
const DEFAULT_MAX_AGE = 86_400;

/**
 * Checks an attestation or a presentation. It rejects with a `JuratError` unless every check passes.
 *
 * @example
 * const { fields } = await verifyAttestation(token, { jwks, template, audience: 'https://lender.example', nonce });
 * console.log(fields['$.owner.name'].text);
 */
export async function verifyAttestation(
  token: string | Uint8Array,
  options: VerifyOptions,
): Promise<Verification> {
  checkOptions(options);
  ensure(
    typeof token === 'string' || token instanceof Uint8Array,
    'malformed',
    'The attestation must be a string.',
  );
  const template = options.template === null ? undefined : readTemplate(options.template);
  const verified = await verifyToken(token, {
    keySet: (kid) => loadKeySet(options.jwks, kid),
    isSignedBy: ({ compact }, key) =>
      compactVerify(compact, key, { algorithms: ['ES256'] }).then(
        () => true,
        () => false,
      ),
  });
  const { payload, presented } = verified;
  const now = Math.floor((options.now?.getTime() ?? Date.now()) / 1000);

  checkBinding('audience', payload.aud, options.audience, template !== undefined);
  checkBinding('nonce', payload.nonce, options.nonce, template !== undefined);
  checkNotInFuture(verified, now);
  const [age, limit] = [now - payload.observed_at, ageLimit(template, options.maxAge)];
  ensure(
    age <= limit,
    'too_old',
    `The site answered ${age} seconds ago, and the maximum age is ${limit}. Ask for a new proof, or allow a greater age.`,
  );

  const named = template
    ? checkTemplate(template, payload, presented !== undefined)
    : payload.exchanges.map(({ fields }) =>
        fields.map((field) => [field.selector, field] as const),
      );
  const requests = payload.exchanges.map(({ claims }, at) => ({
    fields: Object.fromEntries((named[at] ?? []).map(([name, field]) => [name, typedField(field)])),
    claims,
  }));
  const checked = {
    audience: 'audience' in options,
    nonce: 'nonce' in options,
    template: !!template,
  };
  return {
    ...(requests[0] ?? { fields: {}, claims: [] }),
    requests,
    observedAt: new Date(payload.observed_at * 1000),
    ...(presented && { presentedAt: new Date(presented.at * 1000) }),
    notices: noticesFor(payload, checked, now),
    payload,
  };
}

/** A misspelt option, or a nonce that a lookup failed to find, must not turn a check off. */
function checkOptions(options: VerifyOptions): void {
  const require = (condition: unknown, message: string) =>
    ensure(condition, 'invalid_options', message);
  require(options?.jwks, "Pass jwks: the verifier's key set, or its URL.");
  require(options.template !== undefined, 'Pass the template that the proof must fit.');
  for (const name of Object.keys(options)) {
    require(OPTIONS.includes(
      name,
    ), `${quoted(name)} is not an option. The options are ${OPTIONS.join(', ')}.`);
  }
  for (const name of ['audience', 'nonce'] as const) {
    require(!(name in options) ||
      typeof options[name] === 'string', `The ${name} must be a string, or be left out.`);
  }
  const { maxAge = 0, now = new Date() } = options;
  require(typeof maxAge === 'number' && maxAge >= 0, 'maxAge must be a number of seconds.');
  require(now instanceof Date && !Number.isNaN(now.getTime()), 'now must be a Date.');
}

function checkBinding(
  name: 'audience' | 'nonce',
  found: string | null | undefined,
  expected: string | undefined,
  isStrict: boolean,
): void {
  if (expected === undefined) {
    ensure(
      found == null || !isStrict,
      `${name}_required`,
      `The proof is bound to its ${name}. Supply the ${name} that you expect.`,
    );
  } else {
    const has = found == null ? 'missing' : quoted(found);
    ensure(
      found === expected,
      `${name}_mismatch`,
      `The proof's ${name} is ${has}, not ${quoted(expected)}. Ask for a new proof.`,
    );
  }
}

function ageLimit(template: Template | undefined, caller: number | undefined): number {
  if (template && template.max_age === undefined) return caller ?? DEFAULT_MAX_AGE;
  return Math.min(template?.max_age ?? Infinity, caller ?? Infinity);
}
