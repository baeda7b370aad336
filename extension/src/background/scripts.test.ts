import { expect, test, vi } from 'vitest';
import { mayAsk } from '../storage/sites.ts';
import { fulfilIntents } from './scripts.ts';

const PAGE = 'https://bank.example/';

vi.mock('wxt/browser', () => {
  const local = {};
  const intent = { purpose: 'ask', tabId: 1, url: 'https://bank.example/' };
  const nothing = async () => {};
  return {
    browser: {
      storage: {
        local: {
          get: async () => local,
          set: async (items: object) => Object.assign(local, items),
        },
        session: { get: async () => ({ 'intent:1': intent }), remove: nothing },
      },
      permissions: { contains: async () => true, getAll: async () => ({}) },
      scripting: { registerContentScripts: nothing, unregisterContentScripts: nothing },
      tabs: { get: nothing },
    },
  };
});

test('a site that was not let to ask does not gain that from a grant for proving', async () => {
  await fulfilIntents(['*://*.bank.example/*']);
  expect(await mayAsk(PAGE)).toBe(false);
  await fulfilIntents(['https://bank.example/*']);
  expect(await mayAsk(PAGE)).toBe(true);
});
