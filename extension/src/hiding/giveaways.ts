import type { Preview } from '../shared/protocol.ts';
import { siteOf } from '../shared/urls.ts';

const AROUND = 24;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value ? Object.values(value).flatMap(textsIn) : [];
}

/** Wherever the verifier would read the site's name: `northbank`, for `api.northbank.example`. */
export function giveaways({ exchanges, exposure }: Preview, site: string): string[] {
  const [name = site] = siteOf(`https://${site}`).split('.');
  // A short name, such as `ing`, is part of too many words.
  const mention = name.length < 5 ? `(?<![a-z])${name}(?![a-z])` : name.replaceAll('-', '.?');
  const pattern = new RegExp(mention, 'gi');
  const found = textsIn([exchanges, exposure]).flatMap((text) =>
    [...text.matchAll(pattern)].map(({ index }) =>
      text.slice(Math.max(0, index - AROUND), index + name.length + AROUND),
    ),
  );
  return [...new Set(found)];
}

/** Those that the user has not seen. The browser does not show every header that a site sends. */
export function newGiveaways(approved: Preview, actual: Preview, site: string): string[] {
  const seen = new Set(giveaways(approved, site).map((text) => text.toLowerCase()));
  return giveaways(actual, site).filter((text) => !seen.has(text.toLowerCase()));
}
