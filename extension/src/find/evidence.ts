// What speaks for each candidate, and whether it singles one out. There is no score in which a weak
// sign could outweigh another: a candidate wins only if no kind of evidence favours a rival.
import type { Answer } from './place.ts';

export interface Candidate {
  /** How much of what stands around the click it has around it too: within one ring, two rings, and so on. */
  near: number[];
  /** Other kinds of evidence. More is better, and differences below a half count for nothing. */
  signs: number[];
  /** Whether it could be taken without asking, if it had no rival. */
  isCredible(): boolean;
  /** The same for the rows of one list, between which the least difference in `near` counts. */
  list?: unknown;
  /** Throws if no proof can read it. */
  answer(): Answer;
}

function beats(a: Candidate, b: Candidate): boolean {
  const margin = a.list !== undefined && a.list === b.list ? 0.01 : 0.5;
  const at = ({ near }: Candidate, ring: number) => near[Math.min(ring, near.length - 1)] ?? 0;
  const rings = Array.from({ length: Math.max(a.near.length, b.near.length) }, (_, ring) => ring);
  const leads = [
    ...rings.map((ring) => (at(a, ring) - at(b, ring)) / margin),
    ...a.signs.map((sign, kind) => (sign - (b.signs[kind] ?? 0)) / 0.5),
  ];
  return leads.some((lead) => lead >= 1) && leads.every((lead) => lead > -1);
}

const weightOf = ({ near, signs }: Candidate) =>
  [near.at(-1) ?? 0, ...signs].reduce((sum, it) => sum + it);

/** All candidates with the likeliest first, and those among them that the first does not beat, with it. */
export function rank<C extends Candidate>(candidates: C[]): { ranked: C[]; level: C[] } {
  const ranked = candidates.toSorted((a, b) => weightOf(b) - weightOf(a));
  const first = ranked.reduce<C | undefined>(
    (best, it) => (!best || beats(it, best) ? it : best),
    undefined,
  );
  if (!first) return { ranked, level: [] };
  const level = [first, ...ranked.filter((it) => it !== first && !beats(first, it))];
  return { ranked: [...new Set([...level, ...ranked])], level };
}
