// The frames in a document. Each one that Jurat may read runs a picker of its own. The others would
// take a click for themselves, so they are made deaf to the pointer until picking ends.
import { allElements } from './tree.ts';

export type Frame = HTMLIFrameElement | HTMLFrameElement | HTMLObjectElement;

/** What a frame's picker tells its parent. No other way leads from a frame to its element in Chrome. */
const GREETING = 'jurat:picking';

export const isFrame = (element?: unknown): element is Frame =>
  element instanceof HTMLElement && /^(i?frame|object)$/.test(element.localName);

/** The address that a frame was given. It may have moved on since, which only the frame can tell. */
export const addressOf = (frame: Frame) => ('src' in frame ? frame.src : frame.data);

/**
 * The address of the document that this frame's content came from, or nothing in the top page. A
 * frame without an address of its own was filled by its parent.
 */
export function frameAddress(view: Window = window): string | undefined {
  if (view === view.parent) return undefined;
  if (view.location.protocol === 'https:') return view.location.href.replace(/#.*/s, '');
  return view.frameElement ? frameAddress(view.parent) : undefined;
}

export class Frames {
  /** The windows in which a picker runs. */
  private readonly greeted = new Set<unknown>();
  /** The other frames, each with the `pointer-events` that the page gave it. */
  private readonly muted = new Map<Frame, string>();

  /** It listens from now on, because a frame's picker may start before this one. */
  constructor() {
    const onMessage = (event: MessageEvent) => {
      if (event.data !== GREETING) return;
      event.stopImmediatePropagation();
      this.greeted.add(event.source);
      for (const frame of this.muted.keys()) if (this.isOpen(frame)) this.unmute(frame);
    };
    window.addEventListener('message', onMessage, true);
  }

  greetParent(): void {
    if (window !== window.parent) window.parent.postMessage(GREETING, '*');
  }

  /** Whether a picker runs in the frame. */
  isOpen(frame: Frame): boolean {
    return this.greeted.has(frame.contentWindow);
  }

  /** Notes that a frame holds a new document, which has no picker. */
  loaded(frame: Frame): void {
    this.greeted.delete(frame.contentWindow);
  }

  /** Mutes every frame without a picker, and says whether it met a new one. */
  mute(elements = allElements()): boolean {
    const closed = elements.filter(isFrame).filter((it) => it.contentWindow && !this.isOpen(it));
    const unknown = closed.filter((frame) => !this.muted.has(frame));
    for (const frame of unknown) this.muted.set(frame, frame.style.pointerEvents);
    this.silence();
    return unknown.length > 0;
  }

  /** Runs a hit test that can find the muted frames too. */
  withPointer<T>(test: () => T): T {
    for (const [frame, own] of this.muted) frame.style.pointerEvents = own;
    const result = test();
    this.silence();
    return result;
  }

  release(): void {
    for (const frame of this.muted.keys()) this.unmute(frame);
    this.greeted.clear();
  }

  private silence(): void {
    for (const { style } of this.muted.keys())
      style.setProperty('pointer-events', 'none', 'important');
  }

  private unmute(frame: Frame): void {
    frame.style.pointerEvents = this.muted.get(frame) ?? '';
    this.muted.delete(frame);
  }
}
