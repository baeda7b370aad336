// The JSON values that could be what was clicked, each with what speaks for it.
import type { Click } from './click.ts';
import type { Content } from './content.ts';
import type { Candidate } from './evidence.ts';
import { answerOf, type Hit, hitsIn } from './hits.ts';
import { type JsonValue, lineageOf } from './json.ts';
import { rowAmongOthers, rowsAround } from './json-rows.ts';
import { CERTAINTY, rarityOf } from './match.ts';
import { isId, isNoAmount, namesOf, namesRater } from './names.ts';
import { type Column, surroundingsOf } from './surroundings.ts';

/** With more than this many, the click is held against only some, so none can be singled out. */
const MAX_CANDIDATES = 5000;
const TRANSLATIONS = /\/(locales?|i18n|l10n|langs?|translations?)[/.]/i;

export interface JsonCandidate extends Candidate {
  content: Content;
  /** Whether more than its value speaks for it. */
  isConfirmed: boolean;
  /** Whether it stands at the click's position in a list that the screen shows in order. */
  isInPosition: boolean;
  /** Its object, if it is a text and all of its column is on the screen. */
  twinOf?: JsonValue;
}

const NO_EVIDENCE = {
  near: [],
  signs: [0, 0, 0],
  isCredible: () => false,
  isConfirmed: false,
  isInPosition: false,
};

/** A catalogue of the words of a page's own interface says nothing of its user. */
function isWording(value: JsonValue, { source }: Content): boolean {
  const siblings = value.parent?.type === 'object' ? value.parent.children.slice(0, 200) : [];
  return (
    TRANSLATIONS.test(source.url) ||
    (siblings.length > 40 &&
      siblings.every((it) => it.type === 'string' && !/^\d/.test(it.text))) ||
    lineageOf(value).some(({ name }) =>
      /^(i18n|translations|messages_?json|locale_?data)$/i.test(String(name)),
    )
  );
}

/** Whether an id only happens to equal a number that the page calls something else. A log has them all. */
function isMereId({ match, values }: Hit, { own, picked }: Click, column?: Column): boolean {
  const isCalledId = !picked.label || /#|\b(id|no|nr)\b|number$|ref/i.test(picked.label);
  return !!match?.number && own.plain === values[0].text && !isCalledId && !column?.isVaried;
}

export function candidatesInJson(contents: Content[], click: Click): JsonCandidate[] {
  const { own, picked } = click;
  const all = hitsIn(contents, click);
  const hits = all.slice(0, MAX_CANDIDATES);
  const { isContradicted, columnOf, ringsTo, nearOf, around } = surroundingsOf(click);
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
    if (value.type === 'string' && isWording(value, content))
      return [{ ...NO_EVIDENCE, content, answer }];
    const near = nearOf(values, rings, content.source.url);
    const column = columnOf(value);
    const named = rateNames(names);
    if (isId(names) && isMereId(hit, click, column)) return [];
    const rarity = cover ? 'rare' : rarityOf(own);
    const isAccompanied = (near.at(-1) ?? 0) >= 0.5;
    // A row of which the screen shows nothing else is most likely another row.
    const isStranger = !!rowAmongOthers(value) && rings.length > 0 && !isAccompanied;
    const isConfirmed =
      !isStranger &&
      (named >= 1 ||
        (isAccompanied && (rarity !== 'common' || (column?.share ?? 0) > 0.8)) ||
        (rarity !== 'common' && !!column?.isVaried));
    // A round amount under another name may be a limit that merely equals the balance.
    const isMisnamed =
      !!hit.match?.number && rarity !== 'rare' && picked.label !== '' && named === 0 && !column;
    const isText = hit.match && !own.date && own.numbers.length === 0;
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
        twinOf: isText && column?.isVaried && column.share === 1 ? value.parent : undefined,
        list: column?.list ?? rowsAround(value)[0]?.parent,
      },
    ];
  });
}
