import type { Preview } from '../shared/protocol.ts';
import { siteOf } from '../shared/urls.ts';

const AROUND = 24;
const COMMON_HOST = /^(www\d*|v\d+|api|apps?|m|my|web|online|secure|login|portal|bank|banking)$/;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/**
 * The labels that set a site apart in its ring: `northbank` for `api.northbank.example`, and `alpha`
 * for `alpha.platform.example` beside `bravo.platform.example`. Beside `northbank.com`, it is all of
 * `northbank.de`. If nothing else does, its whole name does.
 */
function namesOf(site: string, ring: string[]): string[] {
  const domain = siteOf(`https://${site}`);
  const suffixLength = domain.split('.').length - 1;
  const [owner = site, ...hosts] = site.split('.').reverse().slice(suffixLength);
  const isShared = (label: string) => ring.every((other) => other.split('.').includes(label));
  const labels = [owner, ...hosts.filter((label) => !COMMON_HOST.test(label))].filter(
    (label) => !isShared(label),
  );
  const spansDomains = ring.some((other) => siteOf(`https://${other}`) !== domain);
  if (spansDomains && isShared(owner)) labels.push(domain);
  return labels.length > 0 ? labels : [site];
}

/** A short name, such as `ing`, is part of too many words. A long one may be written apart. */
const mentionOf = (name: string) =>
  name.length < 5 ? `(?<![a-z])${name}(?![a-z])` : [...name.replace(/[-.]/g, '')].join('[\\W_]?');

/** Wherever the verifier would read the site's name. */
export function giveaways(preview: Preview, site: string, ring: string[]): string[] {
  const patterns = namesOf(site, ring).map((name) => new RegExp(mentionOf(name), 'gi'));
  const found = textsIn([preview.exchanges, preview.exposure]).flatMap((text) =>
    patterns
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .map(({ index, 0: name }) =>
        text.slice(Math.max(0, index - AROUND), index + name.length + AROUND),
      ),
  );
  return [...new Set(found)];
}

/** Those that the user has not seen. The browser does not show every header that a site sends. */
export function newGiveaways(
  approved: Preview,
  actual: Preview,
  site: string,
  ring: string[],
): string[] {
  const seen = new Set(giveaways(approved, site, ring).map((text) => text.toLowerCase()));
  return giveaways(actual, site, ring).filter((text) => !seen.has(text.toLowerCase()));
}
