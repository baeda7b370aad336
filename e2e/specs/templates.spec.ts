// The command line proves each example template, and the npm package checks the result.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { verifyAttestation } from 'jurat';
import { root } from '../../scripts/lib/run.ts';
import type { Sites } from '../sites/index.ts';
import { expect, test } from '../support/fixtures.ts';
import { execute, type Verifier } from '../support/programs.ts';

const binding = { audience: 'https://lender.example', nonce: 'n-1' };
const BINDING_FLAGS = ['--audience', binding.audience, '--nonce', binding.nonce];

const pathOf = (name: string) => join(root, 'e2e/templates', `${name}.json`);
const templateOf = (name: string) => JSON.parse(readFileSync(pathOf(name), 'utf8'));

/** Logs in, and returns the flags with which `jurat prove` acts as that user. */
async function logIn({ ca, port }: Sites, verifier: Verifier, site: string): Promise<string[]> {
  const send = async (method: string, path: string, cookie: string, body?: string) => {
    const headers = { Host: `${site}:${port}`, Cookie: cookie };
    const [response] = await once(
      request({ host: '127.0.0.1', servername: site, port, ca, method, path, headers }).end(body),
      'response',
    );
    return {
      cookie: response.headers['set-cookie']?.[0].split(';')[0],
      page: await text(response),
    };
  };
  const { cookie } = await send('POST', '/login', '', 'user=zoe&password=sample');
  const csrf = /'X-CSRF-Token', '(.+)'/.exec((await send('GET', '/', cookie)).page)?.[1];
  return [
    ...['prove', '--verifier', verifier.url, '--cacert', verifier.caFile, '-b', cookie],
    ...(csrf ? ['-H', `X-CSRF-Token: ${csrf}`] : []),
  ];
}

const SHOWN = {
  balance: ['Zoë Müller', 'EUR'],
  address: ['Zoë Müller', '12 Linden Street, 10115 Berlin'],
  salary: ['EUR'],
  age: [],
};

for (const [name, shown] of Object.entries(SHOWN)) {
  test(`the ${name} template is proven, and passes no other`, async ({ sites, verifier }) => {
    const template = templateOf(name);
    const token = await execute('jurat', [
      ...(await logIn(sites, verifier, template.requests[0].site)),
      ...['--template', pathOf(name), '--input', `port=${sites.port}`, ...BINDING_FLAGS],
    ]);
    const check = (template: object) =>
      verifyAttestation(token, { jwks: verifier.jwks, template, ...binding });
    expect(Object.values((await check(template)).fields).map(({ value }) => value)).toEqual(shown);
    for (const other of Object.keys(SHOWN).filter((other) => other !== name)) {
      await expect(check(templateOf(other))).rejects.toMatchObject({ code: 'template_mismatch' });
    }
  });
}

test('a presentation of commitments meets a template that allows it', async ({
  sites,
  verifier,
}) => {
  const file = join(verifier.folder, 'proof.jwt');
  await execute('jurat', [
    ...(await logIn(sites, verifier, 'bank.example')),
    ...[sites.url('bank', '/api/account'), '-o', file],
    ...['$.owner.name', '$.currency', '$.balance', '$.opened'].flatMap((selector) => [
      '--commit',
      selector,
    ]),
  ]);
  const token = await execute('jurat', [
    ...['present', file, '--open', '$.owner.name', '--open', '$.currency'],
    ...['--claim', '$.balance >= 10000', ...BINDING_FLAGS],
  ]);
  const template = templateOf('balance');
  const check = () => verifyAttestation(token, { jwks: verifier.jwks, template, ...binding });
  await expect(check()).rejects.toMatchObject({ code: 'presentation_not_allowed' });
  template.allow.presentations = true;
  const { fields, presentedAt } = await check();
  expect(fields['$.owner.name']?.value).toBe('Zoë Müller');
  expect(presentedAt).toBeDefined();
});
