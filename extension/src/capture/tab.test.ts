import { expect, test, vi } from 'vitest';
import { cookiesFor } from './cookies.ts';
import { sourcesOf } from './source.ts';
import { readCalls } from './tab.ts';

vi.mock('wxt/browser', () => {
  const inFrame = (origin: string, path: string) => {
    const call = {
      method: 'GET',
      url: `https://bank.example/${path}`,
      frame: 'https://bank.example',
      headers: [],
      withCookies: true,
      sentAt: 1,
      status: 200,
      responseHeaders: [],
      content: '{}',
    };
    const about = { origin, url: `${origin}/`, isTop: path === 'own', ancestors: [] };
    return { result: { ...about, calls: [JSON.stringify(call)] } };
  };
  const frames = [
    inFrame('https://bank.example', 'own'),
    inFrame('https://advert.example', 'forged'),
    inFrame('null', 'sandboxed'),
  ];
  // The second tab is frozen.
  const executeScript = ({ target }: { target: { tabId: number } }) =>
    new Promise((resolve) => target.tabId === 1 && resolve(frames));
  const cookies = { getAll: async () => [{ name: 'session', value: 's' }] };
  return { browser: { scripting: { executeScript }, cookies, tabs: { get: async () => ({}) } } };
});

test('a frame of another site gets none of the page’s cookies, whoever it says it is', async () => {
  const sources = sourcesOf((await readCalls(1)) ?? []);
  const sent = sources.map(async (source) => [
    source.url,
    await cookiesFor(source, 'https://bank.example'),
  ]);
  expect(await Promise.all(sent)).toEqual([
    ['https://bank.example/own', [['session', 's']]],
    ['https://bank.example/forged', []],
  ]);
});

test('a tab that never answers is given up on', async () => {
  vi.useFakeTimers();
  const calls = readCalls(2);
  await vi.runAllTimersAsync();
  expect(await calls).toBeUndefined();
  vi.useRealTimers();
});
