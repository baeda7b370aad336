// Runs in the page's own world, since no extension API in Chrome shows a response's body.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { hookFetch } from '../page/hook-fetch.ts';
import { hookXhr } from '../page/hook-xhr.ts';

export default defineUnlistedScript(() => {
  hookFetch();
  hookXhr();
});
