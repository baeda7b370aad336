import { labelFor, visible } from '../../shared/labels.ts';
import type { Exchange } from '../../shared/protocol.ts';
import { Notice } from '../common/Screen.tsx';

const listed = (items: { selector: string }[]) =>
  items.map(({ selector }) => visible(labelFor(selector))).join(', ');

/** Says what pseudonyms and ties tell of values that stay hidden. */
export function Identity({ exchanges }: { exchanges: Pick<Exchange, 'pseudonyms' | 'ties'>[] }) {
  const pseudonyms = exchanges.flatMap((exchange) => exchange.pseudonyms ?? []);
  const ties = exchanges.flatMap((exchange) => exchange.ties ?? []);
  return (
    <>
      {pseudonyms.length > 0 && (
        <Notice tone="warning">
          <b>The recipient can recognise you again.</b> It gets a pseudonym that is made from{' '}
          <bdi>{listed(pseudonyms)}</bdi>, and other recipients get different ones. The value is not
          shown, but the verifier can test guesses of it, and so can a recipient that runs the
          verifier.
        </Notice>
      )}
      {[...new Set(ties.map(({ name }) => name))].map((name) => (
        <Notice key={name} tone="info">
          These stay hidden, and are proven to be equal:{' '}
          <bdi>{listed(ties.filter((tie) => tie.name === name))}</bdi>.
        </Notice>
      ))}
    </>
  );
}
