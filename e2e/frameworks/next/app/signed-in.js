import { cookies } from 'next/headers';
import { redirect } from 'next/navigation';
import { account, SESSION } from '../../account.js';

export async function signedInAccount() {
  if ((await cookies()).get('session')?.value !== SESSION) redirect('/login');
  return account;
}
