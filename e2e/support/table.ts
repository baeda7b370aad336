// Three cells of one row of the sample bank's table, as both browsers prove them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { execute, type Verifier } from './programs.ts';
import type { Tap } from './tap.ts';

/** The CSS that the picker writes for a cell. */
export const cell = (row: number, column: number) =>
  `#accounts > tbody > tr:nth-of-type(${row}) > td:nth-of-type(${column})`;

/** Asks for the name and the holder of the second account, and for a balance of at least 20000. */
export function tableTemplate(holderRow = 2) {
  const shown = [cell(2, 1), cell(holderRow, 2)];
  const balance = { selector: `css:${cell(2, 3)}`, type: 'number', format: '€1,234.56' };
  const request = {
    ...{ site: 'bank.example', port: null, method: 'GET', path: ['accounts'] },
    content_type: 'text/html',
    fields: shown.map((css) => ({ selector: `css:${css}`, type: 'string' })),
    claims: [{ ...balance, op: '>=', value: '20000' }],
  };
  return { v: 2, allow: { custom_trust: true }, requests: [request] };
}

/** Holds a proof against the template, and against one for another row that has the same holder. */
export async function expectTableProof(attestation: string, verifier: Verifier, tap: Tap) {
  const [proof, template] = [join(verifier.folder, 'proof'), join(verifier.folder, 'template')];
  writeFileSync(proof, attestation);
  function verify(holderRow: number) {
    writeFileSync(template, JSON.stringify(tableTemplate(holderRow)));
    return execute('jurat', ['verify', proof, '--jwks', verifier.jwks, '--template', template]);
  }
  expect(await verify(2)).toMatch(/Savings.*Zoë Müller.*20000/s);
  await expect(verify(1)).rejects.toThrow(cell(1, 2));

  const payload = Buffer.from(attestation.split('.')[1] ?? '', 'base64url');
  expect(payload.includes('"context"')).toBe(false);
  for (const seen of [payload, tap.received()]) {
    expect(seen.includes('Savings')).toBe(true);
    for (const hidden of ['27,500', '12,345', 'Current', 'Holiday']) {
      expect(seen.includes(hidden), hidden).toBe(false);
    }
  }
}
