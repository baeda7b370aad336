import type { Preview } from './protocol.ts';

/**
 * Whether a hidden value's row, which is named only by its position, may have moved since the review.
 * Nothing of it is shown, so the only signs are the length of each answer and of what is hidden in it.
 */
export function mayBeAnotherRow(approved: Preview, actual: Preview): boolean {
  const lengthsOf = ({ exposure }: Preview) => JSON.stringify(exposure.map(({ body }) => body));
  return !!approved.hasUnnamedRow && lengthsOf(approved) !== lengthsOf(actual);
}
