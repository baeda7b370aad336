import type { Page } from './browser.ts';

export interface Outcome {
  page: Page;
  selector: string;
  /** Chromium's answer, or `null` if it has none. */
  expected: string | null;
  /** Jurat gives one of these two. */
  value?: string;
  refusal?: string;
}

export const isProven = (it: Outcome) => it.value !== undefined;
export const isDifferent = (it: Outcome) => isProven(it) && it.value !== it.expected;

/** The largest group first. */
function grouped(outcomes: Outcome[], key: (it: Outcome) => string): [string, Outcome[]][] {
  const groups = new Map<string, Outcome[]>();
  for (const it of outcomes) groups.set(key(it), [...(groups.get(key(it)) ?? []), it]);
  return [...groups].sort(([, a], [, b]) => b.length - a.length);
}

/** A refusal without its selector and its count of matches. */
function cause({ refusal = '' }: Outcome): string {
  return refusal.replace(/^`.*?`: /, '').replace(/^\d+/, 'N');
}

function counts(outcomes: Outcome[]) {
  return {
    pages: new Set(outcomes.map((it) => it.page)).size,
    selectors: outcomes.length,
    proven: outcomes.filter((it) => isProven(it) && !isDifferent(it)).length,
    refused: outcomes.filter((it) => !isProven(it)).length,
    different: outcomes.filter(isDifferent).length,
  };
}

/** Prints the counts for each source, the refusals by cause, and every value that differs. */
export function report(title: string, outcomes: Outcome[], listsRefusals = false): void {
  console.log(`\n${title}`);
  const sources = grouped(outcomes, (it) => it.page.source);
  if (sources.length > 1) sources.push(['all', outcomes]);
  console.table(Object.fromEntries(sources.map(([source, own]) => [source, counts(own)])));
  const refused = outcomes.filter((it) => !isProven(it));
  for (const [text, own] of grouped(refused, cause)) {
    console.log(`${own.length} refused: ${text}`);
    for (const it of listsRefusals ? own : []) console.log(`    ${it.page.name} ${it.selector}`);
  }
  for (const { page, selector, expected, value } of outcomes.filter(isDifferent)) {
    console.log(`DIFFERENT: ${page.name}`, { selector, chromium: expected, jurat: value });
  }
}
