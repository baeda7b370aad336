import { expect, test } from 'vitest';
import { labelFor } from './labels.ts';

test.each([
  ['$.owner.name', 'Owner name'],
  ['$.data.availableBalance', 'Available balance'],
  ['$.accounts[0].balance', 'Accounts 1 balance'],
  ["$.accounts[?@.currency=='EUR']['net worth']", 'Accounts net worth'],
  ['css:script#state $.due_date', 'Due date'],
  ['css:dd#born', 'Born'],
  ['css:#accounts > tbody > tr:nth-of-type(2) > td:nth-of-type(3)', 'Accounts row 2 cell 3'],
  ['css:b[data-testid=total-due]', 'Total due'],
  ['css:#mail@value', 'Mail'],
  ['css:#sum text:No. 4 costs {} $.', 'Sum'],
  ['css:div#app@data-page $.props.plan', 'Props plan'],
  ['after:window.STATE = $.user.age', 'User age'],
  ['$.payload $.n', 'Payload n'],
  ['count(css:#loans tr)', 'Count loans'],
  ["all:sum($.tx[?@.kind=='salary'].amount)", 'Sum tx amount'],
  ['optional($.owner.title)', 'Owner title'],
  ['$.tx[any].payee', 'Tx payee'],
  ['text:Balance: {} EUR', 'Value'],
])('%s is called %s', (selector, label) => {
  expect(labelFor(selector)).toBe(label);
});
