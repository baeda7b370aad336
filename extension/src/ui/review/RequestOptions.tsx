import { LANGUAGE, type Part } from '../../capture/credentials.ts';
import type { Draft, Item } from '../../capture/draft.ts';
import { formatBytes } from '../../shared/labels.ts';
import { Check } from '../common/Screen.tsx';

interface Props {
  draft: Draft;
  onChange(draft: Draft): void;
}

/** The parts of a request that the user can show or hide, and the list that says so. */
function switchesOf({ source }: Item) {
  const { pathname, searchParams } = new URL(source.url);
  const segments = pathname.split('/').slice(1);
  return [
    ...segments.map(
      (segment, index) =>
        ({ list: 'hide', selector: `request:path:${index}`, words: `/${segment}` }) as const,
    ),
    ...[...new Map(searchParams)].map(
      ([name, value]) =>
        ({ list: 'reveal', selector: `request:query:${name}`, words: `${name}=${value}` }) as const,
    ),
    ...(source.body
      ? [{ list: 'reveal', selector: 'request:body', words: 'The text of the request' } as const]
      : []),
  ].filter(({ words }) => words !== '/');
}

export function ShownParts({ draft, onChange }: Props) {
  function toggle(item: Item, list: 'reveal' | 'hide', selector: string, listed: boolean) {
    const others = item.selection[list].filter((known) => known !== selector);
    const selection = { ...item.selection, [list]: listed ? [...others, selector] : others };
    const items = draft.items.map((old) => (old === item ? { ...item, selection } : old));
    onChange({ ...draft, items });
  }
  return (
    <fieldset>
      <legend>Show these parts of the request</legend>
      {draft.items.flatMap((item) =>
        switchesOf(item).map(({ list, selector, words }) => (
          <Check
            key={item.source.key + selector}
            checked={item.selection[list].includes(selector) === (list === 'reveal')}
            onChange={(shown) => toggle(item, list, selector, shown === (list === 'reveal'))}
          >
            {words}
          </Check>
        )),
      )}
    </fieldset>
  );
}

export function SentParts({ draft, parts, onChange }: Props & { parts: Part[] }) {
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
          checked={draft.overrides[id] ?? sent}
          onChange={(on) => onChange({ ...draft, overrides: { ...draft.overrides, [id]: on } })}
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
