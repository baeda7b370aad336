// What the picker draws: an outline around the value, and in the top page a bar.
import { STYLES } from './picker-styles.ts';
import { allElements } from './tree.ts';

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

interface Buttons {
  list(): void;
  cancel(): void;
}

function barOf(hint: HTMLElement, { list, cancel }: Buttons): HTMLElement {
  const button = (name: string, act: () => void) =>
    create('button', 'button', { onclick: (event) => event.isTrusted && act() }, name);
  return create(
    'div',
    'bar',
    { role: 'dialog', ariaLabel: 'Jurat: choose a value', tabIndex: -1 },
    create('p', 'text', {}, 'Click the value you want to prove', hint),
    button('Choose from a list', list),
    button('Cancel', cancel),
  );
}

/** Without `buttons`, as in a frame, the bar is there only for the focus and for screen readers. */
export function createOverlay(buttons?: Buttons) {
  const outline = create('div', 'outline', { hidden: true });
  const hint = create('small', 'hint', { role: 'status' }, 'Or use the arrow keys, then Enter.');
  const bar = buttons ? barOf(hint, buttons) : create('div', 'unseen', { tabIndex: -1 }, hint);
  // As a popover it is in the top layer, out of reach of any z-index, transform or clip.
  const layer = create('div', 'layer', { popover: 'manual' }, outline, bar);
  const host = create('div', 'host', {});
  const shadow = host.attachShadow({ mode: 'open' });
  shadow.append(layer);
  /** What the page had in the top layer when this was last put above it. */
  let covered: Element[] = [];

  return {
    host,
    focus: () => bar.focus({ preventScroll: true }),
    isOnButton: () => shadow.activeElement?.localName === 'button',
    say(text: string): void {
      hint.textContent = text;
    },

    surround(element?: Element): void {
      outline.hidden = !element;
      if (!element) return;
      const { left, top, width, height } = element.getBoundingClientRect();
      for (const [side, size] of Object.entries({ left, top, width, height })) {
        outline.style.setProperty(side, `${size}px`);
      }
    },

    /**
     * Puts it above all that the page has opened. A modal dialog makes everything outside it inert,
     * so it goes inside the topmost one, which is the only place where the bar can take the focus.
     */
    raise(elements = allElements()): void {
      const open = elements.filter((it) => it !== layer && it.matches(':modal, :popover-open'));
      const isSame = open.length === covered.length && open.every((it, at) => it === covered[at]);
      if (isSame && layer.matches(':popover-open')) return;
      covered = open;
      const modals = open.filter((element) => element.matches(':modal'));
      for (const parent of [...modals, document.documentElement]) {
        parent.append(host);
        layer.showPopover();
        if (!buttons && modals.length === 0) break;
        this.focus();
        if (shadow.activeElement) break;
      }
    },

    /** The part of the page that can be reached: the topmost modal dialog, or all of it. */
    scope: (): ParentNode => host.parentElement ?? document,
  };
}
