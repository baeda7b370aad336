import { cookies } from 'next/headers';
import { isLogin, SESSION } from '../../../account.js';

export async function POST(request) {
  if (!isLogin(await request.formData())) return new Response('Wrong login.', { status: 401 });
  (await cookies()).set('session', SESSION, { httpOnly: true, secure: true });
  return new Response(null, { status: 303, headers: { Location: '/' } });
}
