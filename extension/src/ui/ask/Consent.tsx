import type { ReactNode } from 'react';
import { ProblemError } from '../../shared/problem.ts';
import { siteOf } from '../../shared/urls.ts';
import { allow } from '../../storage/sites.ts';
import type { Template } from '../../worker/tools.ts';
import { Facts } from '../common/Facts.tsx';
import { useAction } from '../common/hooks.ts';
import { Button, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { Addresses } from './Addresses.tsx';
import type { Agreement } from './TemplateFlow.tsx';

interface Props {
  title: string;
  /** Whose account it is about. */
  about: string;
  asked: Template['requests'];
  labels?: Record<string, string>;
  quit: string;
  /** Absent while the user cannot go on. */
  offer?: Agreement;
  onAgree(agreement: Agreement): void;
  children?: ReactNode;
}

/** What a template asks for, before anything is fetched. */
export function Consent({ title, about, asked, labels, quit, offer, onAgree, children }: Props) {
  const action = useAction();
  const proceed = () =>
    action.run(async () => {
      if (!offer) return;
      if (await allow('prove', offer.home)) return onAgree(offer);
      const message = `Jurat needs access to ${siteOf(offer.home)} to read this. Choose Continue, then Allow.`;
      throw new ProblemError('access_denied', 'user', message);
    });
  return (
    <Screen
      title={title}
      lead={
        <>
          About your account at <b>{about}</b>:
        </>
      }
      actions={
        <>
          <Button onClick={() => window.close()}>{quit}</Button>
          <Button kind="primary" disabled={!offer} onClick={proceed}>
            Continue
          </Button>
        </>
      }
    >
      <ProblemNotice problem={action.problem} />
      <Facts exchanges={asked} labels={labels} exact />
      {children}
      {offer && <Addresses template={offer.template} home={offer.home} />}
      <Notice tone="info">
        Next you will see the exact values. Nothing is shared until you agree to them.
      </Notice>
    </Screen>
  );
}
