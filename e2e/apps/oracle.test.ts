import { expect, test } from 'vitest';
import { isRight } from './oracle.ts';
import { member, type Value, value } from './value.ts';

/** Whether the oracle accepts a proof of one field of this body. */
function accepts(listed: Value, body: string, selector: string, attested: string): boolean {
  const contentType = body.startsWith('<') ? 'text/html' : 'application/json';
  const exchange = {
    request: { method: 'GET', path: ['rents'], query: [], headers: [] },
    response: { status: 200, headers: [] },
    fields: [{ selector, type: 'string', value: attested }],
    claims: [],
    commitments: [],
  };
  const answer = { method: 'GET', url: '/rents', contentType, body, isProof: true };
  return isRight(listed, String(listed.shows), [exchange], [answer]);
}

const PAGE = `<table><tr><td>May</td><td>€<b>950</b></td></tr><tr><td>June</td><td>€<b>950</b></td></tr></table>
<input value="€950"><script>state = {"rent":"€950"}</script>`;
const CELL = value('rent', 'tr:contains(June) td:nth-child(2)', '€950');

test.each([
  [true, 'css:tr:nth-of-type(2) > td:nth-of-type(2)', '€950'],
  [true, 'css:tr:nth-of-type(2) text:June{}', '€950'],
  [false, 'css:tr:nth-of-type(1) > td:nth-of-type(2)', '€950'],
  [false, 'css:tr:nth-of-type(2) b', '950'],
  [false, 'css:tr:nth-of-type(2)', 'June€950'],
  [false, 'css:input@value', '€950'],
  [false, 'after:state = $.rent', '€950'],
])('a cell: %s for %s', (verdict, selector, attested) => {
  expect(accepts(CELL, PAGE, selector, attested)).toBe(verdict);
});

const LIST = '{"rents":[{"id":"a","due":95000,"paid":95000},{"id":"b","due":95000,"paid":95000}]}';
const PAID = value('paid', 'td', '€950', {
  is: '95000',
  from: [member(/rents/, '"b"', '"paid":')],
});

test.each([
  [true, '$.rents[1].paid', '95000'],
  [true, "$.rents[?@.id=='b'].paid", '95000'],
  [false, "$.rents[?@.id=='a'].paid", '95000'],
  [false, '$.rents[1].due', '95000'],
  [false, '$.rents[1].paid', '950'],
])('a member: %s for %s', (verdict, selector, attested) => {
  expect(accepts(PAID, LIST, selector, attested)).toBe(verdict);
});

test('no field is right for a value that the page worked out', () => {
  expect(accepts({ ...PAID, from: [] }, LIST, '$.rents[1].paid', '95000')).toBe(false);
});
