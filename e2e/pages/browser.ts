// Chromium's reading of a page. No script of the page runs, and no request leaves the browser.
// The functions that run in the page name no inner function: tsx would wrap it in a helper of its own.
import { chromium } from '@playwright/test';
import { SetupError } from '../../scripts/lib/run.ts';
import { findChromium } from '../support/chromium.ts';

export interface Page {
  /** The group in which it is reported. */
  source: string;
  name: string;
  body: Buffer;
  contentType: string;
}

/** What is asked of a page: an element's text, one of its attributes, or a count of elements. */
export interface Question {
  css: string;
  attribute?: string;
  counts?: boolean;
}

/** An element, with its names escaped for CSS. */
export interface Outlined {
  name: string;
  /** Its parent's place in the outline. The root has -1. */
  parent: number;
  /** Among its siblings, from 1. */
  position: number;
  /** `#id`, and each `.class`. */
  labels: string[];
  showsText: boolean;
  hasLink: boolean;
}

const ADDRESS = 'http://pages.example/';
/** Their text is no part of the text of an element around them. */
const HIDING = 'script, style, title, textarea, iframe, noscript, template';

export type Reader = Awaited<ReturnType<typeof startReader>>;

export async function startReader() {
  const executablePath = findChromium();
  if (!executablePath) throw new SetupError('Install Chromium, or name it in JURAT_CHROMIUM.');
  const args = ['--host-resolver-rules=MAP * ~NOTFOUND', '--no-proxy-server'];
  const browser = await chromium.launch({ executablePath, args });
  const tab = await browser.newPage({ offline: true, serviceWorkers: 'block' });
  let next: Page | undefined;
  await tab.route('**', (route) => {
    const page = route.request().url() === ADDRESS ? next : undefined;
    // An empty answer, unlike an error, leaves a page that redirects where it is.
    if (!page) return route.fulfill({ status: 204 });
    next = undefined;
    // With scripts turned off in place of this policy, `noscript` would be parsed in another way.
    const policy = { 'Content-Security-Policy': "default-src 'none'" };
    return route.fulfill({ body: page.body, contentType: page.contentType, headers: policy });
  });
  return {
    version: browser.version(),
    async open(page: Page) {
      next = page;
      await tab.goto(ADDRESS, { waitUntil: 'domcontentloaded' });
    },
    outline: () => tab.evaluate(outline, HIDING),
    /** `null` where nothing matches. */
    answers: (questions: Question[]) => tab.evaluate(answers, { questions, hiding: HIDING }),
    close: () => browser.close(),
  };
}

function outline(hiding: string): Outlined[] {
  const all = [...document.querySelectorAll('*')];
  const places = new Map<Element | null, number>(all.map((element, place) => [element, place]));
  const children = new Map<Element | null, number>();
  return all.map((element) => {
    const position = (children.get(element.parentElement) ?? 0) + 1;
    children.set(element.parentElement, position);
    const id = element.getAttribute('id');
    const hasText = [...element.childNodes].some((it) => it instanceof Text && it.data.trim());
    return {
      name: CSS.escape(element.localName),
      parent: places.get(element.parentElement) ?? -1,
      position,
      labels: [
        ...(id ? [`#${CSS.escape(id)}`] : []),
        ...[...element.classList].map((name) => `.${CSS.escape(name)}`),
      ],
      showsText: hasText && !element.closest(hiding),
      hasLink: element.hasAttribute('href'),
    };
  });
}

function answers({ questions, hiding }: { questions: Question[]; hiding: string }) {
  return questions.map(({ css, attribute, counts }) => {
    if (counts) return String(document.querySelectorAll(css).length);
    const element = document.querySelector(css);
    if (!element) return null;
    if (attribute) return element.getAttribute(attribute);
    const copy = element.cloneNode(true) as Element;
    for (const hidden of copy.querySelectorAll(hiding)) hidden.remove();
    for (const lineBreak of copy.querySelectorAll('br')) lineBreak.replaceWith(' ');
    const words = (copy.textContent ?? '').split(/[ \t\n\f\r]+/);
    return words.filter(Boolean).join(' ');
  });
}
