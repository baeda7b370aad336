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
  mode?: Mode;
  route?: 'verifier' | 'prover';
  audience?: string;
  nonce?: string;
  token?: string;
  request_id?: string;
  extra_roots?: string[];
  profile?: unknown;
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
    body?: { opaque: number } | (string | number)[];
  };
  response: { status: number; headers: Disclosed[] };
  fields: Field[];
  claims: Claim[];
  commitments: Commitment[];
}

/** What the verifier sees of an exchange besides. A number in `body` is a hidden stretch's length. */
export interface Exposure {
  request_len: number;
  response_len: number;
  body: (string | number)[];
}

export interface Payload {
  iss: string;
  observed_at: number;
  jti: string;
  aud?: string;
  mode: Mode;
  route: 'verifier' | 'prover';
  trust: 'webpki' | 'custom';
  site: string;
  port?: number;
  exchanges: Exchange[];
}
