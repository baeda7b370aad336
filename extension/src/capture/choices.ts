// What the user wants done with each value. No change here discloses more than the user asked for: a
// value that they hid stays hidden when it is picked again, and never names a row or a caption.
import {
  type Action,
  type Answer,
  type Field,
  idOf,
  type Key,
  type Place,
  type Row,
  type ValueType,
  type Way,
} from '../find/place.ts';
import { shifted } from '../find/ways.ts';
import { type Address, hiddenInAddress, NOTHING_CHANGED } from './address.ts';

export type { ValueType };

export interface Statement {
  type: ValueType;
  op: string;
  operand: string;
}

export interface Choice {
  place: Place;
  /** Absent while the user has yet to say. */
  action?: Action;
  /** Absent while the user has yet to say which of several the site means. */
  way?: Way;
  statement: Statement;
  /** Whether the proof shows the site's caption, if there is one. */
  hasCaption: boolean;
  /** All that the click could have meant. The parts of one text share this list. */
  answers: Answer[];
}

/** All that the user has decided in one window. */
export interface Chosen {
  choices: Choice[];
  /** How each row is named, by `rowId`. `null` is by its position. */
  keys: Record<string, Key | null>;
  /** Choices that hid a value and are gone. */
  hiddenBefore: Choice[];
  address: Address;
  /** The headers and cookies that are sent, as in a draft. */
  overrides: Record<string, boolean>;
}

export const NOTHING_CHOSEN: Chosen = {
  choices: [],
  keys: {},
  hiddenBefore: [],
  address: NOTHING_CHANGED,
  overrides: {},
};

export function blankStatement(type: ValueType): Statement {
  return { type, op: { number: '>=', date: '<=', string: '==' }[type], operand: '' };
}

/** The part of a claim after its selector. */
export function statementText({ type, op, operand }: Statement): string {
  if (type === 'number') return `${op} ${shifted(operand, 0)}`;
  const list = operand.split(',').map((item) => item.trim());
  return `${op} ${JSON.stringify(op === 'in' ? list.filter(Boolean) : operand)}`;
}

export const rowId = ({ source }: Place, { id }: Row): string => `${source.key} ${id}`;
export const keyId = ({ fields }: Key): string => fields.map(({ selector }) => selector).join();

const isHiding = ({ action }: Choice) => action !== 'show';
/** Whether showing `text` gives away `secret`. A short one is in too many texts by chance. */
const holds = (text: string, secret: string) =>
  text === secret || (secret.length > 3 && text.includes(secret));

/** The values and the parts of the address that the user has hidden in this window, and does not show now. */
export function secretsOf({ choices, hiddenBefore, address }: Chosen): string[] {
  const textsOf = ({ place }: Choice) => [place.value, place.shown];
  const shown = choices.filter((it) => !isHiding(it)).flatMap(textsOf);
  const inAddress = choices.flatMap(({ place }) => hiddenInAddress(place.source, address));
  const earlier = [...hiddenBefore.flatMap(textsOf), ...inAddress].filter(
    (it) => !shown.includes(it),
  );
  return [...new Set([...choices.filter(isHiding).flatMap(textsOf), ...earlier])].filter(Boolean);
}

/** Whether a field would give away something that the user hid. */
const isHidden = ({ value }: Pick<Field, 'value'>, chosen: Chosen): boolean =>
  secretsOf(chosen).some((secret) => holds(value, secret));

export const usableKeys = ({ keys }: Row, chosen: Chosen): Key[] =>
  keys.filter(({ fields }) => !fields.some((field) => isHidden(field, chosen)));

/** A key that adds nothing to what the proof shows anyway. */
function shownKey(place: Place, row: Row, chosen: Chosen): Key | undefined {
  const shown = chosen.choices.filter((it) => !isHiding(it)).map((it) => idOf(it.place));
  return usableKeys(row, chosen).find(({ fields }) =>
    fields.every(({ selector }) => shown.includes(idOf({ ...place, selector }))),
  );
}

