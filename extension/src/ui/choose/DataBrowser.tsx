import { useState } from 'react';
import { without } from '../../capture/choices.ts';
import { nameOf, type Source } from '../../capture/source.ts';
import type { Listed } from '../../find/json-place.ts';
import { barePlace, type Place } from '../../find/place.ts';
import { showOnly } from '../../find/ways.ts';
import { formatBytes, labelFor } from '../../shared/labels.ts';
import { tools } from '../../worker/client.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Busy, Button, Check, ProblemNotice } from '../common/Screen.tsx';
import type { Choosing } from './use-chosen.ts';

const PAGE = 50;
/** Stands for the whole answer among the numbers of its values. */
const WHOLE = -1;

interface Ticks {
  isTicked(leaf: number): boolean;
  onTick(leaf: number, isTicked: boolean): void;
}

type NodeProps = Ticks & { value: Listed; depth: number };

const titleOf = ({ name }: Listed) => (typeof name === 'number' ? `Item ${name + 1}` : name);

function Branch(props: NodeProps) {
  const [open, setOpen] = useState(
    props.depth < 4 &&
      [props.value, props.value.children?.[0]].every((it) => typeof it?.name === 'string'),
  );
  return (
    <details
      open={open}
      onToggle={({ currentTarget, target }) =>
        target === currentTarget && setOpen(currentTarget.open)
      }
    >
      <summary>{titleOf(props.value)}</summary>
      {open && <Children {...props} />}
    </details>
  );
}

function Leaf({ value, isTicked, onTick }: NodeProps) {
  const { leaf = 0, text } = value;
  return (
    <Check checked={isTicked(leaf)} onChange={(checked) => onTick(leaf, checked)}>
      <span className="name">{titleOf(value)}</span> <bdi>{text}</bdi>
    </Check>
  );
}

function Children(props: NodeProps) {
  const [limit, setLimit] = useState(PAGE);
  const { children = [] } = props.value;
  return (
    <ul className="tree">
      {children.slice(0, limit).map((value) => {
        const Node = value.children ? Branch : Leaf;
        return (
          <li key={value.number}>
            <Node {...props} value={value} depth={props.depth + 1} />
          </li>
        );
      })}
      {children.length > limit && (
        <li>
          <Button kind="quiet" onClick={() => setLimit(limit * 4)}>
            Show more ({children.length - limit} left)
          </Button>
        </li>
      )}
    </ul>
  );
}

function wholeOf(source: Source): Place {
  const value = new TextDecoder().decode(source.bytes.subarray(0, 80));
  const field = { selector: 'body', value, label: labelFor('body') };
  return { ...barePlace(source, field, value, showOnly()), leaf: WHOLE };
}

function Answer({ source, choosing }: { source: Source; choosing: Choosing }) {
  const listed = useLoad(async () => (await tools()).listData(source), [source]);
  const action = useAction();
  /** Those that are ticked, and whose places are being worked out. */
  const [pending, setPending] = useState<number[]>([]);
  const isAt = (place: Place, leaf: number) =>
    place.source.key === source.key && place.leaf === leaf;
  const ticks: Ticks = {
    isTicked: (leaf) =>
      pending.includes(leaf) || choosing.chosen.choices.some(({ place }) => isAt(place, leaf)),
    onTick(leaf, isTicked) {
      if (!isTicked)
        return choosing.setChosen((old) => without(old, ({ place }) => isAt(place, leaf)));
      setPending((old) => [...old, leaf]);
      const add = async () =>
        choosing.add([
          leaf === WHOLE ? wholeOf(source) : await (await tools()).placeInData(source, leaf),
        ]);
      action.run(() => add().finally(() => setPending((old) => old.filter((it) => it !== leaf))));
    },
  };
  const root = { name: '', text: '', number: WHOLE, children: listed.value };
  return (
    <>
      <ProblemNotice problem={listed.problem ?? action.problem} />
      {listed.loading ? (
        <Busy>Reading the answer…</Busy>
      ) : (
        <Children {...ticks} value={root} depth={0} />
      )}
      <Check checked={ticks.isTicked(WHOLE)} onChange={(on) => ticks.onTick(WHOLE, on)}>
        Everything in it ({formatBytes(source.bytes.length)})
      </Check>
    </>
  );
}

/** The page's requests, and the data in each as a tree. */
export function DataBrowser({ sources, choosing }: { sources: Source[]; choosing: Choosing }) {
  const [key, setKey] = useState<string>();
  const source = sources.find((known) => known.key === key) ?? sources[0];
  if (!source) return <p>This page has loaded no data that Jurat can see.</p>;
  return (
    <div className="card">
      {sources.length > 1 && (
        <label className="field">
          Request
          <select value={source.key} onChange={({ target }) => setKey(target.value)}>
            {sources.map((known) => (
              <option key={known.key} value={known.key}>
                {nameOf(known)}
              </option>
            ))}
          </select>
        </label>
      )}
      <Answer key={source.key} source={source} choosing={choosing} />
    </div>
  );
}
