import { isLogin, SESSION } from '../../../account.js';

export default defineEventHandler(async (event) => {
  if (!isLogin(await readFormData(event))) throw createError({ statusCode: 401 });
  setCookie(event, 'session', SESSION, { httpOnly: true, secure: true });
  return sendRedirect(event, '/', 303);
});
