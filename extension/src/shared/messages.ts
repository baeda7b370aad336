import { type Browser, browser } from 'wxt/browser';
import type { JobState, Task } from './jobs.ts';
import { type Problem, ProblemError, toProblem } from './problem.ts';

/** What the engine does. Windows send these to the background, which passes them on. */
export type EngineCommand =
  | { type: 'prepare' | 'prove'; task: Task }
  | { type: 'announce' | 'confirm' | 'cancel'; id: string };

/** What only the extension's own pages may send. */
export type TrustedMessage =
  | EngineCommand
  | { type: 'engine'; command: EngineCommand }
  | { type: 'report'; state: JobState }
  | { type: 'intend'; intent: Intent }
  | { type: 'reject'; id: string; problem: Problem };

/** What the user wants to do on a tab, as soon as they have allowed its site. */
export interface Intent {
  purpose: 'prove' | 'ask';
  tabId: number;
  url: string;
}

/** The text that the user clicked, and the caption beside it. No text means "show me the list". */
export interface Picked {
  text: string;
  label: string;
  /** Where it stands: its element and then each ancestor. It tells apart cells with the same text. */
  lineage?: Lineage;
}

/** Elements, each as its name and its number among the siblings of that name. */
export type Lineage = [name: string, position: number][];

/** A page's request for a proof. All of it is the page's word. */
export interface PageRequest {
  verifier?: unknown;
  template?: unknown;
  nonce?: unknown;
  request?: unknown;
}

/** What content scripts may send. */
export type PageMessage =
  | { type: 'picked'; picked: Picked }
  | { type: 'ask'; ticket: string; request: PageRequest }
  | { type: 'withdraw'; ticket: string };

/** The end of a page's request, sent to the bridge that holds the ticket. */
export type Answer = { ticket: string } & ({ attestation?: string } | { error: Problem });

export type Sender = Browser.runtime.MessageSender;
type Message = TrustedMessage | PageMessage;
type Handlers<M extends Message> = {
  [T in M['type']]?: (message: M & { type: T }, sender: Sender) => unknown;
};

/** Sends a message, and throws what its handler threw. */
export async function send(message: Message): Promise<void> {
  const reply: { problem?: Problem } | undefined = await browser.runtime.sendMessage(message);
  if (!reply?.problem) return;
  throw new ProblemError(reply.problem.code, reply.problem.fault, reply.problem.message);
}

/** Answers messages. A content script can never reach a trusted handler. */
export function listen(handlers: {
  trusted?: Handlers<TrustedMessage>;
  pages?: Handlers<PageMessage>;
}): void {
  browser.runtime.onMessage.addListener((message: Message, sender, reply) => {
    const trusted = sender.url?.startsWith(browser.runtime.getURL('/'));
    const table: Record<string, unknown> = (trusted ? handlers.trusted : handlers.pages) ?? {};
    if (!Object.hasOwn(table, message.type)) return false;
    const handler = table[message.type] as (message: Message, sender: Sender) => unknown;
    (async () => handler(message, sender))().then(
      () => reply({}),
      (error) => reply({ problem: toProblem(error) }),
    );
    return true;
  });
}
