import { useState } from 'react';
import { readAsk, refuseCredentials } from '../../capture/ask.ts';
import { send } from '../../shared/messages.ts';
import { DECLINED, ProblemError, toProblem } from '../../shared/problem.ts';
import { asks } from '../../storage/session.ts';
import { tools } from '../../worker/client.ts';
import { useLoad } from '../common/hooks.ts';
import { Button, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { useSettings } from '../common/use-settings.ts';
import { AskConsent } from './AskConsent.tsx';

async function load(id: string) {
  const ask = await asks.get(id);
  if (!ask)
    throw new ProblemError(
      'request_gone',
      'user',
      'This request is over. Ask the site for a new one.',
    );
  try {
    const request = await readAsk(ask);
    const api = await tools();
    const template = await api.readTemplate(request.template);
    refuseCredentials(template);
    await api.checkProvable(template.json, request.request_id !== undefined);
    return { origin: ask.origin, request, template };
  } catch (error) {
    await send({ type: 'reject', id, problem: toProblem(error) });
    throw error;
  }
}

/** The window in which a page's request is answered. */
export function AskFlow({ id }: { id: string }) {
  const { value, problem } = useLoad(() => load(id), [id]);
  const settings = useSettings();
  const [deniedSite, setDeniedSite] = useState<string>();
  const close = <Button onClick={() => window.close()}>Close</Button>;
  if (problem) {
    return (
      <Screen
        title="This request cannot be answered"
        lead="Nothing was shared. Try again from the site that asked. If it fails again, pass this message on to them."
        actions={close}
      >
        <ProblemNotice problem={problem} />
      </Screen>
    );
  }
  if (!value || !settings.value) return <Pending problem={settings.problem} />;
  if (deniedSite) {
    return (
      <Screen title="You declined the request" actions={close}>
        <p>
          Jurat may not read {deniedSite}, so nothing was shared. To answer after all, start again
          at {new URL(value.origin).hostname}, and choose Allow when the browser asks.
        </p>
      </Screen>
    );
  }
  async function onDenied(site: string) {
    await send({ type: 'reject', id, problem: DECLINED });
    setDeniedSite(site);
  }
  return <AskConsent id={id} {...value} settings={settings.value} onDenied={onDenied} />;
}
