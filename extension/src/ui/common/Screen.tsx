import { type ReactNode, useEffect, useRef } from 'react';
import { explain } from '../../shared/advice.ts';
import { visible } from '../../shared/labels.ts';
import type { Problem } from '../../shared/problem.ts';

export function Brand({ children }: { children?: ReactNode }) {
  return (
    <header className="brand">
      <img src="/icons/48.png" alt="" width="24" height="24" />
      <b>Jurat</b>
      {children}
    </header>
  );
}

interface ScreenProps {
  title: string;
  lead?: ReactNode;
  /** Shown in the top bar. */
  aside?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** One step. Its heading takes the focus, so that a screen reader announces it. */
export function Screen({ title, lead, aside, actions, children }: ScreenProps) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Jurat`;
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [title]);
  return (
    <div className="screen">
      <Brand>{aside && <span className="aside">{aside}</span>}</Brand>
      <main>
        <h1 ref={heading} tabIndex={-1}>
          {title}
        </h1>
        {lead && <p className="lead">{lead}</p>}
        {children}
      </main>
      {actions && <footer className="actions">{actions}</footer>}
    </div>
  );
}

interface ButtonProps {
  kind?: 'primary' | 'quiet' | 'danger';
  disabled?: boolean;
  label?: string;
  onClick(): void;
  children: ReactNode;
}

export function Button({ kind, label, ...props }: ButtonProps) {
  return <button type="button" className={kind} aria-label={label} {...props} />;
}

export function Notice(props: {
  tone: 'info' | 'good' | 'warning' | 'error';
  children: ReactNode;
}) {
  const urgent = props.tone === 'warning' || props.tone === 'error';
  return (
    <div className={`notice ${props.tone}`} role={urgent ? 'alert' : 'status'}>
      {props.children}
    </div>
  );
}

export function ProblemNotice({ problem, children }: { problem?: Problem; children?: ReactNode }) {
  if (!problem) return null;
  const { advice, detail } = explain(problem);
  return (
    <Notice tone="error">
      <p>{advice}</p>
      {children}
      <details>
        <summary>Technical details</summary>
        <code>
          {problem.code}
          {detail && `: ${detail}`}
        </code>
      </details>
    </Notice>
  );
}

export function Busy({ children }: { children: ReactNode }) {
  return (
    <p className="busy" role="status">
      {children}
    </p>
  );
}

/** Stands in for a screen whose data has not loaded, or could not. */
export function Pending({ problem }: { problem?: Problem }) {
  return (
    <Screen title={problem ? 'That did not work' : 'One moment'}>
      {problem ? <ProblemNotice problem={problem} /> : <Busy>Loading…</Busy>}
    </Screen>
  );
}

/** A checkbox with its label. With the name of a `group`, it is one of that group's radio buttons. */
export function Check(props: {
  group?: string;
  checked: boolean;
  onChange(checked: boolean): void;
  children: ReactNode;
}) {
  return (
    <label className="check">
      <input
        type={props.group ? 'radio' : 'checkbox'}
        name={props.group}
        checked={props.checked}
        onChange={(event) => props.onChange(event.target.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}

/** Addresses, selectors or headers, each once and on a line of its own. */
export function CodeLines({ lines }: { lines: string[] }) {
  return [...new Set(lines)].map((line) => (
    <code key={line} className="address">
      {visible(line)}
    </code>
  ));
}

/** One row of a `terms` list. */
export function Term({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}
