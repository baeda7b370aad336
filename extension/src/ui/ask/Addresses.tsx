import { visible } from '../../shared/labels.ts';
import type { Template } from '../../worker/tools.ts';

/** Every address that a template's author can have the browser load before the review. */
export function Addresses({ template, homes }: { template: Template; homes: string[] }) {
  const lines = template.requests.map(({ method, address }) => `${method} ${visible(address)}`);
  const { requests } = template;
  const pinned = requests.flatMap(({ pinned }) => pinned.map((header) => header.join(': ')));
  return (
    <dl className="terms addresses">
      <dt>Reads</dt>
      <dd>
        {[...new Set(lines)].map((line) => (
          <code key={line} className="address">
            {line}
          </code>
        ))}
        <small>
          {requests.some(({ method }) => method === 'GET') &&
            'When you continue, Jurat fetches each GET with your login. Stop if one looks as if it would change something. '}
          {requests.some(({ url }) => !url) && '“…” is filled in from the pages that you open. '}
          {requests.some(({ method }) => method !== 'GET') &&
            'Only a GET is sent before you have checked the values.'}
        </small>
      </dd>
      {pinned.length > 0 && (
        <>
          <dt>Sends</dt>
          <dd>
            {[...new Set(pinned)].map((line) => (
              <code key={line} className="address">
                {line}
              </code>
            ))}
          </dd>
        </>
      )}
      <dt>Login page</dt>
      <dd>
        {homes.map((home) => (
          <code key={home} className="address">
            {home}
          </code>
        ))}
      </dd>
    </dl>
  );
}
