// The elements of the pages that the site sent which could be the clicked one.
import { cached } from '../shared/collections.ts';
import { type Alignment, align, type Surround } from './alignment.ts';
import type { Click } from './click.ts';
import type { Content } from './content.ts';
import type { Candidate } from './evidence.ts';
import { squeeze } from './match.ts';
import { ancestry, childAt, isDrawn, type SentElement, textsIn } from './outline.ts';
import { answerInPage, lacksSign, type Spot } from './page-place.ts';

const MAX_SPOTS = 5000;
/** The texts of a larger element are not near anything. */
const MAX_RING_ELEMENTS = 400;
const RINGS = 3;
/** Attributes in which a script finds the value that it shows. */
const CARRIERS = /^(datetime|value|content|amount|data-.*)$/;

export interface PageCandidate extends Candidate {
  content: Content;
  /** Whether it stands as the clicked element does. Otherwise it only has the same text. */
  isAligned: boolean;
  isInPosition: boolean;
}

const isXml = ({ page }: Content) => page[1]?.name !== 'html';

const isSecret = ({ attributes }: SentElement) =>
  /^(hidden|password)$/i.test(attributes.get('type') ?? '');

/** Where the page has the very text. */
function spotsWithText(content: Content, { picked, lineage }: Click): Spot[] {
  const texts = new Set([picked.text, picked.setting?.written || picked.text].map(squeeze));
  const has = (text?: string) => text !== undefined && texts.has(squeeze(text));
  return content.page.slice(1).flatMap((element): Spot[] => {
    const { name, attributes, text, children } = element;
    if (name === 'input')
      return has(attributes.get('value')) && !isSecret(element)
        ? [{ content, element, wanted: { attribute: 'value' } }]
        : [];
    // A list's option is the user's value only if the site chose it.
    if (name === 'option' && !(attributes.has('selected') && lineage[0]?.name === name)) return [];
    return has(text) && !children.some((it) => has(it.text) && isDrawn(it)) && isDrawn(element)
      ? [{ content, element, wanted: 'text' }]
      : [];
  });
}

/** Where the page has what a script may have made the text of, such as a date in ISO form. */
function spotsWithMeaning(content: Content, click: Click): Spot[] {
  const names = click.lineage.slice(0, 3).map(({ name }) => name);
  return content.page
    .filter(
      (it) => (names.includes(it.name) || isXml(content)) && it.name !== 'option' && !isSecret(it),
    )
    .flatMap((element) => {
      const carriers = [...element.attributes].filter(
        ([name]) => CARRIERS.test(name) || element.name.includes('-'),
      );
      const values = [
        ...carriers.map(([attribute, value]) => ({ wanted: { attribute }, value })),
        ...(element.size === 1 ? [{ wanted: 'text' as const, value: element.text ?? '' }] : []),
      ];
      const matches = values
        .map((it) => ({ ...it, match: click.matchOwn(it.value) }))
        .filter(
          ({ match, value }) =>
            match &&
            match.certainty !== 'doubtful' &&
            (value.length > 2 || element.name.includes('-')),
        );
      return matches.slice(0, 1).map(({ wanted, match }) => ({ content, element, wanted, match }));
    });
}

/** Where the page has the text inside a longer one. */
function spotsWithPart(content: Content, { picked: { text } }: Click): Spot[] {
  const holds = (it: SentElement) =>
    it.text?.includes(text) && !it.children.some((child) => child.text?.includes(text));
  const elements =
    text.length > 3
      ? content.page.slice(1).filter((it) => holds(it) && it.name !== 'option' && isDrawn(it))
      : [];
  return elements.slice(0, 4).map((element) => ({ content, element, wanted: { part: text } }));
}

export function candidatesInPages(contents: Content[], click: Click): PageCandidate[] {
  const known = new Map<SentElement, Set<string>>();
  /** For each ring of texts around the click, how many the sent element has, and how many there are. */
  function ringsOf({ pairs }: Alignment, { page }: Content): { found: number; all: number }[] {
    return pairs
      .filter(({ sent, step }) => step.texts.length > 0 && sent.size <= MAX_RING_ELEMENTS)
      .slice(0, RINGS)
      .map(({ sent, step }) => {
        const own = cached(known, sent, () => new Set(textsIn(page, sent).map(squeeze)));
        return {
          found: step.texts.filter((text) => own.has(squeeze(text))).length,
          all: step.texts.length,
        };
      });
  }

  function candidateOf(spot: Spot, surround: Surround): PageCandidate {
    const { content, element, wanted } = spot;
    const alignment = align(element, click.lineage, surround);
    const rings = alignment ? ringsOf(alignment, content) : [];
    const [first = { found: 0, all: 0 }] = rings;
    const { isRooted = false, marks = 0, added = 0, pairs = [] } = alignment ?? {};
    const isInPosition = isRooted && !!alignment?.isInPosition;
    const isInRow = pairs.slice(0, 6).some(({ sent }) => sent.name === 'tr' || sent.name === 'li');
    const isAccompanied =
      rings.some(({ found, all }) => 2 * found >= all) && (!isInRow || first.found > 0);
    const isAligned =
      isInPosition ||
      ((isRooted || marks > 0 || pairs.length > 2) && isAccompanied) ||
      (isRooted && marks > 1 && added === 0 && !isInRow);
    // A row in the same position whose other cells all differ is another row.
    const isStranger = isInRow && first.all > 1 && first.found === 0;
    let sum = 0;
    return {
      ...{ content, isAligned, isInPosition },
      near: rings.map(({ found }) => (sum += found)),
      signs: [Number(isAligned)],
      isCredible: () =>
        isAligned &&
        !isStranger &&
        !lacksSign(spot, click) &&
        !(typeof wanted === 'object' && 'part' in wanted),
      answer: () => answerInPage({ ...spot, alignment: isAligned ? alignment : undefined }, click),
    };
  }

  const among = (spots: (content: Content, click: Click) => Spot[]) =>
    contents.flatMap((content) => {
      const ids = new Set(content.page.map(({ attributes }) => attributes.get('id') ?? ''));
      const isFragment =
        !content.source.isDocument && content.page.length > 0 && !/<body/i.test(content.text);
      return spots(content, click)
        .slice(0, MAX_SPOTS)
        .map((spot) => candidateOf(spot, { ids, isFragment }));
    });
  const exact = among(spotsWithText);
  if (exact.some(({ isAligned }) => isAligned)) return exact;
  const meant = among(spotsWithMeaning).filter(
    ({ isAligned, content }) => isAligned || isXml(content),
  );
  return exact.length + meant.length > 0 ? [...meant, ...exact] : among(spotsWithPart);
}

/** What the document now has at the very place of the click, if that is another number. */
export function textInPlace({ page }: Content, { lineage, picked }: Click): string | undefined {
  const element = lineage.reduceRight<SentElement | undefined>(childAt, page[0]);
  const text = element && ancestry(element).length === lineage.length ? (element.text ?? '') : '';
  const isOther =
    text.length <= 80 &&
    /\d/.test(text) &&
    /\d/.test(picked.text) &&
    squeeze(text) !== squeeze(picked.text);
  return isOther ? text : undefined;
}
