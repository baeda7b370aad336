import { browser } from 'wxt/browser';
import { focusTab, startPicker } from '../../capture/tab.ts';
import { ProblemError } from '../../shared/problem.ts';
import { parseUrl, siteOf } from '../../shared/urls.ts';
import { allow, hasAccess, patternFor } from '../../storage/sites.ts';
import { useAction, useLoad } from '../common/hooks.ts';
import { Button, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';

/** Follows a click on a frame that has no picker. `place` is the tab's id, a space, and the frame's address. */
export function ClosedFrame({ place }: { place: string }) {
  const [tab, address] = place.split(' ');
  const url = parseUrl(address)?.protocol === 'https:' ? address : undefined;
  const lacksAccess = async () => !!url && !(await hasAccess(patternFor('prove', url)));
  const { value: mustAsk, problem } = useLoad(lacksAccess, [url]);
  const action = useAction();
  if (mustAsk === undefined) return <Pending problem={problem} />;

  const thenClose = (work: () => Promise<unknown>) => () =>
    action.run(() => work().then(() => window.close()));
  const pickAgain = () => startPicker(Number(tab));
  const cancel = <Button onClick={() => window.close()}>Cancel</Button>;

  if (url && mustAsk) {
    const site = siteOf(url);
    const ask = async () => {
      if (await allow('prove', url)) return pickAgain();
      const message = `Jurat cannot read the frame without your permission for ${site}. Try again, and choose Allow.`;
      throw new ProblemError('access_denied', 'user', message);
    };
    return (
      <Screen
        title={`That part of the page comes from ${site}`}
        lead="The page shows another site in a frame, and you have not allowed Jurat on that site."
        actions={
          <>
            {cancel}
            <Button kind="primary" onClick={thenClose(ask)}>
              Allow {site}
            </Button>
          </>
        }
      >
        <p className="card">
          Allow it, then click the value again. The proof will say that {site} showed the value, and
          you will check it before anything is shared. You can end this access in Settings.
        </p>
        <ProblemNotice problem={action.problem} />
      </Screen>
    );
  }

  async function openAlone() {
    const { windowId } = await browser.tabs.get(Number(tab));
    const { id } = await browser.tabs.create({ url, windowId, openerTabId: Number(tab) });
    if (id !== undefined) await focusTab(id);
  }
  return (
    <Screen
      title="Jurat cannot read that frame"
      lead="It may still be loading, have moved on to a site that you have not allowed, or show a file such as a PDF."
      actions={
        <>
          {cancel}
          {url && <Button onClick={thenClose(openAlone)}>Open it in a tab</Button>}
          <Button kind="primary" onClick={thenClose(pickAgain)}>
            Pick again
          </Button>
        </>
      }
    >
      {url && (
        <p className="card">
          The page loaded it from {new URL(url).hostname}. If it is a web page, open it in a tab of
          its own, and click Jurat there.
        </p>
      )}
      <ProblemNotice problem={action.problem} />
    </Screen>
  );
}
