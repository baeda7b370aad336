import { readAsk, receiverOf, refuseCredentials } from '../../capture/ask.ts';
import { type Terms, termsOf } from '../../capture/draft.ts';
import { send } from '../../shared/messages.ts';
import { ProblemError, toProblem } from '../../shared/problem.ts';
import { parseUrl, siteOf } from '../../shared/urls.ts';
import { asks } from '../../storage/session.ts';
import { loadSettings, type Settings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import type { Template } from '../../worker/tools.ts';
import { useLoad } from '../common/hooks.ts';
import { Button, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { ClaimedAudience } from '../review/ClaimedAudience.tsx';
import { TemplateFlow } from './TemplateFlow.tsx';

/** The user's own way of proving, as far as the template allows it. It is never made weaker. */
export function termsFor(template: Template, settings: Settings): Terms {
  const { mode: preferred } = settings;
  const order = ['proxy', 'split', 'mpc'] as const;
  const mode =
    order.slice(order.indexOf(preferred)).find((m) => template.modes.includes(m)) ?? preferred;
  return termsOf({ ...settings, mode, relay: template.allowsRelay ? settings.relay : '' });
}

/** A template may name the login page, but only on the site that it is about. */
export function homeOf(template: Template, page?: string | null): string {
  const site = `https://${template.site}/`;
  const url = parseUrl(page);
  if (url?.protocol === 'https:' && siteOf(url.href) === siteOf(site)) return url.href;
  return new URL('/', template.requests[0]?.url ?? site).href;
}

async function load(id: string) {
  const ask = await asks.get(id);
  if (!ask)
    throw new ProblemError(
      'request_gone',
      'user',
      'This request is over. Ask the site for a new one.',
    );
  const settings = await loadSettings();
  try {
    const request = await readAsk(ask);
    const { template: json, ...asked } = request;
    const template = await (await tools()).readTemplate(json);
    refuseCredentials(template);
    const ownVerifier = asked.verifier === settings.verifier;
    const own = termsFor(template, settings);
    const receiver = receiverOf(request, ask.origin, settings.verifier);
    const terms = { ...own, ...asked, receiver, token: ownVerifier ? own.token : undefined };
    return { origin: ask.origin, template, terms, ownVerifier };
  } catch (error) {
    await send({ type: 'reject', id, problem: toProblem(error) });
    throw error;
  }
}

/** The consent window. Every name in it comes from the browser or from checked data. */
export function AskFlow({ id }: { id: string }) {
  const { value, problem } = useLoad(() => load(id), [id]);
  if (problem) {
    return (
      <Screen
        title="This request cannot be answered"
        lead="Nothing was shared. Try again from the site that asked. If it fails again, pass this message on to them."
        actions={<Button onClick={() => window.close()}>Close</Button>}
      >
        <ProblemNotice problem={problem} />
      </Screen>
    );
  }
  if (!value) return <Pending />;
  const { origin, template, terms, ownVerifier } = value;
  const recipient = parseUrl(terms.receiver ?? terms.audience)?.hostname || terms.audience;
  return (
    <TemplateFlow
      id={id}
      title={`${new URL(origin).hostname} asks for a proof`}
      template={template}
      home={homeOf(template, template.loginUrl)}
      terms={terms}
      recipient={recipient}
      // A verifier that holds the request would tell its owner that the user is logged in.
      prepares={ownVerifier && !terms.request_id}
    >
      <ClaimedAudience terms={terms} />
      <dl className="terms">
        <dt>Asked by</dt>
        <dd>{origin}</dd>
        {terms.audience !== origin && !terms.receiver && (
          <>
            <dt>On behalf of</dt>
            <dd>{terms.audience}</dd>
          </>
        )}
        <dt>Verifier</dt>
        <dd>
          {new URL(terms.verifier).host}
          <small>
            {ownVerifier ? 'The one in your settings.' : 'Chosen by the site that asks.'} It never
            sees your login.
          </small>
        </dd>
      </dl>
    </TemplateFlow>
  );
}
