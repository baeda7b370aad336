import { useMemo, useState } from 'react';
import { idOf } from '../../capture/choices.ts';
import { jsonOf, type Place, placeOf } from '../../capture/find.ts';
import { isContainer, type JsonValue } from '../../capture/json.ts';
import { nameOf, type Source } from '../../capture/source.ts';
import { formatBytes } from '../../shared/labels.ts';
import { Button, Check } from '../common/Screen.tsx';

const PAGE = 50;

interface Ticks {
  chosen: Set<string>;
  onToggle(place: Place, chosen: boolean): void;
}

type NodeProps = Ticks & { source: Source; value: JsonValue; depth: number };

const titleOf = ({ name }: JsonValue) => (typeof name === 'number' ? `Item ${name + 1}` : name);

function Branch(props: NodeProps) {
  const [open, setOpen] = useState(
    props.depth < 4 && props.value.type === 'object' && typeof props.value.name === 'string',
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

function Leaf({ source, value, chosen, onToggle }: NodeProps) {
  const place = placeOf(source, value);
  return (
    <Check checked={chosen.has(idOf(place))} onChange={(checked) => onToggle(place, checked)}>
      <span className="name">{titleOf(value)}</span> <bdi>{value.text.slice(0, 200)}</bdi>
    </Check>
  );
}

function Children(props: NodeProps) {
  const [limit, setLimit] = useState(PAGE);
  const children = useMemo(() => props.value.children(), [props.value]);
  return (
    <ul className="tree">
      {children.slice(0, limit).map((value) => {
        const Node = isContainer(value) ? Branch : Leaf;
        return (
          <li key={value.selector}>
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

function Answer({ source, ...ticks }: Ticks & { source: Source }) {
  const roots = jsonOf(source);
  const text = useMemo(() => new TextDecoder().decode(source.bytes), [source]);
  const whole: Place = { source, selector: 'body', value: text.slice(0, 80), isNumber: false };
  return (
    <>
      {roots.map((value) => (
        <Children key={value.selector} {...ticks} source={source} value={value} depth={0} />
      ))}
      <Check checked={ticks.chosen.has(idOf(whole))} onChange={(on) => ticks.onToggle(whole, on)}>
        Everything in it ({formatBytes(source.bytes.length)})
      </Check>
    </>
  );
}

/** The page's requests, and the data in each as a tree. */
export function DataBrowser({ sources, ...ticks }: Ticks & { sources: Source[] }) {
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
      <Answer key={source.key} source={source} {...ticks} />
    </div>
  );
}
