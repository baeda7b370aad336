// The sites among which the user's own is hidden.
import { type Problem, ProblemError, toProblem } from '../shared/problem.ts';
import type { SiteReport } from '../shared/protocol.ts';

/** How many sites are probed at a time: well below the connections that a relay serves at once. */
const AT_ONCE = 8;

export type Member = SiteReport & { site: string };

export interface Ring {
  members: Member[];
  /** Sites of the list that cannot be members. */
  leftOut: { site: string; problem: Problem }[];
}

export const namesIn = ({ members }: Ring) => members.map(({ site }) => site);

async function meet(site: string, probe: (site: string) => Promise<SiteReport>) {
  try {
    const report = await probe(site);
    if (report.tls.version === '1.3') return { site, ...report };
    throw new ProblemError('ring_needs_tls13', 'site', 'It does not speak TLS 1.3.');
  } catch (error) {
    const problem = toProblem(error);
    if (problem.code === 'relay_unreachable') throw error;
    return { site, problem };
  }
}

/**
 * Fetches the certificates of every site. It is not told which is the user's, so neither the
 * connections that it makes nor the ring can depend on that.
 */
export async function fetchRing(
  sites: string[],
  probe: (site: string) => Promise<SiteReport>,
): Promise<Ring> {
  const ring: Ring = { members: [], leftOut: [] };
  for (let start = 0; start < sites.length; start += AT_ONCE) {
    const batch = sites.slice(start, start + AT_ONCE).map((site) => meet(site, probe));
    for (const met of await Promise.all(batch)) {
      if ('chain' in met) ring.members.push(met);
      else ring.leftOut.push(met);
    }
  }
  return ring;
}

/** Why this ring cannot hide the site, if it cannot. */
export function obstacleTo({ members, leftOut }: Ring, own: string): string | undefined {
  if (leftOut.some(({ site }) => site === own)) return `${own} itself cannot be hidden just now.`;
  return members.length < 2 ? `No other site is left to hide ${own} among.` : undefined;
}

/** The members that a verifier can rule out, since it sees the cipher and the group in use. */
export function toldApart({ members }: Ring, own: string): string[] {
  const looks = (member?: Member) => `${member?.tls.suite} ${member?.tls.group}`;
  const ownLooks = looks(members.find(({ site }) => site === own));
  return members.filter((member) => looks(member) !== ownLooks).map(({ site }) => site);
}
