// The JSON that a page carries in its scripts and attributes, each under a selector that names it alone.
import { type JsonValue, parseValue } from './json.ts';

/** The left side of `window.STATE = {"…`, where JSON seems to follow. */
const ASSIGNMENT = /(?<![\w$.])(?:(?:var|let|const) )?[\w$.]{1,64} ?=(?=\s*(?:\[\s*)?\{\s*")/g;
/** Each is parsed up to its script's end, and a bundle can have thousands. */
const MAX_ASSIGNMENTS = 16;

/** A name with many digits may be an account's number, and a selector is shown. */
const isPlain = (name: string) => /^[\w.:-]{1,64}$/.test(name) && !/(\d\D*){4}/.test(name);

/** CSS that matches only this element, by its id or by one of `others`. */
function cssOf(element: Element, ...others: string[]): string | undefined {
  const byId = isPlain(element.id) ? [`#${CSS.escape(element.id)}`] : [];
  return [...byId, ...others]
    .map((css) => CSS.escape(element.localName) + css)
    .find((css) => element.ownerDocument.querySelectorAll(css).length === 1);
}

function inScripts(page: Document): (JsonValue | undefined)[] {
  const scripts = [...page.querySelectorAll<HTMLScriptElement>('script:not(noscript *)')];
  // A proof reads a run of blanks as one, when it looks for a left side.
  const collapsed = (texts: HTMLScriptElement[]) =>
    texts.map(({ text }) => text.replace(/\s+/g, ' ')).join('\n');
  const everyScript = collapsed(scripts);
  return scripts.flatMap((script) => {
    const { text, type } = script;
    const css = cssOf(script, ...(/^[\w/+.-]+$/.test(type) ? [`[type="${type}"]`] : []));
    const whole = css && parseValue(text, `css:${css} $`, 'whole');
    if (whole) return [whole];
    // A named script spares the proof the rest of the page.
    const [start, searched] = css ? [`css:${css} `, collapsed([script])] : ['', everyScript];
    return [...text.matchAll(ASSIGNMENT)]
      .slice(0, MAX_ASSIGNMENTS)
      .filter(([left]) => searched.indexOf(left) === searched.lastIndexOf(left))
      .map(({ 0: left, index }) =>
        parseValue(text.slice(index + left.length), `${start}after:${left} $`, 'start'),
      );
  });
}

function inAttributes(page: Document): (JsonValue | undefined)[] {
  return [...page.querySelectorAll('*:not(noscript *)')].flatMap((element) =>
    [...element.attributes]
      .filter(({ name, value }) => /^\[?\{"/.test(value) && /^[a-z][\w-]*$/.test(name))
      .map(({ name, value }) => {
        const css = cssOf(element, `[${name}]`);
        return css ? parseValue(value, `css:${css}@${name} $`, 'whole') : undefined;
      }),
  );
}

export function jsonInPage(html: string): JsonValue[] {
  const page = new DOMParser().parseFromString(html, 'text/html');
  return [...inScripts(page), ...inAttributes(page)].filter((root) => root !== undefined);
}
