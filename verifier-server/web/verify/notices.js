// Whatever makes a valid proof weaker than it could be.

/** @import { Exchange, Payload } from './payload.js' */
/** @typedef {{ code: string, message: string }} Notice */

const DAY = 86_400;

/**
 * @param {Payload} payload
 * @param {{ audience: boolean, nonce: boolean, template: boolean }} checked What the reader had checked.
 * @param {number} now Seconds since 1970.
 * @returns {Notice[]}
 */
export function noticesFor(payload, checked, now) {
  const any = (/** @type {(exchange: Exchange) => unknown} */ test) => payload.exchanges.some(test);
  const open = !checked.template;
  /** @type {[boolean, string, string][]} */
  const notices = [
    [
      payload.mode === 'split',
      'split_mode',
      "Someone who can divert the verifier's route to the site could have changed the request.",
    ],
    [
      payload.mode === 'proxy',
      'proxy_mode',
      "Someone who can divert the verifier's route to the site could have forged all of this.",
    ],
    [
      payload.route === 'prover',
      'prover_route',
      "Some server with the site's certificate answered. Its address and port are not proven, nor that it received the whole request, so an error may be the prover's doing.",
    ],
    [
      payload.trust === 'custom',
      'custom_trust',
      "The site's certificate comes from an authority that the verifier's operator added, not one that browsers trust.",
    ],
    [
      !payload.site,
      'hidden_site',
      'The site is hidden, and any of the listed sites could have made this answer.',
    ],
    [
      any(({ request }) => request.body && !Array.isArray(request.body)),
      'opaque_body',
      "A request's body is hidden, and it may have changed what the answer means.",
    ],
    [
      open && any(({ request }) => [...request.path, ...request.query.flat()].includes(null)),
      'hidden_target',
      'A part of the address is hidden, so the answer may be about another account or record.',
    ],
    [
      open && any(({ response }) => response.status < 200 || response.status >= 300),
      'unusual_status',
      'The site answered with a redirect or an error.',
    ],
    [
      any(({ fields, claims }) => [...fields, ...claims].some((item) => item.context)),
      'context_only',
      'A value from a page is proven to stand between the texts shown, but not where on the page.',
    ],
    [
      payload.aud == null,
      'no_audience',
      'The proof names no recipient, so anyone with a copy can pass it off as their own.',
    ],
    [
      payload.aud != null && !checked.audience,
      'audience_unchecked',
      'The recipient was not checked. Make sure that it is you.',
    ],
    [payload.nonce == null, 'no_nonce', 'The proof has no nonce, so it may have been used before.'],
    [
      payload.nonce != null && !checked.nonce,
      'nonce_unchecked',
      'The nonce was not checked. Make sure that you issued it.',
    ],
    [
      open && now - payload.observed_at > DAY,
      'old',
      'The site answered more than a day ago, and its data may have changed.',
    ],
    [
      open,
      'no_template',
      'No template was checked. Judge for yourself whether this request and these values mean what you need.',
    ],
  ];
  return notices.filter(([applies]) => applies).map(([, code, message]) => ({ code, message }));
}
