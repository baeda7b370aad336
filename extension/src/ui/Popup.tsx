import { browser } from 'wxt/browser';
import type { JobState } from '../shared/jobs.ts';
import { type Intent, send } from '../shared/messages.ts';
import { ProblemError } from '../shared/problem.ts';
import { isSecure, parseUrl } from '../shared/urls.ts';
import { intents } from '../storage/session.ts';
import { allow, mayAsk } from '../storage/sites.ts';
import { useAction, useStored } from './common/hooks.ts';
import { Brand, Button, Notice, ProblemNotice } from './common/Screen.tsx';
import { useStoredJobs } from './job/use-job.ts';

const STATUS: Record<JobState['status'], string> = {
  running: 'Making the proof…',
  changed: 'Needs your answer',
  done: 'Proof ready',
  failed: 'Did not finish',
};

async function activePage() {
  const [tab] = await browser.tabs.query({ active: true, currentWindow: true });
  const url = parseUrl(tab?.url);
  if (!url || !isSecure(url) || tab?.id === undefined) return undefined;
  return { tabId: tab.id, url, mayAsk: await mayAsk(url.href) };
}

function Jobs() {
  const states = useStoredJobs();
  if (states.length === 0) return null;
  return (
    <ul className="card list">
      {states.map(({ id, site, status }) => (
        <li key={id}>
          <a className="entry" href={`/app.html#job/${id}`} target="_blank" rel="noopener">
            <b>{site}</b> <span className={`tag ${status}`}>{STATUS[status]}</span>
          </a>
        </li>
      ))}
    </ul>
  );
}

export function Popup() {
  const { value: page, loading, reload } = useStored('local', activePage);
  const action = useAction();

  function begin(purpose: Intent['purpose']) {
    if (!page) return;
    const { tabId, url } = page;
    action.run(async () => {
      // The browser's prompt may close this popup, so the background is told first.
      const told = send({ type: 'intend', intent: { purpose, tabId, url: url.href } });
      const granted = await allow(purpose, url.href);
      await told;
      if (granted) return purpose === 'prove' ? window.close() : reload();
      await intents.remove(tabId);
      const message = `Jurat needs your permission for ${url.hostname}. Try again, and choose Allow.`;
      throw new ProblemError('access_denied', 'user', message);
    });
  }

  return (
    <div className="popup">
      <Brand />
      <main>
        <h1>{page?.url.hostname ?? 'Prove what a site shows you'}</h1>
        {page?.url.protocol === 'https:' && (
          <>
            <Button kind="primary" onClick={() => begin('prove')}>
              Prove this page
            </Button>
            <small>You will click a value, and check what is shared before anything is.</small>
          </>
        )}
        {!page && !loading && (
          <Notice tone="info">
            Open the page that shows the value, then click Jurat again. Its address must start with
            https.
          </Notice>
        )}
        {page && !page.mayAsk && (
          <Button onClick={() => begin('ask')}>Let this site ask for proofs</Button>
        )}
        {page?.mayAsk && (
          <Notice tone="good">This site may ask you for proofs. Go on with its form.</Notice>
        )}
        <ProblemNotice problem={action.problem} />
        <Jobs />
      </main>
      <nav className="row spread">
        <a href="/app.html#history" target="_blank" rel="noopener">
          History
        </a>
        <a href="/options.html" target="_blank" rel="noopener">
          Settings
        </a>
      </nav>
    </div>
  );
}
