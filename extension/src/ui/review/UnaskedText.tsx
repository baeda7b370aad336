import type { Unasked } from '../../shared/protocol.ts';
import { CodeLines, Notice } from '../common/Screen.tsx';

const MAX_QUOTES = 5;

function Quotes({ entries }: { entries: Unasked[] }) {
  return <CodeLines lines={[...new Set(entries.map(({ text }) => text))].slice(0, MAX_QUOTES)} />;
}

/** What the verifier would read although nobody chose it, such as a hidden site's name. */
export function UnaskedText({ site, unasked }: { site: string; unasked: Unasked[] }) {
  const names = unasked.filter(({ kind }) => kind === 'site-name');
  const others = unasked.filter(({ kind }) => kind !== 'site-name');
  return (
    <>
      {names.length > 0 && (
        <Notice tone="warning">
          <b>This would give {site} away.</b> Its name is in what the verifier sees:
          <Quotes entries={names} />
        </Notice>
      )}
      {others.length > 0 && (
        <Notice tone="warning">
          <b>This would show more than you chose.</b> The site put unusual text where it cannot be
          hidden:
          <Quotes entries={others} />
        </Notice>
      )}
    </>
  );
}
