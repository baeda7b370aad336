import { expect, test, vi } from 'vitest';
import type { Template } from '../worker/tools.ts';
import { draftFrom } from './from-template.ts';

vi.mock('wxt/browser', () => {
  const url = 'https://bank.example/';
  const tabs = [
    { id: 1, url, lastAccessed: 1, cookieStoreId: 'firefox-container-1' },
    { id: 2, url, lastAccessed: 2, cookieStoreId: 'firefox-container-2' },
  ];
  const get = async (id: number) => tabs.find((tab) => tab.id === id);
  return { browser: { tabs: { query: async () => [...tabs], get } } };
});
// Only the tab that was used earlier has made the call.
vi.mock('./tab.ts', () => ({
  readCalls: async (id: number) =>
    id === 1
      ? [
          {
            method: 'GET',
            url: 'https://bank.example/api',
            headers: [],
            status: 200,
            responseHeaders: [],
            content: '{}',
          },
        ]
      : [],
}));
vi.mock('../worker/client.ts', () => ({
  tools: async () => ({ templateFits: async () => true }),
}));

test('a call that was made in another container is not taken', async () => {
  const template = {
    requests: [{ site: 'bank.example', port: 443, method: 'GET', pinned: [] }],
  } as unknown as Template;
  await expect(draftFrom(template, false)).rejects.toThrow('not seen');
});
