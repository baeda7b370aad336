import type { Template, TemplateRequest } from '../../worker/tools.ts';
import { CodeLines, Term } from '../common/Screen.tsx';

/** A request's address, with `…` for the parts that only the user's own visit can supply. */
function addressOf({ url, site, port, path }: TemplateRequest): string {
  const segments = path.map((segment) => segment ?? '…').join('/');
  const rest = path.includes(null) ? '' : '…';
  return url ?? `https://${site}${port === 443 ? '' : `:${port}`}/${segments}${rest}`;
}

/** Every address that a template's author can have the browser load before the review. */
export function Addresses({ template, homes }: { template: Template; homes: string[] }) {
  const lines = template.requests.map((request) => `${request.method} ${addressOf(request)}`);
  const { requests } = template;
  const pinned = requests.flatMap(({ pinned }) => pinned.map((header) => header.join(': ')));
  return (
    <dl className="terms addresses">
      <Term name="Reads">
        <CodeLines lines={lines} />
        <small>
          {requests.some(({ method }) => method === 'GET') &&
            'When you continue, Jurat fetches each GET with your login. Stop if one looks as if it would change something. '}
          {requests.some(({ url }) => !url) && '“…” is filled in from the pages that you open. '}
          {requests.some(({ method }) => method !== 'GET') &&
            'Only a GET is sent before you have checked the values.'}
        </small>
      </Term>
      {pinned.length > 0 && (
        <Term name="Sends">
          <CodeLines lines={pinned} />
        </Term>
      )}
      <Term name="Login page">
        <CodeLines lines={homes} />
      </Term>
    </dl>
  );
}
