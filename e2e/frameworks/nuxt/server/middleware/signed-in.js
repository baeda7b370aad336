import { SESSION } from '../../../account.js';

export default defineEventHandler((event) => {
  const isOpen = /^\/(login|session|_nuxt)/.test(event.path);
  if (!isOpen && getCookie(event, 'session') !== SESSION) return sendRedirect(event, '/login');
});
