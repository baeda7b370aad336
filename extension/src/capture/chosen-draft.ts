// Says the user's choices to the prover.
import type { Field, Place, Way } from '../find/place.ts';
import { times } from '../find/ways.ts';
import { partsOfRequest } from './address.ts';
import {
  type Choice,
  type Chosen,
  captionOf,
  keyOf,
  type Statement,
  secretsOf,
  statementText,
} from './choices.ts';
import type { Draft, Item } from './draft.ts';

const DAY_MS = 86_400_000;

/** A claim on days compares UTC's. For the screen's day it compares with the midnights around that. */
function boundsInZone({ op, operand }: Statement, zone: string): string[] {
  const start = Date.parse(operand);
  if (Number.isNaN(start)) return [];
  const midnight = (days: number) =>
    `"${new Date(start + days * DAY_MS).toISOString().slice(0, 10)}T00:00:00${zone}"`;
  const from = { '>=': 0, '==': 0, '>': 1 }[op];
  const until = { '<': 0, '==': 1, '<=': 1 }[op];
  return [
    ...(from === undefined ? [] : [`>= ${midnight(from)}`]),
    ...(until === undefined ? [] : [`< ${midnight(until)}`]),
  ];
}

/** What follows the selector in each claim. The user typed the bound in the units on screen. */
function claimsOf(statement: Statement, { type, format, zone, unit }: Way): string[] {
  const operand = unit ? times(statement.operand, unit) : statement.operand;
  const bounds = zone ? boundsInZone(statement, zone) : [statementText({ ...statement, operand })];
  const named = type === 'string' ? 'text' : format;
  return bounds.map((bound) => (named ? `${bound} as ${named}` : bound));
}

/** A selector of the place's rows, with a filter for each position that has one. */
function inRows(selector: string, place: Place, chosen: Chosen): string {
  return place.rows.reduce(
    (text, row) => text.replace(row.id, () => keyOf(place, row, chosen)?.filtered ?? row.id),
    selector,
  );
}

function add(choice: Choice, chosen: Chosen, { selection }: Item, labels: Draft['labels']): void {
  const { place, action, way, statement } = choice;
  const caption = choice.hasCaption ? captionOf(choice, chosen) : undefined;
  function named(selector: string, label: string): string {
    const spelled = inRows(selector, place, chosen);
    labels[spelled] ??= label;
    return spelled;
  }
  const show = (selector: string, label: string) => selection.reveal.push(named(selector, label));

  const own = caption?.valueSelector ?? (action === 'show' ? place.selector : way?.selector);
  if (action === 'show' && own) show(own, place.label);
  else if (action === 'claim' && own && way) {
    selection.claims.push(
      ...claimsOf(statement, way).map((claim) => `${named(own, place.label)} ${claim}`),
    );
  } else if (action === 'commit' && own && way) {
    selection.commit.push(
      `${named(own, place.label)} as ${way.format ?? (way.type === 'string' ? 'text' : way.type)}`,
    );
  }
  if (caption) show(caption.selector, 'The site’s caption');
  for (const { selector, label } of place.companions) show(selector, label);

  const isChosen = ({ selector }: Field) =>
    chosen.choices.some(
      (it) => it.place.selector === selector && it.place.source.key === place.source.key,
    );
  const keys = place.rows.map((row) => keyOf(place, row, chosen)).filter((key) => !key?.filtered);
  for (const field of keys.flatMap((key) => key?.fields ?? []).filter((it) => !isChosen(it))) {
    // With its own heading, a row's first cell tells a reader which row the caption is of.
    const heading = caption && field.caption;
    show(heading?.valueSelector ?? field.selector, field.label);
    if (heading) show(heading.selector, 'The site’s caption');
  }
}

/** One item for each request that the choices come from. Any with a body goes last. */
export function draftOf(chosen: Chosen, page: string, tabId: number): Draft {
  const items = new Map<string, Item>();
  const labels: Draft['labels'] = {};
  for (const choice of chosen.choices) {
    const { source } = choice.place;
    const parts = partsOfRequest(source, chosen.address);
    const listed = (isPath: boolean) =>
      parts
        .filter((it) => it.selector.startsWith('request:path') === isPath && it.isShown !== isPath)
        .map(({ selector }) => selector);
    const item = items.get(source.key) ?? {
      source,
      tabId,
      selection: { reveal: listed(false), claims: [], commit: [], hide: listed(true) },
    };
    add(choice, chosen, item, labels);
    item.selection.reveal = [...new Set(item.selection.reveal)];
    items.set(source.key, item);
  }
  const sorted = [...items.values()].sort(
    (a, b) => Number(!!a.source.body) - Number(!!b.source.body),
  );
  const hasUnnamedRow = chosen.choices.some(
    ({ place, action }) =>
      action !== 'show' && place.rows.some((row) => !keyOf(place, row, chosen)),
  );
  return { items: sorted, labels, page, hasUnnamedRow, overrides: chosen.overrides };
}

/**
 * What the user hid, and the proof would spell out all the same: in a selector, as a total's filter or an
 * object's key can, or in the shown text of a request.
 */
export function spelledOut(chosen: Chosen, { items, labels }: Draft): string[] {
  const bodies = items
    .filter(({ selection }) => selection.reveal.includes('request:body'))
    .map(({ source }) => source.body ?? '');
  const texts = [...Object.keys(labels), ...bodies].map((text) => text.replaceAll('\\', ''));
  // A short secret counts only as a whole key, or as all that a filter compares with.
  const formsOf = (secret: string) =>
    secret.length > 3
      ? [secret.replaceAll('\\', '')]
      : [`'${secret}'`, `==${secret}]`, `==${secret} `, `.${secret}.`];
  return secretsOf(chosen).filter((secret) =>
    formsOf(secret).some((form) => texts.some((text) => text.includes(form))),
  );
}
