import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../scripts/lib/run.ts';

const DOC = join(root, 'docs/performance.md');
const writes = process.argv.includes('--write');

export const megabytes = (bytes: number, digits = 2) => `${(bytes / 1e6).toFixed(digits)} MB`;
export const seconds = (value: number) => `${value.toFixed(2)} s`;
export const size = (bytes: number) =>
  bytes < 1024 ? `${bytes} B` : bytes < 1 << 20 ? `${bytes / 1024} KB` : `${bytes / (1 << 20)} MB`;

/** Prints a table. With `--write` it also replaces the one of this name in the docs. */
export function table(name: string, header: string[], rows: (string | number)[][]): void {
  const lines = [header, header.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
  console.log(`\n${name}\n\n${lines.join('\n')}`);
  if (!writes) return;
  const marked = new RegExp(`(<!-- ${name} -->\n)(?:\\|.*\n)*`);
  const text = readFileSync(DOC, 'utf8');
  if (!marked.test(text)) throw new Error(`docs/performance.md has no place for "${name}".`);
  writeFileSync(
    DOC,
    text.replace(marked, (_, mark) => `${mark}${lines.join('\n')}\n`),
  );
}

export interface Bar {
  label: string;
  value: number;
  /** Another program's figure, drawn in grey. */
  theirs?: boolean;
}

/** With `--write`, draws groups of horizontal bars into docs/images/NAME.svg. */
export function chart(name: string, title: string, unit: string, groups: Bar[][]): void {
  if (!writes) return;
  const [left, span, step] = [250, 400, 22];
  const most = Math.max(...groups.flat().map((bar) => bar.value));
  let y = 30;
  const shapes = groups.flatMap((bars) => {
    y += 10;
    return bars.map(({ label, value, theirs }) => {
      const width = Math.max(1, Math.round((span * value) / most));
      y += step;
      return [
        `<text x="${left - 8}" y="${y - 7}" text-anchor="end">${label}</text>`,
        `<rect x="${left}" y="${y - 20}" width="${width}" height="17" fill="${theirs ? '#9aa3ad' : '#1f6f5c'}"/>`,
        `<text x="${left + width + 6}" y="${y - 7}">${value.toFixed(value < 10 ? 2 : 1)} ${unit}</text>`,
      ].join('');
    });
  });
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 740 ${y + 12}" font-family="sans-serif" font-size="13" fill="#1c2227">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/>`,
    `<text x="12" y="24" font-size="15" font-weight="bold">${title}</text>`,
    ...shapes,
    '</svg>\n',
  ];
  writeFileSync(join(root, `docs/images/${name}.svg`), svg.join('\n'));
}
