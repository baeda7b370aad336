import { findingTools } from '../find/tools.ts';
import type {
  Exchange,
  Header,
  Job,
  Mode,
  Payload,
  Preview,
  Selection,
  SiteReport,
} from '../shared/protocol.ts';
import { hostOf, type Network } from './host.ts';
import { previewByHost } from './hosts.ts';
import { encodeJob, type Loaded } from './wasm.ts';

export interface Answered {
  status: number;
  responseHeaders: Header[];
  bytes: Uint8Array;
}

export interface Forecast {
  disclosed: Preview;
  /** The headers that keep the proof from saying that one login made all its requests. */
  differingCredentials: string[];
  /** About the bytes that the proof sends. */
  upload: number;
  /** The part of them that reads the answers. */
  readingUpload: number;
  /** About how long it takes at 20 Mbit/s. */
  seconds: number;
}

/** A field, a claim or a commitment of a template, with its parameters and dates filled in. */
export interface Wanted {
  /** The list of a selection that has it, and its text there. */
  list: 'reveal' | 'claims' | 'commit';
  entry: string;
  selector: string;
  /** What a claim compares with, or what a field must be. */
  value: string | string[] | null;
  /** If it is of a row that the user chooses: the selector of that row. */
  row: string | null;
  /** As its author wrote it. */
  written: { label?: string; type?: string; op?: string; value?: unknown; format?: string };
}

/** One request of a template, as its author wrote it. */
interface Rule {
  site: string;
  port?: number | null;
  /** A part that is not a string varies from user to user. */
  path?: unknown[];
  content_type?: string;
  pseudonyms?: { selector: string }[];
  ties?: { name: string; selector: string }[];
}

interface Described {
  document: {
    name?: string;
    description?: string;
    login_url?: string;
    allow?: { hidden_among?: string[] };
    requests: Rule[];
  };
  modes: Mode[];
  allowsRelay: boolean;
  allowsTunnel: boolean;
  /** For a template that allows any port. */
  likelyPort: number;
  requests: {
    method: string;
    /** It is null if it has parts that only the user's own visit can supply. */
    url: string | null;
    selection: Selection;
    items: Wanted[];
    /** The headers that are sent with the template's values, and shown. */
    pinned: Header[];
  }[];
}

export type Template = ReturnType<typeof templateOf>;

/** An address with `…` for the parts that only the user's own visit can supply. */
function outlineOf({ site, port, path = [] }: Rule): string {
  const parts = path.map((part) => (typeof part === 'string' ? part : '…'));
  const outline = `https://${site}${!port || port === 443 ? '' : `:${port}`}/${parts.join('/')}`;
  return parts.includes('…') ? outline : `${outline}…`;
}

function templateOf(json: string, { document, requests, likelyPort, ...allowed }: Described) {
  const { site = '', port = 443 } = document.requests[0] ?? {};
  return {
    json,
    ...allowed,
    site,
    port: port ?? likelyPort,
    /** More than one makes the proof a bundle. */
    hosts: [...new Set(document.requests.map((rule) => rule.site))],
    hiddenAmong: [...new Set(document.allow?.hidden_among)].sort(),
    name: document.name,
    description: document.description,
    loginUrl: document.login_url,
    requests: requests.map((request, index) => {
      const rule = document.requests[index] ?? { site: '' };
      const { content_type, pseudonyms = [], ties = [] } = rule;
      const address = request.url ?? outlineOf(rule);
      const host = { site: rule.site, port: rule.port === null ? likelyPort : (rule.port ?? 443) };
      return { ...request, ...host, address, accept: content_type ?? '*/*', pseudonyms, ties };
    }),
  };
}

/** A run of a sentence. Only `words` are Jurat's own, so the others must be set apart. */
export type Span =
  { style: 'words' | 'code' | 'value' | 'quote'; text: string } | { style: 'day'; seconds: number };

/** One thing that a proof tells its reader. */
export interface Sentence {
  kind: 'shown' | 'proven' | 'sealed';
  selector: string;
  spans: Span[];
  /** How the value was read, where another reading would change the sentence. */
  note: Span[];
}

export interface Presentation {
  attestation: string;
  openings: string;
  opens: string[];
  claims: string[];
  audience: string;
  nonce: string;
}

/** Typed calls into the Rust code that the verifier and the command line use too. */
export function createTools(loaded: () => Loaded) {
  const rust = () => loaded().bindings;
  const readTemplate = (json: string) => templateOf(json, JSON.parse(rust().readTemplate(json)));
  function preview(job: Job, answers: Answered[]): Forecast {
    const heads = answers.map(({ status, responseHeaders }) => ({
      status,
      headers: responseHeaders,
    }));
    const bodies = answers.map(({ bytes }) => bytes);
    return JSON.parse(rust().preview(...encodeJob(job), JSON.stringify(heads), bodies));
  }
  return {
    ...findingTools(rust),
    preview: (job: Job, answers: Answered[]) => previewByHost(job, answers, preview),
    probeMember: async (url: string, extraRoots: string[], network: Network): Promise<SiteReport> =>
      JSON.parse(await rust().probeMember(url, extraRoots, hostOf(network))),
    readTemplate,
    checkProvable: (json: string, isLink: boolean) => rust().checkProvable(json, isLink),
    templateAt: (json: string, site: string) => readTemplate(rust().templateAt(json, site)),
    templateFits: (json: string, index: number, method: string, url: string, body: string) =>
      rust().templateFits(json, index, method, url, body),
    templateAllowsHeader: (json: string, index: number, name: string) =>
      rust().templateAllowsHeader(json, index, name),
    templateAdmits: (json: string, index: number, listed: number, fields: Exchange['fields']) =>
      rust().templateAdmits(json, index, listed, JSON.stringify(fields)),
    templateFrom: (attestation: string) => rust().templateFrom(attestation),
    templateToRepeat: (attestation: string, way: Pick<Job, 'mode' | 'route'>) =>
      readTemplate(rust().templateToRepeat(attestation, JSON.stringify(way))),
    readPayload: (attestation: string): Payload => JSON.parse(rust().readPayload(attestation)),
    readSentences: (token: string): Sentence[] => JSON.parse(rust().readSentences(token)),
    checkOpenings: (attestation: string, openings: string) =>
      rust().checkOpenings(attestation, openings),
    checkRoots: (pem: string) => rust().checkRoots(pem),
    protocolVersions: () => [...rust().protocolVersions()],
    present: ({ attestation, openings, opens, claims, audience, nonce }: Presentation) =>
      rust().present(attestation, openings, opens, claims, audience, nonce),
  };
}
