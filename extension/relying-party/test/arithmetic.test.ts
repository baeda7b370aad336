// The hand-written parts of the presentation check, against independent results.

import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { fromInteger } from '../../../verifier-server/web/verify/bytes.js';
import { sha3_512, shake256 } from '../../../verifier-server/web/verify/keccak.js';
import { decodeLimbs, limbRange } from '../../../verifier-server/web/verify/limbs.js';
import {
  decodePoint,
  encodePoint,
  isIdentity,
  ORDER,
  type Point,
  sumOfMultiples,
} from '../../../verifier-server/web/verify/ristretto.js';

const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');
const OFFSET = 1n << 63n;

test.each([0, 1, 71, 72, 73, 135, 136, 300])(
  'SHA-3 and SHAKE of %i bytes agree with OpenSSL',
  (length) => {
    const message = Uint8Array.from({ length }, (_, at) => at * 7);
    expect(hex(sha3_512(message))).toBe(createHash('sha3-512').update(message).digest('hex'));
    expect(hex(shake256(message, 300))).toBe(
      createHash('shake256', { outputLength: 300 }).update(message).digest('hex'),
    );
  },
);

test('multiples of the generator are those of RFC 9496', () => {
  const multiples = [
    '0000000000000000000000000000000000000000000000000000000000000000',
    'e2f2ae0a6abc4e71a884a961c500515f58e30b6aa582dd8db6a65945e08d2d76',
    '6a493210f7499cd17fecb510ae0cea23a110e8d5b901f8acadd3095c73a3b919',
    '94741f5d5d52755ece4f23f044ee27d5d1ea1e2bd196b462166b16152a9d0259',
  ];
  const generator = decodePoint(Buffer.from(multiples[1] ?? '', 'hex')) as Point;
  const times = (scalar: bigint) => sumOfMultiples([[scalar, generator]]);
  expect(multiples.map((_, at) => hex(encodePoint(times(BigInt(at)))))).toEqual(multiples);
  expect(
    isIdentity(
      sumOfMultiples([
        [ORDER - 1n, generator],
        [1n, generator],
      ]),
    ),
  ).toBe(true);
  expect(isIdentity(generator)).toBe(false);
});

test('encodings that are unreduced, negative or off the group are refused', () => {
  const p = 2n ** 255n - 19n;
  for (const s of [p, p + 1n, 2n ** 255n, 1n, 2n, p - 1n])
    expect(decodePoint(fromInteger(s, 32)), `${s}`).toBeUndefined();
});

test('a limb is in range exactly when the claim holds', () => {
  const commitment = { selector: '$.a', type: 'number', scale: 1, points: [''] };
  for (let hundredths = -25; hundredths <= 25; hundredths++) {
    for (let tenths = -3; tenths <= 3; tenths++) {
      const order = tenths * 10 - hundredths;
      const truths = {
        '==': order === 0,
        '<': order < 0,
        '<=': order <= 0,
        '>': order > 0,
        '>=': order >= 0,
      };
      for (const [op, holds] of Object.entries(truths)) {
        const [low, high] = limbRange(commitment, op, String(hundredths / 100)) ?? [1n, 0n];
        const limb = BigInt(tenths) + OFFSET;
        expect(low <= limb && limb <= high, `${tenths / 10} ${op} ${hundredths / 100}`).toBe(holds);
      }
    }
  }
});

test('only limbs that a value can have are decoded', () => {
  const decode = (type: string, limb: bigint) =>
    decodeLimbs({ selector: '$.a', type, scale: 0, points: [''] }, [limb]);
  expect([decode('date', OFFSET + 20240229n), decode('date', OFFSET + 20230229n)]).toEqual([
    '2024-02-29',
    undefined,
  ]);
  expect([decode('number', OFFSET), decode('number', 2n * OFFSET)]).toEqual(['0', undefined]);
  expect([0n, 0x6261n, 0x620061n, 0xffn].map((limb) => decode('string', limb))).toEqual([
    '',
    'ab',
    undefined,
    undefined,
  ]);
});
