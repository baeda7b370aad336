import { useEffect } from 'react';
import { browser } from 'wxt/browser';
import type { Terms } from '../../capture/draft.ts';
import { probeSite } from '../../hiding/probe.ts';
import { fetchRing, namesIn, obstacleTo, type Ring } from '../../hiding/ring.ts';
import { explain } from '../../shared/advice.ts';
import type { Template } from '../../worker/tools.ts';
import { useLoad } from '../common/hooks.ts';
import { Busy, Button, Notice, ProblemNotice, Screen, Term } from '../common/Screen.tsx';

interface Props {
  template: Template;
  terms: Terms;
  onBack(): void;
  onReady(ring: Ring): void;
}

/** Gets the listed sites' certificates. A ring that is smaller than the list needs the user's word. */
export function FetchRing({ template, terms, onBack, onReady }: Props) {
  const { site, port, hiddenAmong } = template;
  const load = () => fetchRing(hiddenAmong, (member) => probeSite(member, port, terms));
  const { value, problem, loading, reload } = useLoad(load, [template, terms]);
  const ring = loading ? undefined : value;
  useEffect(() => {
    if (ring?.leftOut.length === 0) onReady(ring);
  }, [ring, onReady]);

  const back = <Button onClick={onBack}>Back</Button>;
  if (loading || ring?.leftOut.length === 0) {
    return (
      <Screen title="Checking the listed sites" actions={back}>
        <Busy>Getting the certificates of {hiddenAmong.length} sites through your relay…</Busy>
      </Screen>
    );
  }
  const obstacle = ring && obstacleTo(ring, site);
  const usable = obstacle ? undefined : ring;
  return (
    <Screen
      title={usable ? 'Fewer sites to hide among' : 'Your site cannot be hidden'}
      lead="Nothing has been shared."
      actions={
        <>
          {back}
          <Button onClick={reload}>Check again</Button>
          {usable && (
            <Button kind="primary" onClick={() => onReady(usable)}>
              Hide among these {usable.members.length}
            </Button>
          )}
        </>
      }
    >
      <ProblemNotice problem={problem}>
        <Button onClick={() => browser.runtime.openOptionsPage()}>Open Settings</Button>
      </ProblemNotice>
      {obstacle && <Notice tone="error">{obstacle}</Notice>}
      {usable && (
        <Notice tone="warning">
          The proof would say that your site is one of <b>{namesIn(usable).join(', ')}</b>. A
          request can list sites that do not exist, to narrow it down.
        </Notice>
      )}
      {ring && (
        <dl className="terms">
          <Term name="Left out">
            {ring.leftOut.map((left) => (
              <div key={left.site}>
                {left.site}
                <small>{explain(left.problem).advice}</small>
              </div>
            ))}
          </Term>
        </dl>
      )}
    </Screen>
  );
}
