// The JSON values that could be what was clicked, each with what speaks for it.
import type { Click } from './click.ts';
import type { Content } from './content.ts';
import type { Candidate } from './evidence.ts';
import { type JsonValue, lineageOf, within } from './json.ts';
import { placeOfJson } from './json-place.ts';
import { isList, membersOf, rowsAround, rowsOf } from './json-rows.ts';
import { type Match, rarityOf } from './match.ts';
import { isId, isNoAmount, namesOf, namesRater } from './names.ts';
import { type Cover, coversIn } from './parts.ts';
import type { Answer, Place } from './place.ts';
import { surroundingsOf } from './surroundings.ts';
import { placeOfTotal, selectorOfTotal, sumsOf, type Total, totalOf } from './totals.ts';
import { OTHER_SIGN, showOnly } from './ways.ts';

/** With more than this many, the click is held against only some, so none can be singled out. */
const MAX_CANDIDATES = 5000;
const CERTAINTY = { exact: 2, loose: 1, doubtful: 0 };
const TRANSLATIONS = /\/(locales?|i18n|l10n|langs?|translations?)[/.]/i;

interface Hit {
  content: Content;
  /** What the evidence is gathered around: a value, the parts of a text, or a total's list. */
  values: [JsonValue, ...JsonValue[]];
  certainty: Match['certainty'];
  match?: Match;
  cover?: Cover;
  total?: Total;
}

export interface JsonCandidate extends Candidate {
  content: Content;
  /** Whether more than its value speaks for it. */
  isConfirmed: boolean;
  /** Whether it stands at the click's position in a list that the screen shows in order. */
  isInPosition: boolean;
  /** Its object, if it is a text and all of its column is on the screen. */
  twinOf?: JsonValue;
}

/** A catalogue of the words of a page's own interface says nothing of its user. */
function isWording(value: JsonValue, { source }: Content): boolean {
  const siblings = value.parent?.children ?? [];
  return (
    TRANSLATIONS.test(source.url) ||
    (siblings.length > 40 &&
      siblings.every((it) => it.type === 'string' && !/^\d/.test(it.text))) ||
    lineageOf(value).some(({ name }) =>
      /^(i18n|translations|messages_?json|locale_?data)$/i.test(String(name)),
    )
  );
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
      return fits
        ? [
            {
              content,
              values: [list],
              match,
              total,
              certainty: match?.certainty === 'exact' ? 'loose' : 'doubtful',
            },
          ]
        : [];
    });
  });
}

function hitsIn(contents: Content[], click: Click): Hit[] {
  const values = contents.flatMap((content) => valueHits(content, click));
  const covers = values.some(({ certainty }) => certainty === 'exact')
    ? []
    : contents.flatMap((content) =>
        coversIn(content, click).map(
          (cover): Hit => ({
            ...{ content, cover, values: cover.parts.map(({ value }) => value) as Hit['values'] },
            certainty: cover.isWhole ? 'exact' : 'doubtful',
          }),
        ),
      );
  return [...values, ...covers, ...contents.flatMap((content) => totalHits(content, click))];
}

function answerOf(
  { content, values: [value], match, cover, total }: Hit,
  click: Click,
  isOnScreen: (it: JsonValue) => boolean,
): Answer {
  const { core, picked } = click;
  const named = (place: Place): Place => ({ ...place, label: picked.label || place.label });
  const shown = picked.setting?.sign ? click.own.text : picked.text;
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
  if (cover)
    return {
      places: cover.parts.map((part) =>
        placeOfJson(part.value, content, core, { ...part, isOnScreen }),
      ),
      beside,
    };
  if (!total)
    return {
      places: [named(placeOfJson(value, content, core, { shown, match, isOnScreen }))],
      beside,
    };
  // A total of amounts in text can only be claimed, so the list's count stands in for it.
  const selector = selectorOfTotal(
    { ...total, amount: total.amount?.type === 'string' ? undefined : total.amount },
    content,
    core,
  );
  const rows = rowsOf(
    value,
    { selector, gates: core.read(content.source, selector).gates },
    content,
    core,
    isOnScreen,
  );
  const place = placeOfTotal(total, match?.number?.unit === 'cents', rows, content, core);
  return {
    places: [
      {
        ...place,
        shown,
        ...(match?.number?.hasOtherSign && place.actions.includes('show') && showOnly(OTHER_SIGN)),
      },
    ],
    beside: [],
  };
}

