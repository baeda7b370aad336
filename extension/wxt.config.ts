import { fileURLToPath } from 'node:url';
import { defineConfig } from 'wxt';

const wasm = (flavour: string) => fileURLToPath(new URL(`.wasm/${flavour}`, import.meta.url));

export default defineConfig({
  srcDir: 'src',
  imports: false,
  manifestVersion: 3,
  vite: ({ browser }) => ({
    worker: { format: 'es' },
    plugins: [
      {
        // WXT replaces `import.meta.url`, and then Vite finds no workers to bundle.
        name: 'keep-import-meta-url',
        enforce: 'post',
        config: ({ define }) => void delete define?.['import.meta.url'],
      },
    ],
    build: { modulePreload: false, chunkSizeWarningLimit: 1000 },
    resolve: {
      alias: {
        '#wasm-single': wasm('single'),
        // Firefox gives extensions no shared memory, so its package leaves that build out.
        '#wasm-threads': wasm(browser === 'firefox' ? 'single' : 'threads'),
      },
    },
  }),
  manifest: ({ browser }) => ({
    name: 'Jurat',
    description:
      'Prove what a website showed you, without giving away your login or anything else.',
    icons: Object.fromEntries([16, 32, 48, 128].map((size) => [size, `icons/${size}.png`])),
    permissions: [
      'activeTab',
      'cookies',
      'scripting',
      'storage',
      // Otherwise the browser may evict History, with the only keys to sealed values.
      'unlimitedStorage',
      ...(browser === 'firefox' ? [] : ['offscreen']),
    ],
    // Asked for one site at a time. Cookies that are not marked Secure count as http.
    optional_host_permissions: ['*://*/*'],
    // History is kept on disk, which a private window promises not to do.
    incognito: 'not_allowed',
    content_security_policy: {
      extension_pages: "script-src 'self' 'wasm-unsafe-eval'; object-src 'self'",
    },
    ...(browser === 'firefox'
      ? {
          browser_specific_settings: {
            gecko: {
              id: '{6a757261-7470-4f72-8f6f-66a1c0de7047}',
              strict_min_version: '140.0',
              data_collection_permissions: { required: ['websiteContent', 'browsingActivity'] },
            },
          },
        }
      : {
          minimum_chrome_version: '124',
          cross_origin_embedder_policy: { value: 'require-corp' },
          cross_origin_opener_policy: { value: 'same-origin' },
        }),
  }),
});
