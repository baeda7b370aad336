import { browser } from 'wxt/browser';
import type { Unmet } from '../../capture/fit.ts';
import { focusTab } from '../../capture/tab.ts';
import { explain } from '../../shared/advice.ts';
import type { Problem } from '../../shared/problem.ts';
import { Busy, Button, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { Asked, type Naming } from './Asked.tsx';
import { type Gathering, useGathering } from './use-gathering.ts';

/** How sites answer someone who is not logged in, and what else each answer can mean. */
const LOGGED_OUT: Record<string, string> = {
  not_seen: 'Then open the page that shows this information, or reload it.',
  redirected: 'The site sends Jurat on to another page, so the request’s address may be outdated.',
  unauthorized: 'The site may need a token that only its own page has. Reload that page.',
  forbidden: 'The site refuses this address, so your account may not have it.',
  login_page: 'Then the page lacks what is asked for, and the request may be outdated.',
};

function LogIn({ site, otherCause }: { site: string; otherCause: string }) {
  return (
    <>
      <ol className="card instructions">
        <li>Open {site}, and log in as you always do.</li>
        <li>Go to the page that shows this information.</li>
        <li>This window comes back by itself. Nothing is shared until you have checked it.</li>
      </ol>
      <Busy>Waiting for you to log in…</Busy>
      <small>Logged in already? {otherCause}</small>
    </>
  );
}

function reasonFor(problem: Problem, site: string): string {
  if (problem.code === 'false_claim') return `This is not true of what ${site} says.`;
  if (problem.code === 'no_match') return `The answer of ${site} has no such value.`;
  return explain(problem).advice;
}

function NotMet({ unmet, site, ...naming }: Naming & { unmet: Unmet[]; site: string }) {
  const problems = new Map(unmet.map(({ item, problem }) => [item, reasonFor(problem, site)]));
  return (
    <>
      <Notice tone="error">
        {site} answered, but Jurat cannot prove {unmet.length === 1 ? 'this' : 'these'}:
      </Notice>
      <Asked items={[...problems.keys()]} remark={(item) => problems.get(item)} {...naming} />
      <p>
        If another account of yours would fit, or you have to log in first, open {site} and go to
        it. This window then comes back by itself.
      </p>
      {naming.author && (
        <small>If you decline, {naming.author} is told only that, and not why.</small>
      )}
    </>
  );
}

/** Waits until the user is logged in, and the site has shown data that meets the template. */
export function Gather(props: Gathering & Naming & { quit: string }) {
  const { homes, quit, author, labels } = props;
  const { problem, unmet, checkAgain } = useGathering(props);

  async function openSite(home: string) {
    const [window] = await browser.windows.getAll({ windowTypes: ['normal'] });
    const { id } = await browser.tabs.create({ url: home, windowId: window?.id });
    if (id !== undefined) await focusTab(id);
  }

  const site = homes.map((home) => new URL(home).hostname).join(' and ');
  const otherCause = problem && LOGGED_OUT[problem.code];
  const isStuck = Boolean(problem || unmet);
  const title = otherCause ? `Log in to ${site}` : `Checking ${site}`;
  return (
    <Screen
      title={unmet ? 'This cannot be proven' : title}
      aside={site}
      actions={
        <>
          <Button onClick={() => window.close()}>{quit}</Button>
          {isStuck && <Button onClick={checkAgain}>Check again</Button>}
          {isStuck &&
            homes.map((home) => (
              <Button key={home} kind="primary" onClick={() => openSite(home)}>
                Open {new URL(home).hostname}
              </Button>
            ))}
        </>
      }
    >
      {unmet && <NotMet unmet={unmet} site={site} author={author} labels={labels} />}
      {otherCause ? (
        <LogIn site={site} otherCause={otherCause} />
      ) : (
        <ProblemNotice problem={problem} />
      )}
      {!isStuck && <Busy>Looking…</Busy>}
    </Screen>
  );
}
