// Keeps a page's latest calls in the tab's memory, where a proof's window can ask for them.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { CALL_EVENT, type Recorded } from '../page/recording.ts';

const MAX_CALLS = 300;
const MAX_CHARACTERS = 24 << 20;

export default defineUnlistedScript(() => {
  const calls: string[] = [];
  let characters = 0;
  (globalThis as Recorded).juratCalls = calls;
  document.addEventListener(CALL_EVENT, (event) => {
    const { detail } = event as CustomEvent<unknown>;
    if (typeof detail !== 'string' || detail.length > MAX_CHARACTERS) return;
    calls.push(detail);
    characters += detail.length;
    while (calls.length > MAX_CALLS || characters > MAX_CHARACTERS) {
      characters -= calls.shift()?.length ?? 0;
    }
  });
});
