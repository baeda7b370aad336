// What it costs to prove where a value stands in a page, and a total over a list. All in `proxy` mode.
import { htmlResponse, statement, transactions, withTable, withValue } from './documents.ts';
import { type Figures, withProver } from './measure.ts';
import { megabytes, seconds, table } from './report.ts';
import type { Rig } from './rig.ts';
import type { Workload } from './workload.ts';

const [KB, MB] = [1000, 1_000_000];
const COSTS = ['up', 'down', 'time', "prover's CPU", "verifier's CPU", "prover's memory"];

function costs(it: Figures): string[] {
  const times = [it.total, it.proverCpu, it.verifierCpu].map(seconds);
  return [megabytes(it.up), megabytes(it.down), ...times, megabytes(it.memory, 0)];
}

function value(before: string, after = ''): Workload {
  const response = htmlResponse(withValue(before, after));
  return { requestBytes: 1024, response, reveal: ['css:#balance'] };
}

/** The same page with none of its body read. What that costs is the price of its TLS records. */
const unread = (page: Workload): Workload => ({ ...page, reveal: ['header:Content-Type'] });

function cells(count: number): Workload {
  const cell = (at: number) =>
    `css:#accounts tr:nth-child(${1 + Math.floor(at / 5)}) > td:nth-child(${1 + (at % 5)})`;
  const response = htmlResponse(withTable(50, statement(4 * MB)));
  return { requestBytes: 1024, response, reveal: Array.from({ length: count }, (_, i) => cell(i)) };
}

// A browser's memory never shrinks, so the cases that need more come later.
const PAGES = {
  'a value before 1 KB': () => value('', statement(KB)),
  'a value after 100 KB': () => value(statement(100 * KB)),
  'a value before 4 MB': () => value('', statement(4 * MB)),
  '1 cell before 4 MB': () => cells(1),
  '250 cells before 4 MB': () => cells(250),
  'only a header, of the 1 KB page': () => unread(value('', statement(KB))),
  'only a header, of the 4 MB page': () => unread(value('', statement(4 * MB))),
  'a value before 16 MB of bare tags': () => value('', '<i></i>'.repeat((16 * MB) / 7)),
  'a value after 0.5 MB': () => value(statement(0.5 * MB)),
  'a value after 5 MB': () => value(statement(5 * MB)),
};
type Page = keyof typeof PAGES;
/** These run once, and only natively. */
const NATIVE_ONLY: Page[] = [
  'only a header, of the 1 KB page',
  'only a header, of the 4 MB page',
  'a value before 16 MB of bare tags',
  'a value after 0.5 MB',
  'a value after 5 MB',
];

export async function pages(rig: Rig): Promise<void> {
  const rows: string[][] = [];
  const names = Object.keys(PAGES) as Page[];
  for (const prover of ['native', 'Chromium', 'Firefox'] as const) {
    await withProver(rig, prover, async (measure) => {
      for (const name of names.filter(
        (name) => prover === 'native' || !NATIVE_ONLY.includes(name),
      )) {
        const runs = prover === 'native' && !NATIVE_ONLY.includes(name) ? 3 : 1;
        const it = await measure({ workload: PAGES[name](), mode: 'proxy', runs });
        rows.push([prover, name, ...costs(it)]);
      }
    });
  }
  table('Pages', ['prover', 'page', ...COSTS], rows);
}

export function totals(rig: Rig): Promise<void> {
  const claims = ["sum($.tx[?@.kind=='salary' && @.day>='2026-10-01'].amount) >= 9000"];
  return withProver(rig, 'native', async (measure) => {
    const rows: (string | number)[][] = [];
    const prove = async (count: number, runs: number) => {
      const workload = { requestBytes: 1024, response: transactions(count), reveal: [], claims };
      const it = await measure({ workload, mode: 'proxy', runs });
      rows.push([count, megabytes(workload.response.length), ...costs(it)]);
    };
    await prove(500, 3);
    await prove(5000, 1);
    table('Totals', ['transactions', 'response', ...COSTS], rows);
  });
}
