// A person who clicks a value, and then does what Jurat's window says. They know only the screen: they
// take what Jurat offers, and never look at a selector or at the page's data.
import type { Exchange } from '../../core-rs/bindings/node/src/types.ts';
import type { Either, Tab } from '../support/either-browser.ts';
import { find, inPage, until } from './screen.ts';
import type { Value } from './value.ts';

const PROOF_SECONDS = 240;

export interface Attempt {
  /** The text on the screen. */
  shown: string;
  /** What Jurat asked on the way. */
  questions: string[];
  /** What the picker told the extension of the click. */
  picked?: unknown;
  /** One of these three: a signed proof, what the review was about to prove, or why there is neither. */
  attestation?: string;
  reviewed?: Exchange[];
  refusal?: string;
}

type Step = Pick<Attempt, 'attestation' | 'reviewed' | 'refusal'> & { question?: string };

/** What the person saw at the click, and whether they mean to go beyond the review. */
interface Mind {
  text: string;
  around: string[];
  signs: boolean;
}

/** Runs in Jurat's window, and takes the next step there. It returns nothing while Jurat is busy. */
async function step({ signs, text, around }: Mind): Promise<Step | undefined> {
  const all = <E extends HTMLElement>(css: string) => [...document.querySelectorAll<E>(css)];
  const button = (name: RegExp) =>
    all<HTMLButtonElement>('button').find((it) => !it.disabled && name.test(it.textContent));
  const title = document.querySelector('h1')?.textContent ?? '';
  const notices = all('.notice').map((it) => it.textContent);
  if (!title || /Making/.test(title) || all('.busy').length > 0) return undefined;

  if (/is ready/.test(title)) {
    const settled = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) =>
        request.addEventListener('success', () => resolve(request.result)),
      );
    const database = await settled(indexedDB.open('jurat'));
    const proofs = database.transaction('proofs', 'readwrite').objectStore('proofs');
    const [{ attestation }] = await settled(proofs.getAll());
    await settled(proofs.clear());
    return { attestation };
  }
  if (/has changed/.test(title)) {
    button(/^(Use|Share) the new/)?.click();
    return { question: title };
  }
  if (/^Check/.test(title)) {
    const box = all<HTMLInputElement>('main > .check input, .notice .check input').find(
      (it) => !it.checked,
    );
    box?.click();
    if (box) return { question: box.closest('label')?.textContent ?? '' };
    if (all('[role=alert]').length > 0 && !/About \d/.test(document.body.textContent)) {
      return { refusal: notices.join(' ') };
    }
    const go = button(/^Make the proof/);
    if (!go) return undefined;
    if (signs) return void go.click();
    return new Promise((resolve) => {
      const keep = async ({ task }: { task: { approved: { exchanges: Exchange[] } } }) =>
        resolve({ reviewed: task.approved.exchanges });
      Object.assign(chrome.runtime, { sendMessage: keep });
      go.click();
    });
  }
  const answers = all('fieldset.card .answers button');
  if (answers.length > 0) {
    // Of the answers that read as the screen does, or else of all, the one with the most words from
    // near the value. A person who cannot tell takes none.
    const wordsOf = (of: string) => new Set(of.toLowerCase().match(/[\p{L}\d]+/gu));
    const [own, seen] = [wordsOf(text), around.map(wordsOf)];
    const weight = (word: string) => {
      const distance = own.has(word) ? -1 : seen.findIndex((words) => words.has(word));
      return distance < 0 ? 0 : 1 / (1 + distance);
    };
    const score = (answer: Element) =>
      [...wordsOf(answer.textContent)].reduce((sum, word) => sum + weight(word), 0);
    const alike = answers.filter((it) => it.querySelector('.value')?.textContent === text);
    const likely = alike.length > 0 ? alike : answers.filter((it) => score(it) > 0);
    const best = likely.filter((it) => score(it) === Math.max(...likely.map(score)));
    const taken = best.length === 1 ? best[0] : undefined;
    const listed = answers.map((it) => `${it === taken ? '(taken) ' : ''}${it.textContent}`);
    (taken ?? button(/^None of these/))?.click();
    return { question: `Which one? ${listed.join(' | ')}` };
  }
  const review = button(/^Review/);
  review?.click();
  return review ? undefined : { refusal: `${title}: ${notices.join(' ')}` };
}

/** Starts the picker from the toolbar. */
export async function startPicker(browser: Either, tab: Tab): Promise<void> {
  await browser.provePage(tab);
  const hasBar = () =>
    [...document.querySelectorAll('div')].some((it) =>
      it.shadowRoot?.textContent?.includes('Click the value'),
    );
  await until('the picker', () => inPage(tab, hasBar, null));
}

/** Runs in the page. Whether the picker's outline is around a point. */
function isOutlined({ x, y }: { x: number; y: number }): boolean {
  const parts = [...document.querySelectorAll('div')].flatMap((host) => [
    ...(host.shadowRoot?.querySelectorAll('[popover] > div:first-child') ?? []),
  ]);
  return parts
    .map((outline) => outline.getBoundingClientRect())
    .some((box) => box.left < x && x < box.right && box.top < y && y < box.bottom);
}

/** Clicks a value, and returns what was there. One that vanishes under the pointer is reached by the keys. */
async function pick(tab: Tab, value: Value): Promise<Omit<Mind, 'signs'>> {
  const { x, y, ...seen } = await find(tab, value);
  await tab.mouse.move(x, y);
  if (await find(tab, value, 3).catch(() => false)) {
    await tab.mouse.click(x, y);
    return seen;
  }
  await tab.mouse.move(1, 1);
  await until('the arrow keys to reach the value', async () => {
    await tab.keyboard.press('ArrowDown');
    return inPage(tab, isOutlined, { x, y });
  });
  await tab.keyboard.press('Enter');
  return seen;
}

/** Proves a value of the page that `tab` shows. Unless it `signs`, it stops at the review. */
export async function attempt(browser: Either, tab: Tab, value: Value, signs: boolean) {
  await tab.bringToFront();
  // Away from the last value, whose tooltip may cover this one.
  await tab.mouse.move(1, 1);
  await find(tab, value);
  await browser.home.evaluate(`globalThis.picked = undefined;
    globalThis.keepPick ??= (message) => { if (message.type === 'picked') picked = message.picked; };
    chrome.runtime.onMessage.addListener(keepPick)`);
  await startPicker(browser, tab);
  const seen = await pick(tab, value);
  const result: Attempt = { shown: seen.text, questions: [] };
  result.picked = await until('a pick', () => browser.home.evaluate('picked'), 10).catch(() => {});
  if (!result.picked) {
    await tab.keyboard.press('Escape');
    return { ...result, refusal: 'The picker did not take the click.' };
  }

  const window = await browser.windowAt('prove');
  let last: Step | undefined;
  async function advance() {
    const [before, now] = [last, await inPage(window, step, { ...seen, signs })];
    last = now;
    if (now?.question && now.question !== before?.question) result.questions.push(now.question);
    // A screen can be without a way on for a moment, while it is being drawn.
    if (now?.refusal) return now.refusal === before?.refusal ? now : undefined;
    return now?.question ? undefined : now;
  }
  const end = await until('the proof', advance, PROOF_SECONDS).catch(async () => ({
    refusal: `No end: ${await window.evaluate('document.body.textContent')}`,
  }));
  await window.close();
  return { ...result, ...end };
}
