import { headerValue } from '../../capture/source.ts';
import { formatBytes } from '../../shared/labels.ts';
import type { Disclosed, Exchange, Exposure, HttpRequest } from '../../shared/protocol.ts';
import { layoutLines } from './PageLayout.tsx';

const DOTS = '•••';
const hidden = (length?: number) =>
  length === undefined ? DOTS : `${DOTS} (${formatBytes(length)})`;

/** The address as a proof shows it. A hidden site has no host. */
export function addressOf(host: string | undefined, { path, query }: Exchange['request']): string {
  const pairs = query.map(([name, value]) => `${name}=${value ?? DOTS}`).join('&');
  return `${host ?? DOTS}/${path.map((segment) => segment ?? DOTS).join('/')}${pairs && `?${pairs}`}`;
}

function bodyText(body: Exchange['request']['body']): string {
  if (!body) return '';
  if (!Array.isArray(body))
    return hidden(typeof body.opaque === 'number' ? body.opaque : undefined);
  const textOf = (part: (typeof body)[number]) =>
    typeof part === 'string' ? part : ` ${hidden(part ?? undefined)} `;
  return body.map(textOf).join('');
}

interface Props {
  exchange: Exchange;
  /** Before a proof is made, these give what the verifier sees but does not attest. */
  sent?: HttpRequest;
  exposure?: Exposure;
}

/** One exchange, with everything hidden blanked out. */
export function Transcript({ exchange, sent, exposure }: Props) {
  const { request, response, fields, claims, commitments } = exchange;
  const lines = (headers: Disclosed[], lengthOf: (name: string) => number | undefined) =>
    headers.map(([name, value]) => `${name}: ${value ?? hidden(lengthOf(name))}`);
  const sentLength = (name: string) =>
    sent && headerValue(sent.headers, name.toLowerCase())?.length;
  const places = [...fields, ...claims, ...commitments].map((entry) => {
    const value = fields.find((field) => field === entry)?.value ?? DOTS;
    // Only a proof of version 1 has a context.
    const { before = '', after = '' } = entry.context ?? {};
    return `${entry.selector}\n  ${before}${value}${after}`;
  });
  const asked = [
    `${request.method} ${addressOf('', request)}`,
    ...lines(request.headers, sentLength),
  ];
  const answered = [
    `Status ${response.status} ${exposure?.reason ?? ''}`.trimEnd(),
    ...lines(response.headers, () => undefined),
    ...(exposure?.other_names ?? []),
    ...(exposure?.remarks ?? []),
  ];
  // A page's values are not among its open bytes, since their offsets stay hidden.
  const body = [
    ...(exposure ? [bodyText(exposure.body)] : []),
    ...(exposure?.page ? ['', ...layoutLines(exposure.page), ''] : []),
    ...(!exposure || exposure.page ? places : []),
  ];
  return (
    <>
      <h2>Request</h2>
      <pre>
        {[...asked, '', bodyText(exposure?.request_body ?? request.body)].join('\n').trim()}
      </pre>
      <h2>Answer</h2>
      <pre>{[...answered, '', ...body].join('\n')}</pre>
    </>
  );
}

export function Transcripts(props: {
  summary: string;
  exchanges: Exchange[];
  exposure?: Exposure[];
  open?: boolean;
}) {
  return (
    <details open={props.open}>
      <summary>{props.summary}</summary>
      <div className="card">
        {props.exchanges.map((exchange, index) => (
          <Transcript
            key={JSON.stringify(exchange)}
            exchange={exchange}
            exposure={props.exposure?.[index]}
          />
        ))}
      </div>
    </details>
  );
}
