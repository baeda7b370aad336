// The relying party's check. It hands the files to the checker's module, and types what comes back.

import { runChecker } from './checker.js';
import { ensure, JuratError } from './error.js';
import { type TypedField, typedField } from './fields.js';
import { type KeySource, remoteKeySet } from './keys.js';
import type { Claim, Expected, Notice, Passed, Payload } from './types.js';

/** What you expect of a proof. */
export interface VerifyOptions {
  /** The keys of the verifier that you trust: its JWKS, or the URL of that. */
  jwks: KeySource;
  /** What must have been asked and proven, as an object or a file's content. `null` accepts any proof at all. */
  template: object | string | null;
  /** The values of the template's parameters. Each is a string, also for a number. */
  parameters?: Record<string, string>;
  /** Your origin. It must be given if the token has one. */
  audience?: string;
  /** The challenge that you issued. It must be given if the token has one. Accept each only once. */
  nonce?: string;
  /** The greatest age of the proof in seconds, from its connection to the site. If the template states a limit too, both apply. */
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
  /** The pseudonyms, by their selector in canonical form. Absent if there are none. */
  pseudonyms?: Record<string, string>;
}

/** A proof that passed. Its own `fields` and `claims` are those of the first request. */
export interface Verification extends Proven {
  /** One entry for each request, of all hosts. */
  requests: Proven[];
  /** When the connection to the site began: for a bundle, the earliest. */
  observedAt: Date;
  /** For a presentation, when its holder says that it was made. */
  presentedAt?: Date;
  /** Warnings about weaknesses that the template allowed, such as a weaker mode. */
  notices: Notice[];
  /** The signed payload, with a presentation's opened values and claims merged in. */
  payload: Payload;
  /** For a bundle, which covers several hosts: the signed payload of each. The first is `payload`. */
  parts?: Payload[];
}

const OPTIONS = ['jwks', 'template', 'parameters', 'audience', 'nonce', 'maxAge', 'now'];

/**
 * Checks an attestation, a presentation or a bundle. It rejects with a `JuratError` unless every check passes.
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
  const expected = expectedOf(options);
  const template = options.template === null ? [] : [fileOf(options.template, 'template')];
  const check = (keys: string | Uint8Array) => runChecker(expected, token, keys, ...template);
  const remote = remoteKeySet(options.jwks);
  const { passed, refusal } = remote
    ? await remote.use(check, (answer) => answer.refusal?.code === 'unknown_key')
    : await check(fileOf(options.jwks, 'jwks'));
  if (refusal) {
    const fault = refusal.code === 'invalid_jwks' ? 'verifier' : 'user';
    throw new JuratError(refusal.code, refusal.message, fault);
  }
  return verificationOf(passed as Passed);
}

function expectedOf(options: VerifyOptions): Expected {
  const { parameters, audience, nonce, maxAge, now = new Date() } = options;
  const whole = (seconds: number) =>
    Math.min(Math.max(Math.floor(seconds), 0), Number.MAX_SAFE_INTEGER);
  return {
    parameters,
    audience,
    nonce,
    max_age: maxAge === undefined ? null : whole(maxAge),
    now: whole(now.getTime() / 1000),
  };
}

/** The content of a file that was given as its bytes, its text or its parsed JSON. */
function fileOf(source: object | string, name: 'template' | 'jwks'): string | Uint8Array {
  if (source instanceof Uint8Array) return source;
  const code = `invalid_${name}`;
  if (typeof source === 'string') {
    // Encoding would silently turn it into another character.
    ensure(!/\p{Surrogate}/u.test(source), code, `The ${name} holds half of a surrogate pair.`);
    return source;
  }
  try {
    return JSON.stringify(source) ?? '';
  } catch (error) {
    throw new JuratError(code, `The ${name} is not JSON: ${(error as Error).message}.`);
  }
}

function verificationOf(passed: Passed): Verification {
  const { payload, further_payloads, field_names, presented_at, notices } = passed;
  const parts = [payload, ...further_payloads];
  const exchanges = parts.flatMap((part) => part.exchanges);
  const requests = exchanges.map(({ fields, claims, pseudonyms }, at): Proven => {
    const typed = fields.map(typedField);
    const named = (field_names[at] ?? []).map(([name, index]) => [name, typed[index]]);
    const names = pseudonyms?.map(({ selector, value }) => [selector, value]);
    return {
      fields: Object.fromEntries(named),
      claims,
      ...(names && { pseudonyms: Object.fromEntries(names) }),
    };
  });
  return {
    ...(requests[0] ?? { fields: {}, claims: [] }),
    requests,
    observedAt: new Date(Math.min(...parts.map((part) => part.observed_at)) * 1000),
    ...(presented_at != null && { presentedAt: new Date(presented_at * 1000) }),
    notices,
    payload,
    ...(parts.length > 1 && { parts }),
  };
}

/** Throws unless the options are well formed. A misspelt option, or a nonce that a lookup failed to find, must not turn a check off. */
function checkOptions(options: VerifyOptions): void {
  const require = (condition: unknown, message: string) =>
    ensure(condition, 'invalid_options', message);
  require(options?.jwks, "Pass jwks: the verifier's key set, or its URL.");
  require(options.template !== undefined, 'Pass the template that the proof must fit.');
  for (const name of Object.keys(options)) {
    require(OPTIONS.includes(
      name,
    ), `${JSON.stringify(name)} is not an option. The options are ${OPTIONS.join(', ')}.`);
  }
  for (const name of ['audience', 'nonce'] as const) {
    require(!(name in options) ||
      typeof options[name] === 'string', `The ${name} must be a string, or be left out.`);
  }
  if ('parameters' in options) {
    const { parameters, template } = options;
    require(template !== null, 'Parameters go with a template.');
    const isRecord = Object.prototype.toString.call(parameters) === '[object Object]';
    const values = Object.values(parameters ?? {});
    const areStrings = values.every((value) => typeof value === 'string');
    require(isRecord && areStrings, 'parameters must be an object of strings, also for numbers.');
  }
  const { maxAge = 0, now = new Date() } = options;
  require(typeof maxAge === 'number' && maxAge >= 0, 'maxAge must be a number of seconds.');
  require(now instanceof Date && !Number.isNaN(now.getTime()), 'now must be a Date.');
}
