import { readAsk, receiverOf, refuseCredentials } from '../../capture/ask.ts';
import { send } from '../../shared/messages.ts';
import { ProblemError, toProblem } from '../../shared/problem.ts';
import { parseUrl } from '../../shared/urls.ts';
import { asks } from '../../storage/session.ts';
import { loadSettings } from '../../storage/settings.ts';
import { tools } from '../../worker/client.ts';
import { useLoad } from '../common/hooks.ts';
import { Button, Pending, ProblemNotice, Screen } from '../common/Screen.tsx';
import { AskConsent } from './AskConsent.tsx';
import { TemplateFlow } from './TemplateFlow.tsx';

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
    const api = await tools();
    const template = await api.readTemplate(request.template);
    refuseCredentials(template);
    await api.checkProvable(template.json);
    const receiver = receiverOf(request, ask.origin, settings.verifier);
    return { origin: ask.origin, request, receiver, template };
  } catch (error) {
    await send({ type: 'reject', id, problem: toProblem(error) });
    throw error;
  }
}

/** The window in which a page's request is answered. */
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
  const { audience } = value.request;
  return (
    <TemplateFlow
      id={id}
      recipient={parseUrl(value.receiver ?? audience)?.hostname || audience}
      consent={(onAgree) => <AskConsent {...value} onAgree={onAgree} />}
    />
  );
}
