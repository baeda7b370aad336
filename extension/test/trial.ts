// For the browser tests, which bundle it: from a click to a proof's preview, with no window and no proof.
import * as rust from '#wasm-single/jurat.js';
import { NOTHING_CHOSEN, withPlaces } from '../src/capture/choices.ts';
import { draftOf } from '../src/capture/chosen-draft.ts';
import { type Source, toSource } from '../src/capture/source.ts';
import { describe, valueElement } from '../src/page/reading.ts';
import { toProblem } from '../src/shared/problem.ts';
import { createTools } from '../src/worker/tools.ts';

const tools = createTools(rust);

export const load = (url: string): Promise<unknown> => rust.default({ module_or_path: url });

/** Each fact that the proof would state. Or the answers of the question, or why there is none. */
export function click(
  target: Element,
  sent: [url: string, type: string, text: string][],
  fact?: string,
): string[] {
  const sources = sent.map(([url, type, text], at): Source => {
    const call = { method: 'GET', url, headers: [], withCookies: true, sentAt: 1, status: 200 };
    return toSource(
      { ...call, responseHeaders: [['Content-Type', type]] },
      new TextEncoder().encode(text),
      at === 0,
    );
  });
  const { left, top, height } = target.getBoundingClientRect();
  const picked = describe(valueElement(target) ?? target, {
    clientX: left + 2,
    clientY: top + height / 2,
  });
  const { answers, isSure, refusal } = tools.find(sources, picked, ['en']);
  if (answers.length === 0) return [`refused: ${refusal.reason}`];
  if (!isSure)
    return answers.map(
      ({ places }) => `asks: ${places.map(({ selector }) => selector).join(' + ')}`,
    );

  const chosen = withPlaces(
    NOTHING_CHOSEN,
    (answers[0]?.places ?? []).map((it) => tools.withCaptions(it, picked)),
  );
  const [first] = chosen.choices;
  if (fact && first) {
    if (!first.place.actions.includes('claim')) return ['no fact'];
    if (!first.way) return first.place.ways.map(({ meaning }) => `asks: ${meaning}`);
    const [op = '', ...operand] = fact.split(' ');
    Object.assign(first, {
      action: 'claim',
      statement: { ...first.statement, op, operand: operand.join(' ') },
    });
  }
  const { items } = draftOf(chosen, '', 0);
  const requests = items.map(({ source: { method, url } }) => ({ method, url, headers: [] }));
  const selections = items.map(({ selection }) => selection);
  try {
    const { exchanges } = tools.preview(
      { plan: { requests, selections } },
      items.map(({ source }) => source),
    ).disclosed;
    const fields = exchanges.flatMap(({ fields }) =>
      fields.map(({ selector, value }) => `${selector} = ${value}`),
    );
    return [`${first?.place.label}:`, ...selections.flatMap(({ claims }) => claims), ...fields];
  } catch (error) {
    return [toProblem(error).code];
  }
}
