import { type Address, partsOfRequest } from '../../capture/address.ts';
import { LANGUAGE, type Part } from '../../capture/credentials.ts';
import type { Draft } from '../../capture/draft.ts';
import type { Source } from '../../capture/source.ts';
import { formatBytes } from '../../shared/labels.ts';
import { Check } from '../common/Screen.tsx';

interface ShownProps {
  sources: Source[];
  address: Address;
  onChange(address: Address): void;
}

export function ShownParts({ sources, address, onChange }: ShownProps) {
  return (
    <fieldset>
      <legend>Show these parts of the request</legend>
      {sources.flatMap((source) =>
        partsOfRequest(source, address).map(({ selector, words, isShown, turned }) => (
          <Check key={source.key + selector} checked={isShown} onChange={() => onChange(turned())}>
            {words}
          </Check>
        )),
      )}
    </fieldset>
  );
}

interface SentProps {
  parts: Part[];
  overrides: Draft['overrides'];
  onChange(overrides: Draft['overrides']): void;
}

export function SentParts({ parts, overrides, onChange }: SentProps) {
  const distinct = new Map(parts.map((part) => [part.id, part]));
  return (
    <fieldset>
      <legend>Send these to the site</legend>
      <small>
        Their values stay hidden. Jurat leaves out tracking, since a longer request means a larger
        upload. If the site refuses the proof, tick more.
      </small>
      {[...distinct.values()].map(({ id, kind, name, value, sent }) => (
        <Check
          key={id}
          checked={overrides[id] ?? sent}
          onChange={(on) => onChange({ ...overrides, [id]: on })}
        >
          {kind === 'cookie' ? `Cookie ${name}` : name}{' '}
          <span className="muted">
            {formatBytes(name.length + value.length)}
            {id === LANGUAGE && ', and shown, since it can change how a number reads'}
          </span>
        </Check>
      ))}
    </fieldset>
  );
}
