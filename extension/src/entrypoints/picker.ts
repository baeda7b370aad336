// Lets the user point at the value to prove, with the mouse or the arrow keys.
import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { STYLES } from '../page/picker-styles.ts';
import { describe, readableElements, textOf, valueElement } from '../page/reading.ts';
import { type Picked, send } from '../shared/messages.ts';

const LIST: Picked = { text: '', label: '' };
const STEPS: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

function create<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  style: keyof typeof STYLES,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
) {
  const element = Object.assign(document.createElement(tag), properties);
  element.style.cssText = STYLES[style];
  element.append(...children);
  return element;
}

function pick(done: AbortController, finish: (picked?: Picked) => void): void {
  const outline = create('div', 'outline', { hidden: true });
  const hint = create('small', 'hint', { role: 'status' }, 'Or use the arrow keys, then Enter.');
  const bar = create(
    'div',
    'bar',
    { role: 'dialog', ariaLabel: 'Jurat: choose a value', tabIndex: -1 },
    create('p', 'text', {}, 'Click the value you want to prove', hint),
    create(
      'button',
      'button',
      { onclick: (event) => event.isTrusted && finish(LIST) },
      'Choose from a list',
    ),
    create('button', 'button', { onclick: () => finish() }, 'Cancel'),
  );
  const host = create('div', 'host', {});
  const shadow = host.attachShadow({ mode: 'open' });
  shadow.append(outline, bar);
  document.documentElement.append(host);
  done.signal.addEventListener('abort', () => host.remove());
  bar.focus();

  let current: Element | undefined;
  function point(element: Element | undefined) {
    current = element;
    outline.hidden = !element;
    if (!element) return;
    const { left, top, width, height } = element.getBoundingClientRect();
    for (const [side, size] of Object.entries({ left, top, width, height })) {
      outline.style.setProperty(side, `${size}px`);
    }
  }
  const choose = () => current && finish(describe(current));

  function onPointer(event: Event) {
    const [target] = event.composedPath();
    if (!event.isTrusted || event.target === host || !(target instanceof Element)) return;
    point(valueElement(target));
    if (event.type === 'pointermove') return;
    // The page must not act on it: the value may sit in a link or on a button.
    event.preventDefault();
    event.stopImmediatePropagation();
    if (event.type === 'click') choose();
  }

  function onKey(event: KeyboardEvent) {
    const step = STEPS[event.key];
    if (!event.isTrusted) return;
    if (step) {
      const all = readableElements();
      const next = all.at(current ? (all.indexOf(current) + step) % all.length : 0);
      next?.scrollIntoView({ block: 'center', behavior: 'instant' });
      point(next);
      hint.textContent = textOf(next);
      bar.focus();
    } else if (event.key === 'Escape') finish();
    else if (event.key === 'Enter' && shadow.activeElement?.tagName !== 'BUTTON') choose();
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  // Firefox does not take a content script's signal as a listener option.
  const on = (type: string, listener: (event: never) => void) => {
    window.addEventListener(type, listener as EventListener, true);
    const off = () => window.removeEventListener(type, listener as EventListener, true);
    done.signal.addEventListener('abort', off);
  };
  for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
    on(type, onPointer);
  }
  on('keydown', onKey);
  on('scroll', () => point(current));
}

export default defineUnlistedScript(() => {
  const scope = globalThis as { juratPicker?: AbortController };
  scope.juratPicker?.abort();
  const done = new AbortController();
  scope.juratPicker = done;

  function finish(picked?: Picked) {
    done.abort();
    if (picked) void send({ type: 'picked', picked });
  }
  // Raw data has no layout to point at.
  if (document.contentType.includes('json')) finish(LIST);
  else pick(done, finish);
});
