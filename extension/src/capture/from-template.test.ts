import { beforeEach, expect, test, vi } from 'vitest';
import type { Call } from '../page/calls.ts';
import type { Template } from '../worker/tools.ts';
import { draftFrom } from './from-template.ts';

const { calls, fetchSource } = vi.hoisted(() => ({
  calls: new Map<number, unknown[]>(),
  fetchSource: vi.fn(async () => ({ status: 200, bytes: new Uint8Array(), responseHeaders: [] })),
}));

vi.mock('wxt/browser', () => {
  const url = 'https://bank.example/';
  const tabs = [
    { id: 1, url, lastAccessed: 1, cookieStoreId: 'firefox-container-1' },
    { id: 2, url, lastAccessed: 2, cookieStoreId: 'firefox-container-2' },
  ];
  const get = async (id: number) => tabs.find((tab) => tab.id === id);
  return { browser: { tabs: { query: async () => [...tabs], get } } };
});
vi.mock('./tab.ts', () => ({ readCalls: async (id: number) => calls.get(id), fetchSource }));
vi.mock('../worker/client.ts', () => ({
  tools: async () => ({
    templateFits: async (_json: string, _index: number, _method: string, url: string) =>
      url.endsWith('/api'),
    templateAllowsHeader: async (_json: string, _index: number, name: string) => name === 'Accept',
  }),
}));

const template = {
  hosts: ['bank.example'],
  requests: [{ site: 'bank.example', port: 443, method: 'GET', pinned: [['X-Locale', 'en']] }],
} as unknown as Template;

const call = (more: Partial<Call>) => ({
  method: 'GET',
  url: 'https://bank.example/api',
  headers: [
    ['Accept', 'application/json'],
    ['X-HTTP-Method-Override', 'DELETE'],
  ],
  frame: 'https://bank.example',
  status: 200,
  responseHeaders: [],
  content: '{}',
  ...more,
});

beforeEach(() => {
  calls.clear();
  fetchSource.mockClear();
});

test('a call that was made in another container is not taken', async () => {
  calls.set(1, [call({})]);
  await expect(draftFrom(template, false)).rejects.toThrow('not seen');
});

test('a call of another site’s frame is not taken', async () => {
  calls.set(2, [call({ frame: 'https://widget.example', thirdParty: 'partitioned' })]);
  await expect(draftFrom(template, true)).rejects.toThrow('not seen');
  expect(fetchSource).not.toHaveBeenCalled();
});

test('the page repeats only its own call, and only with the headers of the template', async () => {
  calls.set(2, [call({ frame: 'https://uploads.bank.example' })]);
  await draftFrom(template, true);
  expect(fetchSource).not.toHaveBeenCalled();

  calls.set(2, [call({})]);
  await draftFrom(template, true);
  const headers = [
    ['Accept', 'application/json'],
    ['X-Locale', 'en'],
  ];
  expect(fetchSource).toHaveBeenCalledExactlyOnceWith('https://bank.example/api', headers, 2);
});
