// The JSON forms of the Rust types that the extension passes to and from the prover. Those of
// an attestation are generated.
import type { Exchange, Mode, Route } from '../../../core-rs/bindings/node/src/types.ts';

export type {
  Claim,
  Exchange,
  Mode,
  Payload,
  Span,
} from '../../../core-rs/bindings/node/src/types.ts';
export type Phase = 'start' | 'prepare' | 'wait' | 'connect' | 'prove';
export type Header = [name: string, value: string];
/** `null` is a hidden value. */
export type Disclosed = [name: string, value: string | null];

export interface HttpRequest {
  method: string;
  url: string;
  headers: Header[];
  body?: string;
}

export interface Selection {
  reveal: string[];
  claims: string[];
  commit: string[];
  hide: string[];
  /** The row that `[any]` or `:any` stands for, counted from 1. */
  row?: number;
}

export interface Plan {
  requests: HttpRequest[];
  selections: Selection[];
  expected_response_bytes?: number;
}

export interface Job {
  plan: Plan;
  /** What the proof must pass, as the template's own text. */
  template?: string;
  mode?: Mode;
  route?: Route;
  audience?: string;
  nonce?: string;
  token?: string;
  request_id?: string;
  extra_roots?: string[];
  profile?: unknown;
  /** The certificates of the sites among which this one is hidden, in PEM. */
  hide_among?: string[];
}

/** What a probe learns of a site. */
export interface SiteReport {
  chain: string;
  tls: { version: string; suite: string; group: string };
}

export interface Progress {
  phase: Phase;
  bytes_up: number;
  bytes_down: number;
  expected_up: number;
  expected_down: number;
}

/** Bytes to the verifier and from it. */
export interface Transfer {
  up: number;
  down: number;
}

export interface Stats {
  bytes_up: number;
  bytes_down: number;
  round_trips: number;
  phases: [Phase, number][];
}

export interface Proven {
  attestation: string;
  openings: string | null;
  profile: unknown;
  stats: Stats;
}

/** What the verifier learns of a page, or of a body that is searched for a text. */
export interface PageStructure {
  /** How many bytes the proof reads, from the first. */
  scanned: number;
  /** The tags from each anchor on, such as `<tr><td></td>`. */
  tags: string[];
  /** Each compound that tests attributes, and how many of those tags pass it. */
  tests: [compound: string, passes: number][];
}

/** What the verifier sees of an exchange besides. A number in `body` is a hidden stretch's length. */
export interface Exposure {
  request_len: number;
  request_body: (string | number)[];
  response_len: number;
  body_len: number;
  /** The words after the status. Only a real answer has them. */
  reason: string;
  /** The words after an interim status, and chunk extensions. */
  remarks: string[];
  body: (string | number)[];
  /** Of trailers and interim responses. One whose value is shown is written `Name: value`. */
  other_names: string[];
  page: PageStructure | null;
}

/** Text that a proof would show, although nobody asked for it. */
export interface Unasked {
  /** `site-name`, or the name of a header that is always shown. */
  kind: string;
  text: string;
}

/** All that the verifier learns of the requests and the responses. */
export interface Preview {
  exchanges: Exchange[];
  exposure: Exposure[];
  unasked: Unasked[];
  /** The extension's own note on an approved preview: see `Draft`. */
  hasUnnamedRow?: boolean;
  /** What it takes to read them inside the proof. */
  cost: { and_gates: number; bytes_read: number };
  /** Of a proof of several hosts: the preview of each, in the order in which they are proven. */
  parts?: Preview[];
}
