// Typed calls into the Rust code that the verifier and the command line use too.
import { findingTools } from '../find/tools.ts';
import type {
  Exchange,
  Header,
  Job,
  Mode,
  Preview,
  Selection,
  SiteReport,
  Span,
  Transfer,
} from '../shared/protocol.ts';
import { hostOf, type Network } from './host.ts';
import { previewByHost } from './hosts.ts';
import { encodeJob, type Loaded } from './wasm.ts';

/** A site's response, as the browser got it. */
export interface Answered {
  status: number;
  responseHeaders: Header[];
  bytes: Uint8Array;
}

/** What a proof would disclose and cost. */
export interface Forecast {
  disclosed: Preview;
  /** The headers that keep the proof from saying that one login made all its requests. */
  differingCredentials: string[];
  /** About the bytes that the proof moves. */
  transfer: Transfer;
  /** The part of the upload that reads the answers. */
  readingUpload: number;
  /** About how long it takes at 50 Mbit/s down and 10 up. */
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

/** One request of a template, with what a prover has to do for it. */
export interface TemplateRequest {
  site: string;
  /** If the template allows any port, that of its login page. */
  port: number;
  method: string;
  /** It is null if it has parts that only the user's own visit can supply. */
  url: string | null;
  /** The path's segments. A null one varies from user to user. */
  path: (string | null)[];
  /** The value for an Accept header. */
  accept: string;
  /** The headers that are sent with the template's values, and shown. */
  pinned: Header[];
  items: Wanted[];
  pseudonyms: { selector: string }[] | null;
  ties: { name: string; selector: string }[] | null;
  selection: Selection;
}

/** A checked template. Its `site` and `port` are those of its first request. */
export interface Template extends Pick<TemplateRequest, 'site' | 'port'> {
  json: string;
  name: string | null;
  description: string | null;
  loginUrl: string | null;
  /** More than one makes the proof a bundle. */
  hosts: string[];
  /** The sites among which the user's may be hidden, and the most that a proof can take. */
  hiddenAmong: string[];
  maxHiddenAmong: number;
  modes: Mode[];
  allowsRelay: boolean;
  allowsTunnel: boolean;
  requests: TemplateRequest[];
}

/** One thing that a proof tells its reader. */
export interface Sentence {
  kind: 'shown' | 'proven' | 'sealed';
  selector: string;
  spans: Span[];
  /** How the value was read, where another reading would change the sentence. */
  note: Span[];
}

/** The module's exports, with types for those that take or give JSON. See core-rs/bindings/wasm. */
export function createTools(rust: Loaded['bindings']) {
  const readTemplate = (json: string): Template => JSON.parse(rust.readTemplate(json));
  function preview(job: Job, answers: Answered[]): Forecast {
    const heads = answers.map(({ status, responseHeaders }) => ({
      status,
      headers: responseHeaders,
    }));
    const bodies = answers.map(({ bytes }) => bytes);
    return JSON.parse(rust.preview(...encodeJob(job), JSON.stringify(heads), bodies));
  }
  return {
    ...rust,
    ...findingTools(rust),
    preview: (job: Job, answers: Answered[]) => previewByHost(job, answers, preview),
    probeMember: async (url: string, extraRoots: string[], network: Network): Promise<SiteReport> =>
      JSON.parse(await rust.probeMember(url, extraRoots, hostOf(network))),
    readTemplate,
    templateAt: (json: string, site: string) => readTemplate(rust.templateAt(json, site)),
    templateAdmits: (json: string, index: number, listed: number, fields: Exchange['fields']) =>
      rust.templateAdmits(json, index, listed, JSON.stringify(fields)),
    templateToRepeat: (attestation: string, way: Pick<Job, 'mode' | 'route'>) =>
      readTemplate(rust.templateToRepeat(attestation, JSON.stringify(way))),
    readSentences: (token: string): Sentence[] => JSON.parse(rust.readSentences(token)),
  };
}
