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
  | { type: 'dismiss' | 'retry'; id: string }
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
  setting?: Setting;
  /** The address of its frame's document. Absent in the top page. */
  frame?: string;
}

/** Where a clicked text stands. It tells apart the sources that hold the same value. */
export interface Setting {
  language: string;
  /** Its element, and then each ancestor. */
  lineage: Step[];
  /** The text as the markup has it: with what a style hides, and without what a style adds. */
  written: string;
  /** A minus or a mark such as DR that belongs to the amount, and stands outside its element. */
  sign?: string;
  /** Fuller forms of the value in attributes, such as the date behind "2 days ago". */
  fuller: string[];
  /** The value of a form's field is not the one that the page's markup gave it. */
  isEdited: boolean;
}

/** One element on the way from a clicked text to its document's root. */
export interface Step {
  name: string;
  /** Its number among the siblings of that name, from 1. */
  position: number;
  id: string;
  classes: string[];
  /** What it shows besides the step below it, nearest first. */
  texts: string[];
  /** If it is one of several rows: what each shows at the clicked place, and which of them it is. */
  column?: { texts: string[]; own: number };
}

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
  /** Starts or stops the pickers of all the tab's frames. The background passes it on to them. */
  | { type: 'picking'; on: boolean }
  /** The user clicked a frame that Jurat cannot read. */
  | { type: 'closed-frame'; url: string }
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
