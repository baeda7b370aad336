import { type DependencyList, useCallback, useEffect, useState } from 'react';
import { browser } from 'wxt/browser';
import { attend, type Subject } from '../../shared/presence.ts';
import { type Problem, toProblem } from '../../shared/problem.ts';

/** Loads a value, and again when `inputs` change. The old value stays until the new one is there. */
export function useLoad<T>(load: () => Promise<T>, inputs: DependencyList) {
  const [state, setState] = useState<{ value?: T; problem?: Problem; from?: DependencyList }>({});
  const [attempt, setAttempt] = useState(0);
  const from = [...inputs, attempt];
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setState({ value, from }),
      (error) => current && setState({ problem: toProblem(error), from }),
    );
    return () => {
      current = false;
    };
    // biome-ignore lint/correctness/useExhaustiveDependencies: the caller lists what `load` reads
  }, from);
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  const loading = from.some((input, index) => !Object.is(input, state.from?.[index]));
  return { value: state.value, problem: state.problem, loading, reload };
}

/** Runs what a button does, and keeps its failure for showing. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const run = useCallback((work: () => Promise<unknown>) => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error) => setState({ busy: false, problem: toProblem(error) }),
    );
  }, []);
  return { ...state, run };
}

export function useAttend(subject: Subject): void {
  useEffect(() => {
    const leave = new AbortController();
    attend(subject, leave.signal);
    return () => leave.abort();
  }, [subject]);
}

/** Loads a value, and again whenever an area of the extension's storage changes. */
export function useStored<T>(area: 'local' | 'session', load: () => Promise<T>) {
  const state = useLoad(load, []);
  useEffect(() => {
    browser.storage[area].onChanged.addListener(state.reload);
    return () => browser.storage[area].onChanged.removeListener(state.reload);
  }, [area, state.reload]);
  return state;
}
