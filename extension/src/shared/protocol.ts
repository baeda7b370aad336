// The JSON forms of the Rust types that the extension passes to and from the prover.

export type Mode = 'mpc' | 'split' | 'proxy';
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
  route?: 'verifier' | 'prover';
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

interface Located {
  selector: string;
  type: string;
  context?: { before: string; after: string };
}

export interface Field extends Located {
  value: string;
}

export interface Claim extends Located {
  op: string;
  value: string | string[];
  format?: string;
}

export type Commitment = Located;

export interface Exchange {
  request: {
    method: string;
    path: (string | null)[];
    query: Disclosed[];
    headers: Disclosed[];
    /** Version 1 has a length where later ones have `true` or `null`. */
    body?: { opaque: number | true } | (string | number | null)[];
  };
  response: { status: number; headers: Disclosed[] };
  fields: Field[];
  claims: Claim[];
  commitments: Commitment[];
  pseudonyms?: { selector: string; value: string }[];
  ties?: { name: string; selector: string; digest: string }[];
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
}

export interface Payload {
  iss: string;
  observed_at: number;
  jti: string;
  aud?: string;
  mode: Mode;
  route: 'verifier' | 'prover';
  trust: 'webpki' | 'custom';
  /** Absent if the site is hidden. It is then one of `sites`. */
  site?: string;
  sites?: string[];
  port?: number;
  /** Whether several requests are proven to carry one login. */
  same_credentials?: boolean;
  exchanges: Exchange[];
}
