// Lets the user point at the value to prove, with the mouse or the arrow keys. It runs in every frame
// of the tab that Jurat may read, and the background starts and stops them together.
import { browser } from 'wxt/browser';
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { addressOf, Frames, frameAddress, isFrame } from '../page/picker-frames.ts';
import { createOverlay } from '../page/picker-overlay.ts';
import { describe, type Pointer, textOf, valueElement } from '../page/reading.ts';
import { stopsIn } from '../page/stops.ts';
import { allElements, elementAt } from '../page/tree.ts';
import { type PageMessage, send } from '../shared/messages.ts';

const LIST: PageMessage = { type: 'picked', picked: { text: '', label: '' } };
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const PRESSES = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
/** How often it looks for dialogs and frames that no event told it of, as in a shadow tree. */
const SURVEY_MS = 1000;

const isTop = window === window.parent;

/** Runs this frame's picker until `done` is aborted. */
function pick(frames: Frames, done: AbortController): void {
  const atEnd = (undo: () => void) => done.signal.addEventListener('abort', undo);
  /** `result` is made after the page is back as it was. */
  function finish(result?: () => PageMessage) {
    done.abort();
    void send({ type: 'picking', on: false });
    if (result) void send(result());
  }
  const buttons = { list: () => finish(() => LIST), cancel: () => finish() };
  const overlay = createOverlay(isTop ? buttons : undefined);

  let current: Element | undefined;
  function point(element: Element | undefined) {
    current = element;
    overlay.surround(element);
  }

  function choose(pointer?: Pointer) {
    const element = current;
    if (!element) return;
    if (!isFrame(element)) {
      finish(() => ({
        type: 'picked',
        picked: { ...describe(element, pointer), frame: frameAddress() },
      }));
    } else if (frames.isOpen(element)) element.contentWindow?.focus();
    else finish(() => ({ type: 'closed-frame', url: addressOf(element) }));
  }

  function onPointer(event: MouseEvent) {
    if (!event.isTrusted || event.composedPath().includes(overlay.host)) return;
    const target = frames.withPointer(() => elementAt(event.clientX, event.clientY));
    if (target?.getRootNode() === overlay.host.shadowRoot) return;
    if (isFrame(target)) point(frames.isOpen(target) ? undefined : target);
    else point(target && valueElement(target));
    if (event.type === 'pointermove') return;
    // The page must not act on it: the value may sit in a link or on a button.
    event.preventDefault();
    event.stopImmediatePropagation();
    // A disabled field gets no click.
    const last = target?.closest(':is(input, select, textarea, button):disabled')
      ? 'pointerup'
      : 'click';
    if (event.type === last) choose(event);
  }

  function move(step: number) {
    const stops = stopsIn(overlay.scope(), overlay.host);
    const from = current ? stops.indexOf(current) : -1;
    const to = from < 0 ? 0 : from + step;
    // Past a frame's first or last value, the keys are its parent's again.
    if (!isTop && !stops[to]) {
      point(undefined);
      return window.parent.focus();
    }
    const next = stops.at(to % stops.length);
    next?.scrollIntoView({ block: 'center', behavior: 'instant' });
    point(next);
    overlay.say(isFrame(next) ? 'A frame. Press Enter to pick in it.' : textOf(next));
    overlay.focus();
  }

  function onKey(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!event.isTrusted) return;
    if (step) move(step);
    else if (event.key === 'Escape') finish();
    else if (event.key === 'Enter' && !overlay.isOnButton()) choose();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  function survey() {
    const elements = allElements();
    overlay.raise(elements);
    // The background gives the new frames their pickers.
    if (frames.mute(elements)) void send({ type: 'picking', on: true });
  }

  // Firefox does not take a content script's signal as a listener option.
  const on = (type: string, listener: (event: never) => void, target: EventTarget = window) => {
    target.addEventListener(type, listener as EventListener, true);
    atEnd(() => target.removeEventListener(type, listener as EventListener, true));
  };
  for (const type of ['pointermove', ...PRESSES]) on(type, onPointer);
  // The pointer has gone out of this frame, or into another.
  on('pointerout', ({ relatedTarget: to }: PointerEvent) => {
    if (isFrame(to) || (!to && !isTop)) point(undefined);
  });
  on('keydown', onKey);
  on('scroll', () => point(current));
  // A page's dialog may close, or take the focus back, when it sees the focus leave.
  for (const type of ['focusin', 'focusout']) {
    on(type, (event: Event) => event.stopImmediatePropagation());
  }
  for (const type of ['toggle', 'close']) on(type, () => overlay.raise());
  const onLoad = ({ target }: Event) => {
    if (!isFrame(target)) return;
    frames.loaded(target);
    frames.mute();
    void send({ type: 'picking', on: true });
  };
  on('load', onLoad, document);
  const timer = setInterval(survey, SURVEY_MS);
  atEnd(() => {
    clearInterval(timer);
    overlay.host.remove();
    frames.release();
  });
  overlay.raise();
  frames.mute();
}

export default defineUnlistedScript(() => {
  const scope = globalThis as { juratPicker?: boolean };
  if (scope.juratPicker) return;
  scope.juratPicker = true;
  const frames = new Frames();
  let running: AbortController | undefined;

  browser.runtime.onMessage.addListener((message: PageMessage) => {
    if (message.type !== 'picking') return;
    if (!message.on) return void running?.abort();
    // Raw data has no layout to point at.
    if (isTop && document.contentType.includes('json')) return void send(LIST);
    frames.greetParent();
    if (running && !running.signal.aborted) return;
    running = new AbortController();
    pick(frames, running);
  });
});
