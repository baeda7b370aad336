// Checks a page's request for a proof. What goes wrong here depends only on what the page sent.
import * as v from 'valibot';
import { ProblemError } from '../shared/problem.ts';
import { isSecure, parseUrl, verifierAddress } from '../shared/urls.ts';
import type { Ask } from '../storage/session.ts';

import type { Template as Checked } from '../worker/tools.ts';

const Nonce = v.pipe(v.string(), v.nonEmpty(), v.maxLength(256));
const Template = v.union([v.string(), v.looseObject({})]);
const Direct = v.object({ verifier: v.string(), template: Template, nonce: Nonce });
const Linked = v.object({ ...Direct.entries, id: v.string(), audience: v.string() });

export interface Asked {
  verifier: string;
  template: string;
  audience: string;
  nonce: string;
  request_id?: string;
}

const invalid = (message: string) => new ProblemError('invalid_request', 'user', message);
const asText = (template: unknown) =>
  typeof template === 'string' ? template : JSON.stringify(template);

async function fetchRequest(link: URL) {
  const response = await fetch(link, {
    headers: { Accept: 'application/json' },
    credentials: 'omit',
    redirect: 'error',
    signal: AbortSignal.timeout(15_000),
  }).catch(() => undefined);
  const parsed = v.safeParse(Linked, await response?.json().catch(() => undefined));
  if (response?.ok && parsed.success) return parsed.output;
  // One answer for every failure, so that a page cannot probe addresses through the extension.
  const message =
    'This request has expired, was already answered, or its verifier is not reachable. Ask for a new link.';
  throw new ProblemError('request_unavailable', 'verifier', message);
}

export async function readAsk({
  origin,
  request,
}: Pick<Ask, 'origin' | 'request'>): Promise<Asked> {
  if (request.request == null) {
    const parsed = v.safeParse(Direct, request);
    if (!parsed.success)
      throw invalid('Send a verifier, a template, and a nonce of 1 to 256 characters.');
    const { verifier, template, nonce } = parsed.output;
    return {
      verifier: verifierAddress(verifier),
      template: asText(template),
      nonce,
      audience: origin,
    };
  }

  const link = parseUrl(request.request);
  if (!link || !isSecure(link) || !/\/r\/[\w-]+$/.test(link.pathname)) {
    throw invalid('`request` must be the https link that the verifier gave for the request.');
  }
  const { id, template, audience, nonce, ...rest } = await fetchRequest(link);
  const verifier = verifierAddress(rest.verifier);
  if (new URL(verifier).origin !== link.origin) {
    throw invalid(
      'The request names another verifier than the one that holds it. Ask for a new link.',
    );
  }
  if (origin !== link.origin && origin !== audience) {
    throw invalid(
      'The request is for another audience than this page. Send the user to its link instead.',
    );
  }
  return { verifier, template: asText(template), audience, nonce, request_id: id };
}

/**
 * Who really gets a proof that is made out to another. Any page can serve a link, and pass the
 * session on to a real verifier, so only the user's own verifier is believed about the audience.
 */
export function receiverOf({ audience, verifier }: Asked, origin: string, ownVerifier: string) {
  return audience === origin || verifier === ownVerifier ? undefined : origin;
}

/** No wording could make it safe to hand a site the user's login to another. */
export function refuseCredentials({ requests }: Checked): void {
  const selectors = requests.flatMap(({ selection: s }) => [...s.reveal, ...s.claims, ...s.commit]);
  const login = /^header:set-cookie/i;
  if (!selectors.some((selector) => login.test(selector))) return;
  const message =
    'A site may not ask for cookies, which hold the user’s login. Take Set-Cookie out of the template.';
  throw new ProblemError('credentials_requested', 'user', message);
}
