// The headers that a browser adds by itself and shows to no script: fetch metadata and client hints.
// Sites refuse requests by them, so they are worked out from what the browser says, never from a page.
import type { Header } from '../shared/protocol.ts';
import { siteOf } from '../shared/urls.ts';
import { headerValue, type Source } from './source.ts';

type Hint = string | boolean | string[] | { brand: string; version: string }[];

interface Agent {
  /** Only Chromium has it, and only Chromium sends hints. */
  userAgentData?: { getHighEntropyValues(names: string[]): Promise<Record<string, Hint>> };
  globalPrivacyControl?: boolean;
}

/** Each hint's header, after `Sec-CH-UA`, by its name in `userAgentData`. */
const USUAL_HINTS = { brands: '', mobile: '-Mobile', platform: '-Platform' };
const ASKED_HINTS = {
  architecture: '-Arch',
  bitness: '-Bitness',
  formFactors: '-Form-Factors',
  fullVersionList: '-Full-Version-List',
  model: '-Model',
  platformVersion: '-Platform-Version',
  uaFullVersion: '-Full-Version',
  wow64: '-WoW64',
};

/** By origin, the Accept-CH of its last page that was read. A browser keeps the same list. */
const accepted = new Map<string, string[]>();

export function noteAcceptedHints({ url, responseHeaders }: Source): void {
  const names = headerValue(responseHeaders, 'accept-ch')
    ?.toLowerCase()
    .split(/\s*,\s*/);
  if (names) accepted.set(new URL(url).origin, names);
}

/** A value as a structured field (RFC 8941). */
function fieldOf(hint: Hint): string {
  if (typeof hint === 'boolean') return hint ? '?1' : '?0';
  if (typeof hint === 'string') return JSON.stringify(hint);
  return hint
    .map((it) =>
      typeof it === 'string' ? fieldOf(it) : `${fieldOf(it.brand)};v=${fieldOf(it.version)}`,
    )
    .join(', ');
}

/** What the browser tells a site about itself. Only the page's own origin is given what it asks for. */
export async function clientHints({ url }: Source, page: string): Promise<Header[]> {
  const { userAgentData, globalPrivacyControl } = navigator as Agent;
  const values = (await userAgentData?.getHighEntropyValues(Object.keys(ASKED_HINTS))) ?? {};
  const asked = (new URL(url).origin === page && accepted.get(page)) || [];
  const hints = Object.entries({ ...USUAL_HINTS, ...ASKED_HINTS }).flatMap(
    ([key, end]): Header[] => {
      const [name, value] = [`Sec-CH-UA${end}`, values[key]];
      const isSent = key in USUAL_HINTS || asked.includes(name.toLowerCase());
      return isSent && value !== undefined ? [[name, fieldOf(value)]] : [];
    },
  );
  return globalPrivacyControl ? [...hints, ['Sec-GPC', '1']] : hints;
}

function relation(url: string, initiator?: string): string {
  if (initiator === undefined) return 'none';
  if (new URL(url).origin === initiator) return 'same-origin';
  return initiator.startsWith('https://') && siteOf(initiator) === siteOf(url)
    ? 'same-site'
    : 'cross-site';
}

/** The `Sec-Fetch-*` headers of a request. `caller` is the origin of the page or frame that holds it. */
export function fetchMetadata(source: Source, caller: string): Header[] {
  const { url, navigation, mode = 'cors', thirdParty, withCookies } = source;
  const headers: Header[] = [
    ['Sec-Fetch-Site', relation(url, navigation ? navigation.from : caller)],
    ['Sec-Fetch-Mode', navigation ? 'navigate' : mode],
    ['Sec-Fetch-Dest', navigation?.into ?? 'empty'],
  ];
  // Whether a person started it is not kept. That is usual for a page, and not for a frame.
  if (navigation?.into === 'document') headers.push(['Sec-Fetch-User', '?1']);
  if (thirdParty && withCookies) {
    headers.push(['Sec-Fetch-Storage-Access', thirdParty === 'partitioned' ? 'none' : 'active']);
  }
  return headers;
}
