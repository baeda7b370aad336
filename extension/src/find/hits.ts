// The values, sets of values and totals in JSON that mean the clicked text, and what each offers.
import type { Click } from './click.ts';
import type { Content } from './content.ts';
import { type JsonValue, within } from './json.ts';
import { placeOfJson } from './json-place.ts';
import { type IsOnScreen, isList, membersOf, rowsAround, rowsOf } from './json-rows.ts';
import { type Match, rarityOf } from './match.ts';
import { type Cover, coversIn } from './parts.ts';
import type { Answer } from './place.ts';
import { placeOfTotal, selectorOfTotal, sumsOf, type Total, totalOf } from './totals.ts';
import { OTHER_SIGN, showOnly } from './ways.ts';

export interface Hit {
  content: Content;
  /** What the evidence is gathered around: a value, the parts of a text, or a total's list. */
  values: [JsonValue, ...JsonValue[]];
  certainty: Match['certainty'];
  match?: Match;
  cover?: Cover;
  total?: Total;
}

function valueHits(content: Content, click: Click): Hit[] {
  return content.leaves.flatMap((value): Hit[] => {
    const match = click.matchOwn(value.text);
    if (!match) return [];
    if (
      match.number?.unit === 'same' &&
      click.own.isMoney &&
      /cents|minor/i.test(String(value.name))
    ) {
      // Only 0 is the same in cents.
      if (Number(value.text) !== 0) return [];
      match.number.unit = 'cents';
    }
    // The number in "5 open issues" is the value, and that in "12 Linden Street" only a part of it.
    const { words, isMoney } = click.own;
    const isPart = match.number && value.text !== click.own.text && words > 0 && !isMoney;
    const certainty =
      isPart && match.certainty === 'exact' ? (words > 3 ? 'doubtful' : 'loose') : match.certainty;
    return [{ content, values: [value], match, certainty }];
  });
}

function coverHits(content: Content, click: Click): Hit[] {
  return coversIn(content, click).map((cover) => {
    const values = cover.parts.map(({ value }) => value) as Hit['values'];
    return { content, cover, values, certainty: cover.isWhole ? 'exact' : 'doubtful' };
  });
}

function totalHits(content: Content, click: Click): Hit[] {
  if (click.own.numbers.length === 0) return [];
  const lists = content.roots
    .flatMap((root) => [...within(root)])
    .filter(({ type, children }) => type === 'array' && children.length > 0);
  return lists.flatMap((list) => {
    const count = !click.own.isMoney && list.children[0] && totalOf(list.children[0]);
    const totals = [
      ...(count ? [count] : []),
      ...(isList(list) && rarityOf(click.own) !== 'common' ? sumsOf(list) : []),
    ];
    return totals.flatMap((total): Hit[] => {
      const match = click.matchOwn(total.value);
      const fits =
        match?.number?.unit === 'same' || (match?.number?.unit === 'cents' && total.amount);
      const certainty = match?.certainty === 'exact' ? 'loose' : 'doubtful';
      return fits ? [{ content, values: [list], match, total, certainty }] : [];
    });
  });
}

export function hitsIn(contents: Content[], click: Click): Hit[] {
  const all = contents.flatMap((content) => valueHits(content, click));
  // Beside the very text, a member that is only alike is made from it, as a link is from a name.
  const isExact = ({ certainty, match }: Hit) => certainty === 'exact' && !match?.isAlike;
  const holders = new Set(all.filter(isExact).map(({ values: [value] }) => value.parent));
  const values = all.filter(
    ({ match, values: [value] }) => !(match?.isAlike && holders.has(value.parent)),
  );
  const hasExact = values.some(({ certainty }) => certainty === 'exact');
  const covers = hasExact ? [] : contents.flatMap((content) => coverHits(content, click));
  return [...values, ...covers, ...contents.flatMap((content) => totalHits(content, click))];
}

function placeOfTotalHit({ content, values, match }: Hit, total: Total, isOnScreen: IsOnScreen) {
  // A total of amounts in text can only be claimed, so the list's count stands in for it.
  const amount = total.amount?.type === 'string' ? undefined : total.amount;
  const selector = selectorOfTotal({ ...total, amount }, content);
  content.core.read(content.source, selector);
  const rows = rowsOf(values[0], selector, content, isOnScreen);
  const place = { ...placeOfTotal(total, match?.number?.unit === 'cents', content), rows };
  const hasOtherSign = match?.number?.hasOtherSign && place.actions.includes('show');
  return hasOtherSign ? { ...place, ...showOnly(OTHER_SIGN) } : place;
}

/** Throws if no proof can read it. */
export function answerOf(hit: Hit, { picked, own }: Click, isOnScreen: IsOnScreen): Answer {
  const { content, match, cover, total } = hit;
  const [value] = hit.values;
  const shown = picked.setting?.sign ? own.text : picked.text;
  if (total) return { places: [{ ...placeOfTotalHit(hit, total, isOnScreen), shown }], beside: [] };
  const record = rowsAround(value)[0] ?? value.parent;
  const beside = (record ? membersOf(record) : [])
    .filter((it) => it !== value && it.text && it.text.length <= 40 && typeof it.name === 'string')
    .sort((a, b) => Number(isOnScreen(b)) - Number(isOnScreen(a)))
    .slice(0, 3)
    .map(({ name, text }) => `${name} ${text}`);
  // Two answers may differ only in what their requests asked for.
  const asked = [...new URL(content.source.url).searchParams].filter(([, text]) =>
    /^.{4,40}$/.test(text),
  );
  beside.push(...asked.slice(0, 2).map((pair) => pair.join(' ')));
  const places = cover?.parts.map((it) => placeOfJson(it.value, content, { ...it, isOnScreen }));
  if (places) return { places, beside };
  const place = placeOfJson(value, content, { shown, match, isOnScreen });
  return { places: [{ ...place, label: picked.label || place.label }], beside };
}
