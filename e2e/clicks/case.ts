/** One click, and what must come of it. */
export interface Case {
  name: string;
  /** The body as the browser has it. */
  shown: string;
  /** The body as the site sends it. By default that is `shown`, or an empty shell if there are calls. */
  sent?: string;
  /** The answers to the page's calls, by path. Anything but a string is JSON. */
  calls?: Record<string, unknown>;
  /** The CSS of what is clicked. */
  click: string;
  /** An operator and a bound, as a user types it. Without it the value is shown. */
  fact?: string;
  language?: string;
  /** The card's label, the claims and the shown fields. Or the question, or the refusal. */
  proves: string[];
}

export function table(rows: string[][], headings: string[] = []): string {
  const line = (cells: string[], tag: string) =>
    `<tr>${cells.map((it) => `<${tag}>${it}</${tag}>`).join('')}</tr>`;
  const head = headings.length > 0 ? `<thead>${line(headings, 'th')}</thead>` : '';
  return `<table id="t">${head}<tbody>${rows.map((cells) => line(cells, 'td')).join('')}</tbody></table>`;
}

export const cell = (row: number, column: number): string =>
  `tbody > tr:nth-child(${row}) > td:nth-child(${column})`;

/** One value under its caption. It is `#v`. */
export const captioned = (caption: string, value: string): string =>
  `<dl><dt>${caption}</dt><dd id="v">${value}</dd></dl>`;
