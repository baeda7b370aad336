import { useSyncExternalStore } from 'react';
import { AskFlow } from './ask/AskFlow.tsx';
import { ProveFlow } from './choose/ProveFlow.tsx';
import { ClosedFrame } from './frame/ClosedFrame.tsx';
import { AgainFlow } from './history/AgainFlow.tsx';
import { History } from './history/History.tsx';
import { Present } from './history/Present.tsx';
import { ProofScreen } from './history/ProofScreen.tsx';
import { JobScreen } from './job/JobScreen.tsx';
import { useJob } from './job/use-job.ts';

function onHashChange(listener: () => void) {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

function Job({ id }: { id: string }) {
  const { state } = useJob(id);
  return state ? <JobScreen state={state} /> : <History />;
}

export function App() {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  const [route, argument = ''] = hash.slice(1).split('/');
  const id = decodeURIComponent(argument);
  switch (route) {
    case 'prove':
      return <ProveFlow key={id} tabId={Number(id)} />;
    case 'frame':
      return <ClosedFrame key={id} place={id} />;
    case 'ask':
      return <AskFlow key={id} id={id} />;
    case 'again':
      return <AgainFlow key={id} proofId={id} />;
    case 'job':
      return <Job key={id} id={id} />;
    case 'proof':
      return <ProofScreen key={id} id={id} />;
    case 'present':
      return <Present key={id} id={id} />;
    default:
      return <History />;
  }
}
