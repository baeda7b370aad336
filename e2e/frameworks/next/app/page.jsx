import { setTimeout as sleep } from 'node:timers/promises';
import { Suspense } from 'react';
import { euros } from '../../formats.js';
import { Cards, Plan } from './client.jsx';
import { signedInAccount } from './signed-in.js';

/** Slow, so that it is streamed after the rest of the page, and moved into place by a script. */
async function Payments({ payments }) {
  await sleep(100);
  return (
    <table>
      <thead>
        <tr>
          <th>Month</th>
          <th>Payee</th>
          <th>Amount</th>
        </tr>
      </thead>
      <tbody>
        {payments.map(({ id, month, payee, amount }) => (
          <tr key={id}>
            <td>{month}</td>
            <td>{payee}</td>
            <td>{euros(amount)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export default async function Home() {
  const { holder, balance, plan, payments } = await signedInAccount();
  return (
    <main>
      <h1>Hello, {holder}</h1>
      <dl>
        <dt>Balance</dt>
        <dd>{euros(balance)}</dd>
      </dl>
      <Suspense fallback={<p>Loading…</p>}>
        <Payments payments={payments} />
      </Suspense>
      <Plan plan={plan} />
      <Cards />
    </main>
  );
}
