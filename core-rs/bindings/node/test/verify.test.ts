import { calculateJwkThumbprint, createLocalJWKSet, jwtVerify } from 'jose';
import { expect, test } from 'vitest';
import { type VerifyOptions, verifyAttestation } from '../src/index.js';
import { edit, fixture, NOW, resign, verifierKey } from './sample.js';

const token = fixture('attestation.jws');
const jwks = JSON.parse(fixture('jwks.json'));
const template = JSON.parse(fixture('template.json'));
const now = new Date(NOW * 1000);
const options = { jwks, template, audience: 'https://lender.example', nonce: 'n-1', now };

test('plain jose accepts what Rust signed, under its RFC 7638 thumbprint', async () => {
  const { protectedHeader } = await jwtVerify(token.trim(), createLocalJWKSet(jwks), {
    typ: 'jurat+jwt',
    audience: options.audience,
  });
  expect(protectedHeader.kid).toBe(await calculateJwkThumbprint(jwks.keys[0]));
});

test("fields are typed, keep their exact text, and go by the template's spelling", async () => {
  const respelt = edit(template, { '/requests/0/fields/0/selector': "$['owner'].name" });
  const result = await verifyAttestation(token, { ...options, template: respelt });
  expect(result.fields).toEqual({
    "$['owner'].name": { type: 'string', value: 'Zoë Müller', text: 'Zoë Müller' },
    "$.accounts[?@.currency=='EUR'].number": {
      type: 'number',
      value: 2 ** 53,
      text: '9007199254740993',
    },
  });
  expect(result.claims).toEqual([
    { selector: '$.balance', type: 'number', op: '>=', value: '10000' },
  ]);
  expect(result.observedAt.toISOString()).toBe('2026-12-25T03:59:59.000Z');
});

test.each([
  ['boolean', 'false', false],
  ['null', 'null', null],
  ['array', '[1, {"a": 2}]', [1, { a: 2 }]],
  ['bytes', 'AP8', Uint8Array.of(0, 255)],
  ['time', '09:15:00', '09:15:00'],
  ['absent', '', undefined],
])('a field of type %s is decoded', async (type, text, value) => {
  const changed = await resign(token, verifierKey, {
    '/exchanges/0/fields': [{ selector: 'body', type, value: text }],
  });
  const { fields } = await verifyAttestation(changed, { ...options, template: null });
  expect(fields).toEqual({ body: { type, value, text } });
});

test('a presentation yields its openings and claims', { timeout: 60_000 }, async () => {
  const { fields, claims, presentedAt } = await verifyAttestation(fixture('presentation.jws'), {
    jwks,
    template: null,
    now,
  });
  expect(fields['$.address']?.value).toBe('Große Lindenstraße 12, 10115 Berlin');
  expect(fields['$.debt']).toEqual({ type: 'number', value: -250.75, text: '-250.75' });
  expect(claims).toContainEqual({
    selector: '$.born',
    type: 'date',
    op: '<=',
    value: '2008-12-25',
  });
  expect(presentedAt).toEqual(new Date(1_798_171_230_000));
});

test('an opened number says how it was read', { timeout: 60_000 }, async () => {
  const { fields } = await verifyAttestation(fixture('pages-presentation.jws'), {
    jwks,
    template: null,
    now,
  });
  expect(fields['css:#debt']).toMatchObject({ text: '-250.75', format: '1.234,56 €' });
});

test.each(['utf8', 'utf16le'] as const)(
  'files saved as %s with a mark and CRLF give the same result',
  async (encoding) => {
    const saved = (text: string) =>
      Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}\r\n\r\n`, encoding);
    const wrapped = token.replace(/.{76}/g, '$&\n  ');
    const files = { jwks: saved(fixture('jwks.json')), template: saved(fixture('template.json')) };
    expect(await verifyAttestation(saved(wrapped), { ...options, ...files })).toEqual(
      await verifyAttestation(token, options),
    );
  },
);

test('a token of several megabytes is read', { timeout: 60_000 }, async () => {
  const value = 'é'.repeat(5 << 20);
  const { fields } = await verifyAttestation(
    await resign(token, verifierKey, { '/exchanges/0/fields/0/value': value }),
    options,
  );
  expect(fields['$.owner.name']?.value === value).toBe(true);
});

test.each<[string, object]>([
  ['no template', { template: undefined }],
  ['no keys', { jwks: undefined }],
  ['a nonce that was not found', { nonce: undefined }],
  ['a misspelt option', { max_age: 5 }],
  ['an age that is not a number', { maxAge: Number.NaN }],
  ['a time in seconds', { now: NOW }],
  ['keys over plain http', { jwks: 'http://verifier.example/jwks.json' }],
])('%s is an error, not a skipped check', async (_, change) => {
  await expect(
    verifyAttestation(token, { ...options, ...change } as VerifyOptions),
  ).rejects.toMatchObject({ code: 'invalid_options' });
});

test.each([undefined, 5, { length: 1 }])('a token of %j is malformed', async (body) => {
  await expect(verifyAttestation(body as string, options)).rejects.toMatchObject({
    code: 'malformed',
  });
});

const encoded = (text: string) => Buffer.from(text).toString('base64url');

test.each<[string, () => string | Uint8Array]>([
  ['as it is copied in', () => new Uint8Array(1 << 30)],
  [
    'as it is read',
    () => {
      const header = encoded('{"alg":"ES256","typ":"jurat-presentation+jwt"}');
      return `${header}.${encoded(`{"a":[${'0,'.repeat(20e6)}0]}`)}.${'A'.repeat(86)}`;
    },
  ],
])(
  'a token that exhausts the memory %s is refused, and the next is checked',
  { timeout: 120_000 },
  async (_, make) => {
    await expect(verifyAttestation(make(), options)).rejects.toMatchObject({ code: 'too_large' });
    expect((await verifyAttestation(token, options)).payload.site).toBe('bank.example');
  },
);

test('a field with a relative date goes by its name in the template', async () => {
  const selector = '$.tx[?@.day>={90 days before}].id';
  const dated = await resign(token, verifierKey, {
    '/v': 2,
    '/exchanges/0/fields/1/selector': "$.tx[?@.day>='2026-09-26'].id",
  });
  const reusable = edit(template, { '/v': 2, '/requests/0/fields/1/selector': selector });
  const { fields } = await verifyAttestation(dated, { ...options, template: reusable });
  expect(fields[selector]?.text).toBe('9007199254740993');
});

test('parameters are strings, and need a template', async () => {
  const unset = { amount: undefined } as unknown as Record<string, string>;
  for (const wrong of [{ parameters: unset }, { parameters: {}, template: null }]) {
    await expect(verifyAttestation(token, { ...options, ...wrong })).rejects.toMatchObject({
      code: 'invalid_options',
    });
  }
});
