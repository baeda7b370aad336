// Sites built with Next.js and Nuxt. Each value is clicked, proven and judged as in `npm run apps`.
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { root } from '../../scripts/lib/run.ts';
import { tryValues } from '../apps/trial.ts';
import { member, type View, value } from '../apps/value.ts';
import { LAUNCHERS, useFastestMode } from '../support/either-browser.ts';
import { freePort, startFront } from '../support/front.ts';
import { startVerifier } from '../support/programs.ts';
import { command, Servers } from '../support/servers.ts';

const cwd = join(root, 'e2e/frameworks');
const env = { NEXT_TELEMETRY_DISABLED: '1', NUXT_TELEMETRY_DISABLED: '1' };
const program = (name: string) => join(cwd, 'node_modules/.bin', name);
const LOGIN = { path: '/login', user: '[name=user]', password: '[name=password]', done: 'dl' };
const HOME = /^\/$/;

interface Site {
  build: string[];
  serve(port: number): string[];
  views: View[];
}

const SITES: Record<string, Site> = {
  next: {
    build: [program('next'), 'build', 'next'],
    serve: (port) => [program('next'), 'start', 'next', '-H', '127.0.0.1', '-p', String(port)],
    views: [
      {
        path: '/',
        values: [
          value('text split by a comment', 'h1', 'Zoë Müller'),
          value(
            'equal rent in a streamed table',
            'tr:contains(February) td:nth-child(3)',
            '€950.00',
          ),
          value('date in the streamed data', 'p b', 'Dec 3, 2026', {
            is: '1796299200000',
            from: [member(HOME, 'renewsAt\\":')],
          }),
          value('cents in the streamed data', 'p i', '€25.00', {
            is: '2500',
            from: [member(HOME, 'fee\\":')],
          }),
          value('equal limit in a call', 'li:contains(Travel) b', '€1,500.00', {
            is: '150000',
            from: [member(/^\/api\/cards/, 'Travel', '"limit":')],
          }),
        ],
      },
    ],
  },
  nuxt: {
    build: [program('nuxt'), 'build', 'nuxt'],
    serve: () => [process.execPath, 'nuxt/.output/server/index.mjs'],
    views: [
      {
        path: '/',
        values: [
          value('amount from the server', 'dd', '€7,345.12'),
          value('name in the payload', 'li:contains(Travel) span', 'Travel', {
            from: [member(HOME, '__NUXT_DATA__', '"Tra')],
          }),
        ],
      },
      {
        path: '/',
        steps: ['a'],
        values: [
          value('equal rent after a link', 'tr:contains(February) td:nth-child(3)', '€950.00', {
            is: '95000',
            from: [member(/^\/api\/payments/, 'February', '"amount":')],
          }),
        ],
      },
    ],
  },
};

test.beforeAll(async () => {
  test.setTimeout(600_000);
  // They have a lock file of their own, so that nobody installs them only to build Jurat.
  await command(['npm', 'install', '--no-save', '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd,
  });
  await Promise.all(Object.values(SITES).map(({ build }) => command(build, { cwd, env })));
});

for (const [name, { serve, views }] of Object.entries(SITES)) {
  test(`each click on a site built with ${name} is proven from its own place`, async () => {
    const [host, port, servers] = [`${name}.example`, await freePort(), new Servers()];
    const front = await startFront([host]);
    front.route(host, port);
    const verifier = await startVerifier(front);
    const browser = await LAUNCHERS.Chromium(front, verifier.url);
    try {
      const address = { HOST: '127.0.0.1', PORT: String(port) };
      await servers.start(port, serve(port), { cwd, env: { ...env, ...address } });
      await useFastestMode(browser);
      const rig = { browser, front, verifier, signs: true };
      for await (const { answers: _, picked: __, ...outcome } of tryValues(
        rig,
        host,
        LOGIN,
        views,
      )) {
        const { verdict, questions, refusal, exchanges } = outcome;
        const detail = `${outcome.name}: ${refusal ?? JSON.stringify(exchanges.map((it) => it.fields))}`;
        expect.soft({ verdict, questions }, detail).toEqual({ verdict: 'right', questions: [] });
      }
    } finally {
      servers.stop();
      front.close();
      await Promise.all([browser.close(), verifier.close()]);
    }
  });
}
