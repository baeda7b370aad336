import { labelFor, visible } from '../../shared/labels.ts';
import { Notice } from '../common/Screen.tsx';

/** A proof's exchange, or a template's request. */
interface Identifying {
  pseudonyms?: { selector: string; value?: string }[] | null;
  ties?: { name: string; selector: string; digest?: string }[] | null;
}

const nameOf = (selector: string) =>
  selector.startsWith('request:') ? 'a part of the address' : labelFor(selector);

const listed = (items: { selector: string }[]) =>
  items.map(({ selector }) => visible(nameOf(selector))).join(', ');

/** A selector can tell more than its name does: a filter also proves its condition. */
function FoundAt({ items }: { items: { selector: string }[] }) {
  return (
    <code className="address">{items.map(({ selector }) => visible(selector)).join('\n')}</code>
  );
}

/** Says what pseudonyms and ties tell of values that stay hidden. */
export function Identity({ exchanges }: { exchanges: Identifying[] }) {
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
          <FoundAt items={pseudonyms} />
        </Notice>
      )}
      {[...new Set(ties.map(({ name }) => name))].map((name) => (
        <Notice key={name} tone="info">
          These stay hidden, and are proven to be equal:{' '}
          <bdi>{listed(ties.filter((tie) => tie.name === name))}</bdi>.
          <FoundAt items={ties.filter((tie) => tie.name === name)} />
        </Notice>
      ))}
    </>
  );
}
