import type { ReactNode } from 'react';
import { ProblemError } from '../../shared/problem.ts';
import { siteOf } from '../../shared/urls.ts';
import { allow } from '../../storage/sites.ts';
import type { Template } from '../../worker/tools.ts';
import { useAction } from '../common/hooks.ts';
import { Button, Notice, ProblemNotice, Screen } from '../common/Screen.tsx';
import { Identity } from '../review/Identity.tsx';
import { Addresses } from './Addresses.tsx';
import { Asked, type Naming } from './Asked.tsx';
import type { Offer } from './TemplateFlow.tsx';
import { quote } from './wording.ts';

const MAX_DESCRIPTION = 500;

interface Props extends Naming {
  title: string;
  /** Whose account it is about, if that is not the template's own host. */
  about?: string;
  template: Template;
  quit: string;
  /** Absent while the user cannot go on. */
  offer?: Offer;
  onAgree(): void;
  /** The user refused the browser's prompt for this site. Without it, they may try again. */
  onDenied?(site: string): void;
  children?: ReactNode;
}

function Purpose({ template: { name, description }, author }: Naming & { template: Template }) {
  if (!author || !(name || description)) return null;
  return (
    <p className="card purpose">
      <small>In the words of {author}, which Jurat has not checked:</small>
      {name && <bdi className="value">{quote(name)}</bdi>}
      {description && <bdi>{quote(description, MAX_DESCRIPTION)}</bdi>}
    </p>
  );
}

function AtHost({ template, host, about = host, author, labels }: Props & { host: string }) {
  const items = template.requests.flatMap(({ site, items }) => (site === host ? items : []));
  return (
    <>
      <p className="muted">
        About your account at <b>{about}</b>:
      </p>
      {items.length > 0 ? (
        <Asked items={items} author={author} labels={labels} />
      ) : (
        <p className="card">That the site answers you at the address below.</p>
      )}
    </>
  );
}

/** What a template asks for, before anything is fetched. */
export function Consent(props: Props) {
  const { title, template, author, quit, offer, onAgree, onDenied, children } = props;
  const action = useAction();
  const proceed = () =>
    action.run(async () => {
      if (!offer) return;
      if (await allow('prove', ...offer.homes)) return onAgree();
      const sites = offer.homes.map(siteOf).join(' and ');
      if (onDenied) return onDenied(sites);
      const message = `Jurat needs access to ${sites} to read this. Choose Continue, then Allow.`;
      throw new ProblemError('access_denied', 'user', message);
    });
  return (
    <Screen
      title={title}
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
      <Purpose template={template} author={author} />
      {template.hosts.map((host) => (
        <AtHost key={host} {...props} host={host} />
      ))}
      <Identity exchanges={template.requests} />
      {children}
      {offer && <Addresses template={offer.template} homes={offer.homes} />}
      <Notice tone="info">
        Next you will see the exact values. Nothing is shared until you agree to them.
      </Notice>
    </Screen>
  );
}
