import { afterEach, expect, test, vi } from 'vitest';
import { cookiesFor } from './cookies.ts';
import type { Source } from './source.ts';
import { fetchSource } from './tab.ts';

const PAGE = 'https://bank.example';

const { tabs, executeScript } = vi.hoisted(() => ({
  tabs: new Map<number, string>(),
  executeScript: vi.fn(),
}));

vi.mock('wxt/browser', () => {
  const stores: Record<string, object[]> = {
    'firefox-default': [
      { name: 'session', value: 'private' },
      { name: 'isolated', value: 'own', firstPartyDomain: 'bank.example' },
      { name: 'isolated', value: 'framed', firstPartyDomain: 'shop.example' },
      { name: 'chip', value: 'own', partitionKey: { topLevelSite: 'https://bank.example' } },
      { name: 'chip', value: 'framed', partitionKey: { topLevelSite: 'https://shop.example' } },
    ],
    framed: [
      { name: 'lax', value: '1', sameSite: 'lax' },
      { name: 'unmarked', value: '1', sameSite: 'unspecified' },
      { name: 'none', value: '1', sameSite: 'no_restriction' },
      ...['shop', 'other'].map((value) => ({
        name: 'chip',
        value,
        sameSite: 'no_restriction',
        partitionKey: { topLevelSite: `https://${value}.example`, hasCrossSiteAncestor: true },
      })),
    ],
    'firefox-container-2': [{ name: 'session', value: 'work' }],
  };
  const get = async (id: number) =>
    tabs.has(id) ? { cookieStoreId: tabs.get(id) } : Promise.reject(new Error('No tab'));
  const getAll = async ({ storeId = 'firefox-default' }) => stores[storeId];
  return { browser: { tabs: { get }, cookies: { getAll }, scripting: { executeScript } } };
});

afterEach(() => vi.unstubAllGlobals());

function readIn(store: string) {
  tabs.set(1, store);
  const result = { status: 200, responseHeaders: [], dataUrl: 'data:,e30=' };
  executeScript.mockResolvedValueOnce([{ result }]);
  return fetchSource(`${PAGE}/api`, [], 1);
}

test('cookies that the browser keeps for use under another site are not sent', async () => {
  expect(await cookiesFor(await readIn('firefox-default'), PAGE)).toEqual([
    ['session', 'private'],
    ['isolated', 'own'],
    ['chip', 'own'],
  ]);
});

test('a frame in another site’s page gets the cookies that it has there, and the page gets none', async () => {
  const [source, shop] = [await readIn('framed'), 'https://shop.example'];
  const sent = async (changes: Partial<Source>) =>
    (await cookiesFor({ ...source, ...changes }, shop)).map((cookie) => cookie.join('='));
  expect(await sent({ frame: PAGE, thirdParty: 'partitioned' })).toEqual(['chip=shop']);
  expect(await sent({ frame: PAGE, thirdParty: 'unpartitioned' })).toEqual(['none=1', 'chip=shop']);
  expect(await sent({ frame: shop })).toEqual([]);
  expect(await sent({ frame: 'https://ad.example', thirdParty: 'unpartitioned' })).toEqual([]);
});

test('a container’s login is used even after its tab is closed', async () => {
  const source = await readIn('firefox-container-2');
  tabs.clear();
  expect(await cookiesFor(source, PAGE)).toEqual([['session', 'work']]);
});

test('a container’s page is never read with the login of no container', async () => {
  const fetch = vi.fn();
  vi.stubGlobal('fetch', fetch);
  tabs.set(1, 'firefox-container-2');
  executeScript.mockRejectedValueOnce(new Error('Missing host permission for the tab'));
  await expect(fetchSource(`${PAGE}/api`, [], 1)).rejects.toThrow(/container/);
  await expect(fetchSource('https://api.bank.example/', [], undefined, 1)).rejects.toThrow(
    /container/,
  );
  expect(fetch).not.toHaveBeenCalled();
});
