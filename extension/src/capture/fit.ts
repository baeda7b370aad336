// Holds what the site showed the user against a template, before anything is shared.
import { type Problem, ProblemError, toProblem } from '../shared/problem.ts';
import type { Exchange, Plan, Selection } from '../shared/protocol.ts';
import { tools } from '../worker/client.ts';
import type { Template, Wanted } from '../worker/tools.ts';
import { type Draft, planOf } from './draft.ts';
import { contentTypeOf } from './source.ts';

/** An item of the template that the site's answer does not meet. */
export interface Unmet {
  item: Wanted;
  problem: Problem;
}

export interface Fit {
  unmet: Unmet[];
  /** The requests in which the user has yet to choose a row, by index. */
  undecided: number[];
}

/** A row that meets all that the template asks of it. */
export interface Row {
  /** Counted from 1. */
  number: number;
  /** What a proof of it would show. */
  fields: Exchange['fields'];
  /** All of it, for the user's eyes only. */
  text?: string;
}

const OTHER_VALUE: Problem = {
  code: 'other_value',
  fault: 'user',
  message: 'The request does not accept the value that the site shows.',
};
/** The most rows that are tried, since each takes a pass over the answer. */
const MAX_ROWS = 2000;
/** A row with no text, such as a spacer, looks like the end of the list. */
const MAX_EMPTY_ROWS = 5;

/** The cells of a page's row that describe it to the user. */
const CELLS = [1, 2, 3, 4, 5, 6];

const itemsAt = (template: Template, index: number) => template.requests[index]?.items ?? [];

/** Shows of the request what `selection` does, and of the answer only these items. */
function narrowed(selection: Selection, items: Pick<Wanted, 'list' | 'entry'>[]): Selection {
  const entries = (list: Wanted['list']) =>
    items.filter((item) => item.list === list).map(({ entry }) => entry);
  const ofRequest = selection.reveal.filter((selector) => selector.startsWith('request:'));
  const reveal = [...ofRequest, ...entries('reveal')];
  return { reveal, claims: entries('claims'), commit: entries('commit'), hide: selection.hide };
}

/** Previews some of a draft's requests, each with another selection. */
async function attempt(draft: Draft, plan: Plan, selections: Map<number, Selection>) {
  const isTaken = (_: unknown, index: number) => selections.has(index);
  const part = { requests: plan.requests.filter(isTaken), selections: [...selections.values()] };
  const sources = draft.items.filter(isTaken).map(({ source }) => source);
  return (await tools()).preview({ plan: part }, sources).then(
    ({ disclosed }) => ({ fields: disclosed.exchanges[0]?.fields ?? [], problem: undefined }),
    (error) => ({ fields: [], problem: toProblem(error) }),
  );
}

/** Whether shown fields have the type and the value that the template demands of these items. */
async function admits(template: Template, index: number, items: Wanted[], fields: Row['fields']) {
  const api = await tools();
  for (const item of items.filter(({ list }) => list === 'reveal')) {
    const listed = itemsAt(template, index).indexOf(item);
    if (!(await api.templateAdmits(template.json, index, listed, fields))) return false;
  }
  return true;
}

/** Tries each item alone, since the core stops at the first that fails. */
async function unmetItems(template: Template, draft: Draft, plan: Plan): Promise<Unmet[]> {
  const unmet: Unmet[] = [];
  for (const [index, { items }] of template.requests.entries()) {
    for (const item of items) {
      const sharesTotal = (at: number) =>
        item.entry.startsWith('all:') &&
        itemsAt(template, at).some(({ entry }) => entry === item.entry);
      const selections = [...plan.selections.entries()]
        .filter(([at]) => at === index || sharesTotal(at))
        .map(([at, selection]) => [at, narrowed(selection, [item])] as const);
      if (selections[0]?.[0] !== index) continue;
      const { fields, problem } = await attempt(draft, plan, new Map(selections));
      if (item.row && problem?.code === 'several_matches') continue;
      if (problem) unmet.push({ item, problem });
      else if (!(await admits(template, index, [item], fields))) {
        unmet.push({ item, problem: OTHER_VALUE });
      }
    }
  }
  return unmet;
}

/** Throws if the site sent its login page, or if the fault is of no single item. */
export async function fitOf(template: Template, draft: Draft): Promise<Fit> {
  const { plan } = await planOf(draft);
  const sources = draft.items.map(({ source }) => source);
  let problem = OTHER_VALUE;
  try {
    const { disclosed } = await (await tools()).preview({ plan, template: template.json }, sources);
    const admitted = disclosed.exchanges.map(({ fields }, index) =>
      admits(template, index, itemsAt(template, index), fields),
    );
    if ((await Promise.all(admitted)).every(Boolean)) return { unmet: [], undecided: [] };
  } catch (error) {
    problem = toProblem(error);
  }
  const isPageForData = sources.some(
    (source, index) =>
      /html/i.test(contentTypeOf(source)) && /json/i.test(template.requests[index]?.accept ?? ''),
  );
  if (problem.code === 'login_page' || isPageForData) {
    throw new ProblemError('login_page', 'site', problem.message);
  }
  const unmet = await unmetItems(template, draft, plan);
  const undecided = [...template.requests.keys()].filter((index) =>
    itemsAt(template, index).some(({ row }) => row),
  );
  if (unmet.length === 0 && undecided.length === 0) throw problem;
  return { unmet, undecided };
}

/** The rows of one request's answer that the user may choose from. Throws if none can even be read. */
export async function* fittingRows(
  template: Template,
  draft: Draft,
  index: number,
): AsyncGenerator<Row> {
  const { plan } = await planOf(draft);
  const items = itemsAt(template, index).filter(({ row }) => row);
  const [selection, whole] = [plan.selections[index], items[0]?.row];
  if (!selection || !whole) return;
  const inRow = (row: number, wanted: Pick<Wanted, 'list' | 'entry'>[]) =>
    attempt(draft, plan, new Map([[index, { ...narrowed(selection, wanted), row }]]));
  const textOf = async (row: number, entry: string) =>
    (await inRow(row, [{ list: 'reveal', entry }])).fields[0]?.value;
  let [hasFitting, fault] = [false, undefined as Problem | undefined];
  for (let number = 1, empty = 0; number <= MAX_ROWS && empty < MAX_EMPTY_ROWS; number += 1) {
    const text = await textOf(number, whole);
    const { fields, problem } = await inRow(number, items);
    empty = text === undefined && problem?.code === 'no_match' ? empty + 1 : 0;
    if (problem && !['no_match', 'false_claim'].includes(problem.code)) fault ??= problem;
    if (problem || !(await admits(template, index, items, fields))) continue;
    // An element's text runs its cells together.
    const cells = /^css:.*:any$/s.test(whole)
      ? await Promise.all(CELLS.map((at) => textOf(number, `${whole} > :nth-child(${at})`)))
      : [];
    hasFitting = true;
    yield { number, fields, text: cells.filter(Boolean).join(' · ') || text };
  }
  if (!hasFitting && fault) throw fault;
}

/** The draft, with the rows that the user chose for the requests at these indices. */
export function withRows(draft: Draft, indices: number[], rows: number[]): Draft {
  const items = draft.items.map((item, index) => ({
    ...item,
    selection: { ...item.selection, row: rows[indices.indexOf(index)] },
  }));
  return { ...draft, items };
}
