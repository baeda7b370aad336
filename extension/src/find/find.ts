// Finds the source of a clicked value among the site's answers. It runs in the window's worker.

import { isSafe, nameOf, type Source } from '../capture/source.ts';
import { uniqueBy } from '../shared/collections.ts';
import type { Picked } from '../shared/messages.ts';
import { type Problem, toProblem } from '../shared/problem.ts';
import { type Click, clickOf } from './click.ts';
import { type Content, contentOf } from './content.ts';
import type { Core } from './core.ts';
import { type Candidate, rank } from './evidence.ts';
import { candidatesInJson, type JsonCandidate } from './in-json.ts';
import { candidatesInPages, type PageCandidate, textInPlace } from './in-page.ts';
import { rarityOf } from './match.ts';
import type { Answer, Finding, Refusal } from './place.ts';

/** How many answers a question lists, and how many stand by for one that was not asked. */
const MAX_ASKED = 8;
const MAX_SPARE = 3;
/** What reading about 60 KB of markup takes. A page that costs this much more gives way to JSON. */
const LONG_PAGE_GATES = 16_000_000;

type Either = JsonCandidate | PageCandidate;

/** The candidate that the evidence singles out. Between rows that look the same, the position does. */
function winnerOf<C extends Either>(level: C[]): C | undefined {
  const isOneList = level.every(
    ({ content, list }) => content === level[0]?.content && list === level[0]?.list,
  );
  const [only, ...others] =
    level.length > 1 && isOneList ? level.filter(({ isInPosition }) => isInPosition) : level;
  return others.length === 0 && only?.isCredible() ? only : undefined;
}

/** A query's parameter that only keeps a request out of caches. */
const CACHE_BUSTER =
  /(?<=[?&])(?:\d{10,}|(?:_+|t|ts|timestamp|cb|nocache|rand\w*)=[\d.]{6,})(?:&|$)/g;

/** What the repeats of one request have in common. */
const requestOf = ({ url, body }: Source) =>
  url.replace(CACHE_BUSTER, '').replace(/[?&]$/, '') + body;

function refusalOf(contents: Content[], click: Click): Refusal {
  const { text, setting } = click.picked;
  const document = contents.find(({ source }) => source.isDocument);
  if (document?.problem) return { reason: 'unprovable', problem: document.problem };
  const now = document && textInPlace(document, click);
  if (now) return { reason: 'changed', now };
  const holder = rarityOf(click.own) === 'rare' && contents.find((it) => it.text.includes(text));
  if (holder) return { reason: 'buried', source: nameOf(holder.source) };
  return { reason: setting?.isEdited ? 'typed' : 'absent' };
}

/** `sources` starts with the document in which the user clicked. */
export function find(
  sources: Source[],
  picked: Picked,
  core: Core,
  languages: readonly string[],
): Finding {
  const click = clickOf(picked, core, languages);
  // Of the repeats of one request, the newest comes first.
  const contents = uniqueBy(sources, requestOf).map((source) => contentOf(source, core));
  const inPages = rank(candidatesInPages(contents, click));
  const inJson = rank(candidatesInJson(contents, click));

  const answers = new Map<Candidate, Answer | undefined>();
  let problem: Problem | undefined;
  function answerOf(candidate: Candidate | undefined): Answer | undefined {
    try {
      if (candidate && !answers.has(candidate))
        answers.set(candidate, undefined).set(candidate, candidate.answer());
    } catch (error) {
      problem ??= toProblem(error);
    }
    return candidate && answers.get(candidate);
  }
  const gatesOf = (candidate: Candidate) =>
    answerOf(candidate)?.places.reduce(
      (sum, { source, selector }) => sum + core.read(source, selector).gates,
      0,
    ) ?? Number.POSITIVE_INFINITY;

  const aligned = inPages.level.filter(({ isAligned }) => isAligned);
  // A call may have fetched the same markup as the document has.
  const inDocument = aligned.filter(({ content }) => content.source.isDocument);
  const element = winnerOf(inDocument.length > 0 ? inDocument : aligned);
  // Members that have the same text in every row, as a file's name and its path can, are one value.
  const isCopy = ({ twinOf }: JsonCandidate, at: number) =>
    twinOf && inJson.level.findIndex((it) => it.twinOf === twinOf) < at;
  const value = winnerOf(inJson.level.filter((it, at) => !isCopy(it, at)));
  function choose(): Candidate | undefined {
    if (!element || !answerOf(element)) {
      // JSON stands in for an element that cannot be proven only if more than the value ties it to the click.
      return value && (aligned.length === 0 || value.isConfirmed) && answerOf(value)
        ? value
        : undefined;
    }
    const { source } = value?.content ?? element.content;
    const mayReplace =
      value?.isConfirmed &&
      source !== element.content.source &&
      isSafe(source) &&
      answerOf(value)?.places[0]?.actions.length === 3;
    const isLong =
      element.content.source.bytes.length > LONG_PAGE_GATES / 500 &&
      answerOf(element)?.places[0]?.actions.includes('show');
    return mayReplace && isLong && gatesOf(element) - gatesOf(value) > LONG_PAGE_GATES
      ? value
      : element;
  }
  const winner = choose();

  // If the clicked element cannot be proven, the same text in another element is another fact.
  const elsewhere = aligned.length > 0 ? [] : inPages.ranked;
  const others = [
    ...new Set([winner ?? [], aligned, inJson.level, elsewhere.slice(0, 3), inJson.ranked].flat()),
  ];
  const listed = others
    .slice(0, winner ? 1 + MAX_SPARE : MAX_ASKED)
    .flatMap((it) => answerOf(it) ?? []);
  const isBlocked =
    [element, value].some((it) => it && !answers.get(it)) ||
    (listed.length === 0 && others.length > 0);
  const refusal: Refusal =
    problem && isBlocked ? { reason: 'unprovable', problem } : refusalOf(contents, click);
  return { answers: listed, isSure: winner !== undefined, refusal };
}
