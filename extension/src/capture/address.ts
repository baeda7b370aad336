// Which parts of a request's address, and whether its body, a proof shows.
import type { Source } from './source.ts';

/** The user's changes. The path and the body are shown unless hidden, and a query's values only if shown. */
export interface Address {
  /** By their text, so that an account number is hidden in every request that has it. */
  hiddenSegments: string[];
  /** Each as its request's key and its selector. */
  turned: string[];
}

export const NOTHING_CHANGED: Address = { hiddenSegments: [], turned: [] };

export interface RequestPart {
  selector: string;
  words: string;
  /** As data would have it. */
  value: string;
  isShown: boolean;
  /** The changes, with this part turned the other way. */
  turned(): Address;
}

const toggled = (list: string[], item: string) =>
  list.includes(item) ? list.filter((it) => it !== item) : [...list, item];

export function partsOfRequest({ key, url, body }: Source, address: Address): RequestPart[] {
  const { pathname, searchParams } = new URL(url);
  const segments = pathname
    .split('/')
    .slice(1)
    .map((segment, index) => ({
      selector: `request:path:${index}`,
      words: `/${segment}`,
      value:
        new URLSearchParams(`v=${segment.replace(/[&+]/g, encodeURIComponent)}`).get('v') ?? '',
      isShown: !address.hiddenSegments.includes(segment),
      turned: () => ({ ...address, hiddenSegments: toggled(address.hiddenSegments, segment) }),
    }));
  const own = (selector: string, words: string, value: string, isUsuallyShown: boolean) => ({
    ...{ selector, words, value },
    isShown: isUsuallyShown !== address.turned.includes(`${key} ${selector}`),
    turned: () => ({ ...address, turned: toggled(address.turned, `${key} ${selector}`) }),
  });
  return [
    ...segments.filter(({ value }) => value),
    ...[...new Map(searchParams)].map(([name, value]) =>
      own(`request:query:${name}`, `${name}=${value}`, value, false),
    ),
    // A body says what was asked, so the answer means little without it.
    ...(body ? [own('request:body', 'The text of the request', body, true)] : []),
  ];
}

/** The hidden parts that could be someone's number or name. A query's `page=1` is not. */
export const hiddenInAddress = (source: Source, address: Address): string[] =>
  partsOfRequest(source, address)
    .filter(
      ({ isShown, selector, value }) =>
        !isShown && (selector.startsWith('request:path') || value.length > 3),
    )
    .map(({ value }) => value);
