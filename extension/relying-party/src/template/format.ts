// The template format. docs/schemas/template.schema.json describes it too.

import type { Context, Mode, Pairs, Route } from '../public.js';

/** What a proof must consist of. */
export interface Template {
  $schema?: string;
  v: 1;
  name?: string;
  description?: string;
  login_url?: string;
  /** In seconds. A day if absent, and no limit if `null`. */
  max_age?: number | null;
  allow?: { modes?: Mode[]; routes?: Route[]; custom_trust?: boolean; hidden_among?: string[] };
  requests: RequestRule[];
}

/** One request. In the port, the path and the query, `null` stands for any value. */
export interface RequestRule {
  site: string;
  port?: number | null;
  method: string;
  path: (string | null)[];
  query?: Pairs;
  headers?: string[];
  body?: BodyRule;
  statuses?: number[];
  content_type: string | null;
  fields?: FieldRule[];
  claims?: ClaimRule[];
  commitments?: CommitmentRule[];
}

/** Exactly one of `text`, `json` and `form` is given. */
export interface BodyRule {
  text?: string;
  json?: unknown;
  hidden?: string[];
  form?: Pairs;
  content_type?: string;
}

export interface FieldRule {
  selector: string;
  type?: string;
  /** How a number in text is written, as a sample such as `$1,234.56`. */
  format?: string;
  context?: Context | null;
}

export interface ClaimRule extends FieldRule {
  type: 'number' | 'date' | 'string';
  op: string;
  value: string | string[];
}

export interface CommitmentRule extends FieldRule {
  type: 'number' | 'date' | 'string';
  scale?: number;
  width?: number;
}
