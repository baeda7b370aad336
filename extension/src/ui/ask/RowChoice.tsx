import { useId, useMemo, useState } from 'react';
import type { Draft } from '../../capture/draft.ts';
import { fittingRows, type Row } from '../../capture/fit.ts';
import { visible } from '../../shared/labels.ts';
import type { Template } from '../../worker/tools.ts';
import { factsOf } from '../common/Facts.tsx';
import { useLoad } from '../common/hooks.ts';
import { Busy, Button, Check, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { Asked, type Naming } from './Asked.tsx';

const PAGE_SIZE = 20;
const MAX_TEXT = 200;

interface Props extends Naming {
  template: Template;
  draft: Draft;
  /** The request whose answer has the rows. */
  index: number;
  quit: string;
  onChoose(row: number): void;
  onCheckAgain(): void;
}

/** Reads rows only as far as they are asked for, since each takes a pass over the answer. */
function pager(rows: AsyncGenerator<Row>) {
  const read: Row[] = [];
  return async (count: number) => {
    while (read.length <= count) {
      const { done, value } = await rows.next();
      if (done) break;
      read.push(value);
    }
    return { rows: read.slice(0, count), hasMore: read.length > count };
  };
}

/** A row's JSON without its punctuation, or a page's text as it is. */
const plain = (text: string) =>
  visible(/^[{[]/.test(text) ? text.replace(/(":|,(?="))/g, '$1 ').replace(/["{}[\]]/g, '') : text);

function RowWords({ row: { number, fields, text } }: { row: Row }) {
  const shown = factsOf([{ fields, claims: [], commitments: [] }]).map((fact) => fact.text);
  return (
    <>
      <bdi>{shown.join(' · ') || `Row ${number}`}</bdi>
      <small>
        Row {number}
        {text && `: ${plain(text.slice(0, MAX_TEXT))}`}
      </small>
    </>
  );
}

/** Lets the user say which row `[any]` or `:any` stands for. None is chosen for them. */
export function RowChoice({ template, draft, index, quit, author, labels, ...on }: Props) {
  const name = useId();
  const [count, setCount] = useState(PAGE_SIZE);
  const [chosen, setChosen] = useState<number>();
  const upTo = useMemo(() => pager(fittingRows(template, draft, index)), [template, draft, index]);
  const { value, problem, loading } = useLoad(() => upTo(count), [upTo, count]);
  const items = template.requests[index]?.items.filter(({ row }) => row) ?? [];
  const isEmpty = value?.rows.length === 0;
  return (
    <Screen
      title={isEmpty ? 'No row fits the request' : 'Choose a row'}
      lead="The request is about one row of a list. Nothing has been shared."
      aside={template.requests[index]?.site}
      actions={
        <>
          <Button onClick={() => window.close()}>{quit}</Button>
          <Button onClick={on.onCheckAgain}>Check again</Button>
          <Button kind="primary" disabled={!chosen} onClick={() => chosen && on.onChoose(chosen)}>
            Continue
          </Button>
        </>
      }
    >
      <ProblemNotice problem={problem} />
      {isEmpty && <Notice tone="error">No single row meets all of these.</Notice>}
      {value && !isEmpty && (
        <fieldset className="card">
          <legend>The rows that fit</legend>
          <small>The small print helps you tell them apart, and is not shared.</small>
          {value.rows.map((row) => (
            <Check
              key={row.number}
              group={name}
              checked={row.number === chosen}
              onChange={() => setChosen(row.number)}
            >
              <RowWords row={row} />
            </Check>
          ))}
          {value.hasMore && (
            <Button disabled={loading} onClick={() => setCount(count + PAGE_SIZE)}>
              Show more
            </Button>
          )}
        </fieldset>
      )}
      {loading && <Busy>Reading the list…</Busy>}
      <h2>What is asked of the row</h2>
      <Asked items={items} author={author} labels={labels} />
      <small>The verifier can also tell how far down the list it stands.</small>
    </Screen>
  );
}
