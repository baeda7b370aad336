// The pages and lists that the benchmark proves things about. They are the same in every run.
import { head } from './workload.ts';

const PAYEES = ['Corner Grocery', 'City Transit', 'Northside Power', 'Blue Door Cafe', 'Book Nook'];

const payee = (at: number) => PAYEES[at % PAYEES.length];
const amount = (at: number) => (((at * 7919) % 20_000) / 100 + 1).toFixed(2);
/** A day of 2026, for `part` from 0 to 1. */
const day = (part: number) =>
  new Date(Date.UTC(2026, 0, 1 + Math.floor(part * 365))).toISOString().slice(0, 10);

export function htmlResponse(page: string): Buffer {
  return Buffer.from(head('text/html; charset=utf-8', page.length) + page);
}

/** Exactly `bytes` of a list of payments. It has no script and no style, which would cost less. */
export function statement(bytes: number): string {
  let text = '';
  for (let at = 0; ; at++) {
    const entry =
      `<div class="entry" data-id="${at}"><time>${day((at % 365) / 365)}</time> ` +
      `<a href="/payments/${at}">${payee(at)}</a> <span class="sum">${amount(at)}</span></div>\n`;
    if (text.length + entry.length > bytes) return text.padEnd(bytes);
    text += entry;
  }
}

/** A page that has `#balance` between these two. */
export function withValue(before: string, after: string): string {
  return `<!doctype html><title>Account</title>${before}<b id="balance">12,345.67</b>${after}`;
}

/** A page that starts with `#accounts`, a table of five columns. */
export function withTable(rows: number, after: string): string {
  const row = (at: number) => {
    const cells = [`DE${1000 + at}`, payee(at), day(at / rows), 'EUR', amount(at)];
    return `<tr>${cells.map((cell) => `<td>${cell}</td>`).join('')}</tr>\n`;
  };
  const body = Array.from({ length: rows }, (_, at) => row(at)).join('');
  return `<!doctype html><title>Accounts</title><table id="accounts">${body}</table>${after}`;
}

/** A response with a year's transactions, of about 200 bytes each. One in 40 is a salary. */
export function transactions(count: number): Buffer {
  const tx = Array.from({ length: count }, (_, at) => {
    const isSalary = at % 40 === 19;
    return {
      id: `tx_${(0x5eed_0000_0000 + at * 104_729).toString(16)}`,
      day: day(at / count),
      kind: isSalary ? 'salary' : ['card', 'transfer', 'debit'][at % 3],
      amount: isSalary ? 3250.75 : -Number(amount(at)),
      currency: 'EUR',
      party: { name: isSalary ? 'Example Works Ltd' : payee(at), iban: `DE${10 ** 15 + at}0000` },
      note: `Invoice ${100_000 + at}`,
      booked: true,
    };
  });
  const body = JSON.stringify({ account: 'DE1000', tx });
  return Buffer.from(head('application/json', body.length) + body);
}
