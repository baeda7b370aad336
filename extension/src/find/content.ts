// What an answer holds: elements, JSON, or both.
import { contentTypeOf, type Source } from '../capture/source.ts';
import { type Problem, toProblem } from '../shared/problem.ts';
import type { Core } from './core.ts';
import { countLeads, jsonInPage, valuesAfterLeads } from './embedded.ts';
import { container, type JsonValue, leaves, originOf, parseJson, parseJsonLines } from './json.ts';
import { elementsOf, type SentElement } from './outline.ts';
import { unpacked } from './packed.ts';

export interface Content {
  source: Source;
  text: string;
  /** Empty unless it is HTML or XML. */
  page: SentElement[];
  roots: JsonValue[];
  /** Of all the roots. */
  leaves: JsonValue[];
  /** Why no proof can read it as a page. */
  problem?: Problem;
  /** The selector of one of its JSON values. Throws if a proof cannot get to it. */
  selectorOf(value: JsonValue): string;
}

/** Values in the strings of a JSON answer that hold a script. */
function inCode(root: JsonValue): JsonValue {
  const scripts = leaves(root).filter(
    (it) => it.text.includes('":') && !originOf(it).ending.includes(' $'),
  );
  const script = {
    counts: countLeads(
      scripts.map(({ text }) => text),
      true,
    ),
    isEscaped: true,
  };
  return scripts.reduce((into, it) => valuesAfterLeads(it.text, script, into), container('object'));
}

function parse(
  source: Source,
  text: string,
  core: Core,
): Pick<Content, 'page' | 'roots' | 'problem'> {
  const whole = core.isJsonLines(contentTypeOf(source))
    ? parseJsonLines(text)
    : parseJson(text, core.jsonGuard(text));
  if (whole) return { page: [], roots: [whole, inCode(whole)] };
  try {
    const page = elementsOf(core.outline(source));
    const inText = () => [valuesAfterLeads(text, { counts: countLeads([text]) })];
    return { page, roots: page.length > 0 ? jsonInPage(page) : inText() };
  } catch (error) {
    return { page: [], roots: [], problem: toProblem(error) };
  }
}

export function contentOf(source: Source, core: Core): Content {
  const text = new TextDecoder().decode(source.bytes);
  const parsed = parse(source, text, core);
  const roots = parsed.roots.filter(({ children }) => children.length > 0).map(unpacked);
  const starts = new Map<string, string>();
  /** The core finds an element's CSS by trying it, which takes a parse of the page. */
  function startAt(element: number, json: string): string {
    const known = starts.get(element + json);
    if (known) return known;
    const [found] = core.suggest(source, [{ element, wanted: { json } }]);
    if (!found || 'problem' in found) throw found?.problem;
    starts.set(element + json, found.selector);
    return found.selector;
  }
  function selectorOf(value: JsonValue): string {
    const { element, ending, isPattern } = originOf(value);
    if (element === undefined) return core.canonicalSelector(ending);
    if (isPattern) return startAt(element, ending);
    const [, start = '', path] = /^(.*? \$)(?=$|[[ ])(.*)$/s.exec(ending) ?? [];
    return core.canonicalSelector(startAt(element, start) + path);
  }
  return { ...parsed, source, text, roots, leaves: roots.flatMap(leaves), selectorOf };
}