/** How a row is named. If the user has since hidden its key, they must choose again, and it is `undefined`. */
export function keyOf(place: Place, row: Row, chosen: Chosen): Key | null | undefined {
  const key = chosen.keys[rowId(place, row)];
  if (key === null || (key && !key.fields.some((field) => isHidden(field, chosen)))) return key;
  return shownKey(place, row, chosen) ?? (usableKeys(row, chosen).length > 0 ? undefined : null);
}

export function withWay(choice: Choice, way: Way | undefined): Choice {
  const { type } = way ?? choice.statement;
  const isKept = type === choice.statement.type && !(way?.zone && choice.statement.op === '!=');
  return { ...choice, way, statement: isKept ? choice.statement : blankStatement(type) };
}

function choiceOf(place: Place, answers: Answer[], earlier: Choice[]): Choice {
  const [first] = place.ways;
  const isPlain = place.ways.filter(({ type }) => type === first?.type).length === 1;
  const isSame = (it: Place) =>
    idOf(it) === idOf(place) || it.value === place.value || it.shown === place.shown;
  // A total can give away one of its amounts.
  const overlaps = (it: Place) =>
    holds(it.shown, place.shown) || holds(place.shown, it.shown) || it.totals.includes(place);
  const same = earlier.findLast((it) => isSame(it.place));
  const model = same ?? earlier.findLast((it) => overlaps(it.place));
  const action = model ? model.action : place.actions[0];
  const choice = {
    ...{ place, answers, hasCaption: place.isCaptionSeen ?? false },
    action: action && place.actions.includes(action) ? action : undefined,
    statement: same?.statement ?? blankStatement(first?.type ?? 'string'),
  };
  return { ...withWay(choice, first), way: isPlain ? first : undefined };
}

export function without(chosen: Chosen, isGone: (choice: Choice) => boolean): Chosen {
  const choices = chosen.choices.filter((it) => !isGone(it));
  const rows = choices.flatMap(({ place }) => place.rows.map((row) => rowId(place, row)));
  return {
    ...{ ...chosen, choices },
    keys: Object.fromEntries(Object.entries(chosen.keys).filter(([id]) => rows.includes(id))),
    hiddenBefore: [
      ...chosen.hiddenBefore,
      ...chosen.choices.filter((it) => isGone(it) && isHiding(it)),
    ],
  };
}

/** Adds the places that are not chosen yet. Earlier choices from their answers move to the newer answer. */
export function withPlaces(chosen: Chosen, places: Place[], answers: Answer[] = []): Chosen {
  const renewed = chosen.choices.map((it) => {
    const source = places.find(
      ({ source }) => source.key === it.place.source.key && source.sentAt > it.place.source.sentAt,
    )?.source;
    return source ? { ...it, place: { ...it.place, source } } : it;
  });
  const earlier = [...chosen.hiddenBefore, ...chosen.choices.filter(isHiding)];
  const added = places.filter((place) => !renewed.some((it) => idOf(it.place) === idOf(place)));
  const next = {
    ...chosen,
    choices: [...renewed, ...added.map((place) => choiceOf(place, answers, earlier))],
  };
  const keys = added.flatMap((place) =>
    place.rows.map((row) => [rowId(place, row), usableKeys(row, next)[0] ?? null]),
  );
  return { ...next, keys: { ...Object.fromEntries(keys), ...chosen.keys } };
}

/** The site's caption, unless it would give away a hidden value, or a fact reads another place than it names. */
export function captionOf({ place, action, way }: Choice, chosen: Chosen): Field['caption'] {
  const isElsewhere = action !== 'show' && way !== undefined && way.selector !== place.selector;
  return place.caption && !isElsewhere && !isHidden({ value: place.caption.text }, chosen)
    ? place.caption
    : undefined;
}
