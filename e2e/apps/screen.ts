// Finds things on an application's screen, in either browser, and clicks them with the mouse.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Tab } from '../support/either-browser.ts';
import type { Value, View } from './value.ts';

/** Calls a function inside a page. The script runner adds calls of `__name` to its source. */
export function inPage<A, R>(tab: Pick<Tab, 'evaluate'>, work: (argument: A) => R, argument: A) {
  const script = `((__name) => (${work})(${JSON.stringify(argument)}))((it) => it)`;
  return tab.evaluate(script) as Promise<Awaited<R>>;
}

/** Asks until there is an answer. A page that is still loading may fail to give one. */
export async function until<T>(what: string, ask: () => Promise<T | undefined>, seconds = 60) {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(150)) {
    const answer = await ask().catch(() => undefined);
    if (answer) return answer;
  }
  throw new Error(`Waited in vain for ${what}.`);
}

type Target = Pick<Value, 'at' | 'frame'> & Partial<Pick<Value, 'shows'>>;

/** Runs in the page. Scrolls to a text, and says where it is if nothing covers it. */
function spot({ at, frame, pattern }: { at: string; frame?: string; pattern?: string }) {
  const holder = frame ? document.querySelector<HTMLIFrameElement>(frame) : undefined;
  const page = frame ? holder?.contentDocument : document;
  if (page?.readyState !== 'complete') return undefined;
  // The parts are CSS and texts in turn.
  let found: Element[] = [page.documentElement];
  for (const [index, part] of at.split(/:contains\((.*?)\)/).entries()) {
    if (index % 2) found = found.filter((it) => it.textContent?.includes(part));
    else if (part) found = found.flatMap((it) => [...it.querySelectorAll(`:scope ${part}`)]);
  }
  const element = found.find((it) => it.getClientRects().length > 0);
  if (!element) return undefined;
  element.scrollIntoView({ block: 'nearest', behavior: 'instant' });

  const textsOf = (node: Node): Node[] =>
    node.nodeType === Node.TEXT_NODE
      ? [node]
      : [...((node as Element).shadowRoot ?? node).childNodes].flatMap(textsOf);
  const field = element.tagName === 'INPUT' ? (element as HTMLInputElement) : undefined;
  const texts = textsOf(element);
  const all = field?.value ?? texts.map((node) => node.nodeValue).join('');
  const match = new RegExp(pattern ?? '').exec(all);
  if (!match) return undefined;
  let box = element.getBoundingClientRect();
  let offset = match.index;
  for (const node of pattern ? texts : []) {
    const length = node.nodeValue?.length ?? 0;
    if (offset >= 0 && offset < length) {
      const range = page.createRange();
      range.setStart(node, offset);
      range.setEnd(node, offset + 1);
      box = range.getBoundingClientRect();
    }
    offset -= length;
  }
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  if (!element.contains(page.elementFromPoint(x, y))) {
    element.scrollIntoView({ block: 'center', behavior: 'instant' });
    return undefined;
  }
  const { left = 0, top = 0 } = holder?.getBoundingClientRect() ?? {};
  // What a person sees near it: the text of ever larger parts of the screen.
  const around: string[] = [];
  for (let part = element as HTMLElement | null; part; part = part.parentElement) {
    // biome-ignore lint/performance/useDomNodeTextContent: hidden text is not on the screen
    const seen = part.innerText;
    if (seen.length < 600) around.push(seen);
  }
  return { x: x + left, y: y + top, text: match[0], around };
}

/** Waits until a target is in sight and stands still. */
export async function find(tab: Tab, { at, frame, shows }: Target, seconds?: number) {
  const pattern =
    typeof shows === 'string' ? shows.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&') : shows?.source;
  let last = '';
  return until(
    `${shows ?? 'an element'} at ${at}`,
    async () => {
      const [before, now] = [last, await inPage(tab, spot, { at, frame, pattern })];
      last = JSON.stringify(now);
      return last === before ? now : undefined;
    },
    seconds,
  );
}

/** Clicks on a target, and returns its text. */
export async function click(tab: Tab, target: Target): Promise<string> {
  const { x, y, text } = await find(tab, target);
  await tab.mouse.click(x, y);
  return text;
}

export async function show(tab: Tab, origin: string, { path, steps = [] }: View): Promise<void> {
  await tab.bringToFront();
  await tab.goto(origin + path);
  for (const at of steps) await click(tab, { at });
}
