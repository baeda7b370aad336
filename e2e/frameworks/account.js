// What both sites know of their one user.
export const SESSION = 'sample-session-of-the-framework-sites';

export const isLogin = (form) =>
  form.get('user') === 'zoe' && form.get('password') === 'sample-password-1';

export const account = {
  holder: 'Zoë Müller',
  balance: 734_512,
  // The first two are decoys: they have the digits of the date and of the amount.
  plan: { unreadMessages: 3, pageSize: 25, renewsAt: Date.UTC(2026, 11, 3, 12), fee: 2500 },
  payments: [
    { id: 41, month: 'January', payee: 'Harbour Lettings', amount: 95_000 },
    { id: 42, month: 'February', payee: 'Harbour Lettings', amount: 95_000 },
  ],
  cards: [
    { id: 'c1', name: 'Everyday', limit: 150_000 },
    { id: 'c2', name: 'Travel', limit: 150_000 },
  ],
};
