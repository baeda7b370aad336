import { isCount, visible } from '../../shared/labels.ts';
import type { PageStructure, Preview } from '../../shared/protocol.ts';
import { CodeLines, Term } from '../common/Screen.tsx';

/** Each list of tags, and each test with its count of passes, as plain lines. */
export function layoutLines({ tags, tests }: PageStructure): string[] {
  return [...tags, ...tests.map(([compound, passes]) => `${compound} ${fits(passes)}`)].map(
    visible,
  );
}

const fits = (passes: number) => `fits ${passes} ${passes === 1 ? 'tag' : 'tags'}`;

/** What the verifier learns of a page besides the chosen values, as rows of a list of terms. */
export function PageLayout({ exchanges, exposure }: Pick<Preview, 'exchanges' | 'exposure'>) {
  const pages = exposure.flatMap(({ page }) => page ?? []);
  if (pages.length === 0) return null;
  const tags = pages.flatMap((page) => page.tags);
  const tests = pages
    .flatMap((page) => page.tests)
    .map(([css, passes], key) => ({ css, passes, key }));
  const counts = exchanges
    .flatMap(({ fields, claims, commitments }) => [...fields, ...claims, ...commitments])
    .map(({ selector }) => selector)
    .filter(isCount);
  return (
    <>
      <Term name="Page layout">
        {tags.length > 0
          ? 'The order of the tags that lead to each value'
          : 'Where each value stands, to the nearest KB'}
        <small>
          {tags.length > 0 &&
            'That tells how many rows come before it, and roughly where it stands. '}
          Only the verifier sees this. The other text and attributes stay hidden.
        </small>
        {tags.length > 0 && (
          <details>
            <summary>See the tags</summary>
            <pre>{visible(tags.join('\n\n'))}</pre>
          </details>
        )}
      </Term>
      {tests.length > 0 && (
        <Term name="Page tests">
          {tests.map(({ css, passes, key }) => (
            <span key={key} className="address">
              <code>{visible(css)}</code> {fits(passes)}
            </span>
          ))}
          <small>The verifier learns which of those tags fit each test.</small>
        </Term>
      )}
      {counts.length > 0 && (
        <Term name="Counts">
          <CodeLines lines={counts} />
          <small>The verifier learns the exact count, even if the proof states only a limit.</small>
        </Term>
      )}
    </>
  );
}
