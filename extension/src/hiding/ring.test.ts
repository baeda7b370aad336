import { expect, test } from 'vitest';
import { ProblemError } from '../shared/problem.ts';
import type { SiteReport } from '../shared/protocol.ts';
import { fetchRing, obstacleTo, toldApart } from './ring.ts';

async function probe(site: string): Promise<SiteReport> {
  if (site === 'down') throw new ProblemError('site_unreachable', 'network', 'refused');
  const version = site === 'old' ? '1.2' : '1.3';
  const group = site === 'odd' ? 'secp256r1' : 'x25519';
  return { chain: `chain of ${site}`, tls: { version, suite: 'aes', group } };
}

test('every site is fetched once and in order, a few at a time', async () => {
  const sites = Array.from({ length: 64 }, (_, index) => `s${index}`);
  const asked: string[] = [];
  let [open, most] = [0, 0];
  const { members } = await fetchRing(sites, (site) => {
    asked.push(site);
    most = Math.max(most, ++open);
    return probe(site).finally(() => open--);
  });
  expect(asked).toEqual(sites);
  expect(members.map(({ chain }) => chain)).toEqual(sites.map((site) => `chain of ${site}`));
  expect(most).toBe(8);
});

test('a site that is unreachable or lacks TLS 1.3 is left out, with the cause', async () => {
  const ring = await fetchRing(['a', 'b', 'down', 'old'], probe);
  expect(ring.leftOut.map(({ site, problem }) => [site, problem.code])).toEqual([
    ['down', 'site_unreachable'],
    ['old', 'ring_needs_tls13'],
  ]);
  expect(obstacleTo(ring, 'a')).toBeUndefined();
  expect(obstacleTo(ring, 'old')).toMatch(/old itself/);
  expect(obstacleTo(await fetchRing(['a', 'down'], probe), 'a')).toMatch(/No other site/);
});

test('a relay that is off is not blamed on the sites', async () => {
  const off = () => Promise.reject(new ProblemError('relay_unreachable', 'network', 'off'));
  await expect(fetchRing(['a', 'b'], off)).rejects.toMatchObject({ code: 'relay_unreachable' });
});

test('members with another cipher or group are no cover', async () => {
  const ring = await fetchRing(['a', 'b', 'odd'], probe);
  expect(toldApart(ring, 'a')).toEqual(['odd']);
  expect(toldApart(ring, 'odd')).toEqual(['a', 'b']);
});
