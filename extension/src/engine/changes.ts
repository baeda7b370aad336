import type { Exchange } from '../shared/protocol.ts';

/** Everything in an answer that the user was shown as leaving their hands. */
function disclosed({ response, fields, claims, commitments }: Exchange) {
  return [
    response.status,
    fields.map(({ selector, value, context }) => [selector, value, context]),
    claims.map(({ selector, op, value, context }) => [selector, op, value, context]),
    commitments.map(({ selector, context }) => [selector, context]),
  ];
}

/** Whether the site's real answer discloses just what the user approved. */
export function sameDisclosure(approved: Exchange[], actual: Exchange[]): boolean {
  return JSON.stringify(approved.map(disclosed)) === JSON.stringify(actual.map(disclosed));
}
