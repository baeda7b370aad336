// CPU time from /proc. Where there is none, the figures are NaN.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

const SECONDS_A_TICK = 0.01;

function stat(pid: number | string) {
  try {
    const text = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
    const name = text.slice(text.indexOf('(') + 1, text.lastIndexOf(')'));
    const seconds = (Number(fields[11]) + Number(fields[12])) * SECONDS_A_TICK;
    return [{ pid: Number(pid), parent: Number(fields[1]), name, seconds }];
  } catch {
    return [];
  }
}

export function processSeconds(pid: number | undefined): number {
  return stat(pid ?? 'none')[0]?.seconds ?? Number.NaN;
}

/** Of the browser that this program started, with all its processes. */
export function browserSeconds(): number {
  if (!existsSync('/proc/self')) return Number.NaN;
  const all = readdirSync('/proc').flatMap((pid) => (/^\d+$/.test(pid) ? stat(pid) : []));
  const below = (parent: number) => all.filter((child) => child.parent === parent);
  const total = ({ pid, seconds }: (typeof all)[number]): number =>
    below(pid).reduce((sum, child) => sum + total(child), seconds);
  const browsers = below(process.pid).filter(({ name }) => /chrom|firefox/.test(name));
  return browsers.reduce((sum, browser) => sum + total(browser), 0);
}
