import { readdirSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { JuratError, verifyAttestation } from '../src/index.js';
import {
  type Edits,
  edit,
  fixture,
  holderKey,
  NOW,
  read,
  resign,
  vectors,
  verifierKey,
  write,
} from './sample.js';

interface Case {
  name: string;
  expect: string;
  notices?: string[];
  token?: string;
  token_file?: string;
  template_file?: string;
  quotes?: number;
  header?: Edits;
  payload?: Edits;
  presentation?: Edits;
  template?: Edits | false;
  parameters?: Record<string, string>;
  jwks?: Edits;
  checks?: Edits;
  wrong_signer?: boolean;
}

const FILES = [
  'tokens',
  'templates',
  'exchanges',
  'bodies',
  'presentations',
  'frozen',
  'versions',
  'reuse',
];

async function tokenOf({
  token,
  token_file = 'attestation.jws',
  header,
  payload,
  presentation,
  wrong_signer,
}: Case): Promise<string> {
  if (token !== undefined) return token;
  const attestation = fixture(token_file);
  if (!presentation)
    return resign(attestation, wrong_signer ? holderKey : verifierKey, payload, header);
  const inner = payload && { '/attestation': await resign(attestation, verifierKey, payload) };
  return resign(
    fixture('presentation.jws'),
    wrong_signer ? verifierKey : holderKey,
    { ...presentation, ...inner },
    header,
  );
}

const templateOf = ({ template, template_file = 'template.json' }: Case) =>
  template === false ? null : write(JSON.parse(fixture(template_file)), template);

describe.each([...FILES, 'spellings'])('%s', (file) => {
  test.each<Case>(vectors(file))('$name', { timeout: 60_000 }, async (vector) => {
    const defaults = {
      audience: 'https://lender.example',
      nonce: 'n-1',
      now: NOW,
      max_age: undefined,
    };
    const { now, max_age, ...binding } = edit(defaults, vector.checks);
    const quotes = '"'.repeat(vector.quotes ?? 0);
    const outcome = await verifyAttestation(quotes + (await tokenOf(vector)) + quotes, {
      ...binding,
      jwks: write(JSON.parse(fixture('jwks.json')), vector.jwks),
      template: templateOf(vector),
      ...(vector.parameters && { parameters: vector.parameters }),
      maxAge: max_age,
      now: new Date(now * 1000),
    }).then(
      ({ notices }) => ({ code: 'ok', notices: notices.map(({ code }) => code) }),
      (error) => ({ code: error instanceof JuratError ? error.code : error }),
    );
    expect(outcome).toMatchObject({
      code: vector.expect,
      ...(vector.notices && { notices: vector.notices }),
    });
  });
});

describe('the published schema', () => {
  const accepts = new Ajv2020({ strict: false }).compile(
    JSON.parse(read('docs/schemas/template.schema.json')),
  );
  const cases: Case[] = FILES.flatMap(vectors).filter((vector) => vector.template !== false);

  test('decides as the code does, but for what a schema cannot say', () => {
    const isValid = (vector: Case) =>
      vector.expect !== 'invalid_template' && vector.name !== 'a later version';
    const differing = cases.filter(
      (vector) =>
        vector.template && accepts(JSON.parse(templateOf(vector) ?? '')) !== isValid(vector),
    );
    expect(differing.map(({ name }) => name)).toEqual([
      'two sites',
      'a parameter both fixed and free',
      'a hidden path that leads nowhere',
      'a hidden path to a fixed value',
      'a number too long to compare',
      'a wildcard',
      'a day that does not exist',
      'a script whose CSS ends in a backslash',
      'a parameter fixed and free in two spellings',
      'a parameter whose decoded name is another as it is sent',
      'a form field fixed and free in two spellings',
      'a format with a needless space',
      'a filter with a number out of range',
      'an index out of range before a name',
      'a name with half a surrogate pair',
      'a selector of over 2048 bytes in fewer characters',
      'a selector of over 2048 bytes once it is escaped',
      'a pin on a header that the prover writes',
      'a header pinned twice',
      'a label in version 1',
      'a parameter that is not listed',
      'a parameter that is not used',
      'a parameter of another type',
      'equal to a relative date',
    ]);
  });

  test.each(readdirSync(new URL('../../../../e2e/templates', import.meta.url)))(
    'accepts the example %s',
    (name) => {
      expect(
        accepts(JSON.parse(read(`e2e/templates/${name}`))),
        JSON.stringify(accepts.errors),
      ).toBe(true);
    },
  );
});
