// Writes selectors as a picker does, from the browser's tree alone. It knows nothing of what can be proven.
import type { Outlined, Question, Reader } from './browser.ts';
import type { Random } from './random.ts';

/** Questions about up to `count` random elements that show text. Some ask for a link's address. */
export async function pick(reader: Reader, count: number, random: Random): Promise<Question[]> {
  const outline = await reader.outline();
  const questions: Question[] = [];
  for (const element of random.shuffled(outline.filter((it) => it.showsText)).slice(0, count)) {
    const paths = [...pathsTo(element, outline)];
    const matches = await reader.answers(paths.map((css) => ({ css, counts: true })));
    const css = paths[matches.indexOf('1')];
    const asksForLink = element.hasLink && random.below(4) === 0;
    if (css) questions.push(asksForLink ? { css, attribute: 'href' } : { css });
  }
  return questions;
}

/** Nearest first: an ancestor that is the first with its id or a class, and `>` steps from there. */
function* pathsTo(target: Outlined, outline: Outlined[]): Generator<string> {
  let steps = '';
  for (let at: Outlined | undefined = target; at; at = outline[at.parent]) {
    for (const label of at.labels) {
      if (outline.find((it) => it.labels.includes(label)) === at) yield label + steps;
    }
    if (at.name === 'body' || at.parent < 0) yield at.name + steps;
    steps = ` > ${at.name}:nth-child(${at.position})${steps}`;
  }
}
