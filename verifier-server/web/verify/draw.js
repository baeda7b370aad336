// Draws a report. Its wording comes from core-rs/bindings/checker, and all of it becomes text nodes.

/** @import { Item, Section, Span } from './types.js' */

/**
 * @param {string} name A tag, with a class after a dot.
 * @param {...(Node | string)} children
 */
export function element(name, ...children) {
  const [tag = 'div', className] = name.split('.');
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}.`);
  return found;
}

/** @param {Section} section */
export function drawSection({ title, items, notes, facts }) {
  const rows = facts.flatMap(({ label, text }) => [
    element('dt', label),
    element('dd', ...text.map(drawSpan)),
  ]);
  const lists = [
    element('ul.items', ...items.map(drawItem)),
    element('ul.notices', ...notes.map((note) => element('li', note))),
    element('dl', ...rows),
  ];
  return element('section', element('h3', title), ...lists.filter((list) => list.hasChildNodes()));
}

/** @param {Item} item */
function drawItem({ label, statement, place }) {
  const body = element('div', element('div', ...statement.map(drawSpan)));
  if (place.length > 0) body.append(element('p.aside', ...place.map(drawSpan)));
  return label ? element('li', element('span.kind', label), body) : element('li.sentence', body);
}

/**
 * @param {Span} span
 * @returns {Node | string}
 */
export function drawSpan(span) {
  switch (span.style) {
    case 'words':
      return span.text;
    case 'code':
      return element('code', span.text);
    case 'value':
      return element('bdi.value', span.text);
    case 'quote':
      return element('q.value', span.text);
    case 'day':
      return new Date(span.seconds * 1000).toLocaleDateString('en-GB', { dateStyle: 'long' });
    case 'folded':
      return element('details', element('summary', span.label), element('pre', span.text));
    case 'absent':
      return element('em.hidden', span.text);
    case 'time':
      return new Date(span.seconds * 1000).toLocaleString('en-GB', {
        dateStyle: 'long',
        timeStyle: 'long',
      });
  }
}
