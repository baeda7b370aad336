import { expect, test } from 'vitest';
import { labelFor } from './labels.ts';

test.each([
  ['$.owner.name', 'Owner name'],
  ['$.data.availableBalance', 'Available balance'],
  ['$.accounts[0].balance', 'Accounts 1 balance'],
  ["$.accounts[?@.currency=='EUR']['net worth']", 'Accounts net worth'],
  ['css:script#state $.due_date', 'Due date'],
  ['css:dd#born', 'Born'],
  ['text:Balance: {} EUR', 'Value'],
])('%s is called %s', (selector, label) => {
  expect(labelFor(selector)).toBe(label);
});
