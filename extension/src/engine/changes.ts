import type { Claim, Exchange } from '../shared/protocol.ts';

/** Everything in an answer that the user was shown as leaving their hands, in a fixed order. */
function disclosed({ response, fields, claims, commitments }: Exchange) {
  const entries: Partial<Claim>[] = [...fields, ...claims, ...commitments];
  return [
    response.status,
    entries.map(({ selector, op, value, format, context }) => [
      selector,
      op,
      value,
      format,
      context?.before,
      context?.after,
    ]),
  ];
}

/** Whether the site's real answer discloses just what the user approved. */
export function sameDisclosure(approved: Exchange[], actual: Exchange[]): boolean {
  return JSON.stringify(approved.map(disclosed)) === JSON.stringify(actual.map(disclosed));
}
