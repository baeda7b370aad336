// Carries a page's requests for proofs to the extension, and the answers back. Only data crosses.
import { browser } from 'wxt/browser';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { type Answer, send } from '../shared/messages.ts';
import { toProblem } from '../shared/problem.ts';

export default defineUnlistedScript(() => {
  const scope = globalThis as { juratBridge?: true };
  if (scope.juratBridge) return;
  scope.juratBridge = true;

  /** The page's id for each ticket. A later page in this tab has none, so it gets no answer. */
  const pending = new Map<string, unknown>();
  const post = (message: object) => window.postMessage({ jurat: 1, ...message }, location.origin);

  function settle({ ticket, ...outcome }: Answer) {
    if (!pending.has(ticket)) return;
    post({ type: 'error' in outcome ? 'error' : 'result', id: pending.get(ticket), ...outcome });
    pending.delete(ticket);
  }

  function withdraw(ticket: string) {
    const message = 'The page withdrew its request. Ask again.';
    settle({ ticket, error: { code: 'cancelled', fault: 'user', message } });
    void send({ type: 'withdraw', ticket });
  }

  window.addEventListener('message', ({ source, origin, data }) => {
    if (source !== window || origin !== location.origin || data?.jurat !== 1) return;
    const { type, id, verifier, template, nonce, request } = data;
    if (type === 'ping') post({ type: 'pong', id });
    if (type === 'cancel') {
      for (const [ticket, known] of pending) if (known === id) withdraw(ticket);
    }
    if (type === 'request') {
      const ticket = crypto.getRandomValues(new Uint32Array(4)).join('-');
      pending.set(ticket, id);
      send({ type: 'ask', ticket, request: { verifier, template, nonce, request } }).catch(
        (error) => settle({ ticket, error: toProblem(error) }),
      );
    }
  });
  window.addEventListener('pagehide', () => [...pending.keys()].forEach(withdraw));
  browser.runtime.onMessage.addListener(settle);
});