export function candidatesInJson(contents: Content[], click: Click): JsonCandidate[] {
  const { own, picked } = click;
  const all = hitsIn(contents, click);
  const hits = all.slice(0, MAX_CANDIDATES);
  const { isContradicted, columnOf, ringsTo, nearOf, around, isAmongRows } = surroundingsOf(click);
  const depths = hits.flatMap(({ values }) => columnOf(values[0])?.depth ?? []);
  const rings = ringsTo(depths.length > 0 ? Math.min(...depths) : undefined);
  const rateNames = namesRater(picked, own.isMoney, own.words > 0);

  return hits.flatMap((hit): JsonCandidate[] => {
    const { content, values, total, cover } = hit;
    const [value] = values;
    const names = total?.amount
      ? ['total', ...namesOf(total.amount, content.source.url)]
      : namesOf(value, content.source.url);
    if (own.isMoney && isNoAmount(total?.amount ? names.slice(1) : names)) return [];
    const answer = () => answerOf(hit, click, around(rings));
    if (value.type === 'string' && isWording(value, content)) {
      return [
        {
          content,
          near: [],
          signs: [0, 0, 0],
          isCredible: () => false,
          isConfirmed: false,
          isInPosition: false,
          answer,
        },
      ];
    }
    const [near, column, [row]] = [
      nearOf(values, rings, content.source.url),
      columnOf(value),
      rowsAround(value),
    ];
    const named = rateNames(names);
    // A log's ids run through every small number.
    if (
      isId(names) &&
      hit.match?.number &&
      picked.label &&
      !column?.isVaried &&
      own.plain === value.text &&
      !/#|\b(id|no|nr)\b|number$|ref/i.test(picked.label)
    )
      return [];
    const rarity = cover ? 'rare' : rarityOf(own);
    const isAccompanied = (near.at(-1) ?? 0) >= 0.5;
    // A row of which the screen shows nothing else is most likely another row.
    const isStranger = isAmongRows(value) && rings.length > 0 && !isAccompanied;
    const isConfirmed =
      !isStranger &&
      (named >= 1 ||
        (isAccompanied && (rarity !== 'common' || (column?.share ?? 0) > 0.8)) ||
        (rarity !== 'common' && !!column?.isVaried));
    // A round amount under another name may be a limit that merely equals the balance.
    const isMisnamed =
      !!hit.match?.number && rarity !== 'rare' && picked.label !== '' && named === 0 && !column;
    const isEnough = {
      exact: isConfirmed || (rarity === 'rare' && !isStranger),
      loose: isConfirmed || (rarity === 'rare' && !!total),
      doubtful: false,
    };
    return [
      {
        ...{ content, near, isConfirmed, answer },
        signs: [
          CERTAINTY[hit.certainty] - (hit.match?.isAlike ? 0.5 : 0),
          named,
          column?.isVaried ? 2 * column.share : 0,
        ],
        isCredible: () =>
          isEnough[hit.certainty] &&
          !isMisnamed &&
          all.length === hits.length &&
          !isContradicted(values, rings, content.source.url),
        isInPosition: lineageOf(value).some((it) => it === column?.row),
        twinOf:
          column?.isVaried &&
          column.share === 1 &&
          !own.date &&
          own.numbers.length === 0 &&
          hit.match
            ? value.parent
            : undefined,
        list: column?.list ?? row?.parent,
      },
    ];
  });
}
