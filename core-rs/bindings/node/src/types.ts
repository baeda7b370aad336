// Made from the Rust types of core-rs/attestation and core-rs/bindings/checker by `npm run generate`. Do not edit.

export type CheckerType = Template | Expected | Passed | Refusal | Report;
/**
 * Which application keys the prover is kept from until the connection is over.
 */
export type Mode = 'mpc' | 'split' | 'proxy';
/**
 * Who dialled the site.
 */
export type Route = 'verifier' | 'prover';
/**
 * One entry of a request's `headers`.
 */
export type HeaderRule = string | [string, string];
/**
 * A request's body.
 */
export type Body =
  | {
      /**
       * The length in bytes.
       */
      opaque: number;
    }
  | BodyPart[]
  | {
      opaque: boolean;
    };
/**
 * A stretch of a request's body.
 */
export type BodyPart = string | number | null;
/**
 * Where the site's certificate chain ends.
 */
export type Trust = 'webpki' | 'custom';
/**
 * A run of text, with how to draw it. Only `words` are Jurat's own, so the others must be set apart.
 */
export type Span =
  | {
      style: 'words';
      text: string;
    }
  | {
      style: 'code';
      text: string;
    }
  | {
      style: 'value';
      text: string;
    }
  | {
      style: 'quote';
      text: string;
    }
  | {
      label: string;
      style: 'folded';
      text: string;
    }
  | {
      style: 'absent';
      text: string;
    }
  | {
      seconds: number;
      style: 'time';
    }
  | {
      seconds: number;
      style: 'day';
    };

/**
 * What a proof must consist of. Anything that is not listed fails the check.
 */
export interface Template {
  $schema?: string | null;
  allow?: Allow;
  description?: string | null;
  /**
   * Where the user can log in.
   */
  login_url?: string | null;
  /**
   * The most seconds since the site was dialled. A day if absent, and no limit if null.
   */
  max_age?: number | null;
  /**
   * A title for people.
   */
  name?: string | null;
  /**
   * The values that the asker fills in, by name.
   */
  parameters?: {
    [k: string]: Parameter;
  };
  /**
   * In order. Those to one host stand together, and have one port.
   */
  requests: RequestRule[];
  /**
   * The format's version. Write 2.
   */
  v: 1 | 2;
}
/**
 * The weaker kinds of proof that are accepted.
 */
export interface Allow {
  /**
   * Accept a root that the verifier's operator added.
   */
  custom_trust?: boolean;
  /**
   * Accept requests that are not proven to carry the same credentials.
   */
  different_credentials?: boolean;
  /**
   * Accept a hidden site, if its whole ring is in this list.
   */
  hidden_among?: string[];
  modes?: Mode[];
  /**
   * Accept a presentation, whose holder names the audience and the nonce afterwards.
   */
  presentations?: boolean;
  routes?: Route[];
}
/**
 * A value that the asker fills in.
 */
export interface Parameter {
  type: 'number' | 'date' | 'instant' | 'time' | 'string';
  /**
   * A string, also for a number. It is required of the asker if it is absent here.
   */
  value?: string | null;
}
/**
 * One request of a template, with what must be proven of its response.
 */
export interface RequestRule {
  body?: BodyRule | null;
  claims?: ClaimRule[];
  commitments?: CommitmentRule[];
  /**
   * The response's Content-Type, or null if it has none.
   */
  content_type: string | null;
  fields?: FieldRule[];
  /**
   * The parts that the user may choose although the request has a total, such as `request:query:id`.
   */
  free?: string[];
  /**
   * The headers that may be sent. `@browser`, the default, stands for those that browsers send.
   */
  headers?: HeaderRule[] | null;
  method: string;
  /**
   * The segments, as they are sent. Null accepts any one segment.
   */
  path: (string | null)[];
  /**
   * 443 if absent. Null accepts any.
   */
  port?: number | null;
  pseudonyms?: PseudonymRule[];
  /**
   * Names and values in order, as they are sent. Null accepts any value.
   */
  query?: [string, string | null][];
  site: string;
  statuses?: number[];
  ties?: TieRule[];
}
/**
 * Exactly one of `text`, `json` and `form` is given.
 */
export interface BodyRule {
  /**
   * The request's Content-Type, to the letter. `json` and `form` have the usual one by default.
   */
  content_type?: string | null;
  /**
   * Names and values in order, as they are sent. Null accepts any value.
   */
  form?: [string, string | null][] | null;
  /**
   * Paths to nulls in `json`, where the user's own string or number stands.
   */
  hidden?: string[];
  /**
   * The body, but for spacing and key order.
   */
  json?: {
    [k: string]: unknown;
  };
  /**
   * The exact body.
   */
  text?: string | null;
}
export interface ClaimRule {
  /**
   * Only version 1 has this, and it is ignored.
   */
  context?: ContextRule | null;
  /**
   * How a number or date is written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
   */
  format?: string | null;
  /**
   * What the item means, for people. It takes no part in the check.
   */
  label?: string | null;
  op: '==' | '!=' | '<=' | '>=' | '<' | '>' | 'in' | 'startswith' | 'endswith' | 'contains';
  selector: string;
  type: 'number' | 'date' | 'string' | 'boolean' | 'null' | 'instant' | 'time';
  /**
   * A string, also for a number. A list of them for `in`. A date may be as `18 years before`.
   */
  value:
    | (string | string[])
    | {
        parameter: string;
      };
}
/**
 * The text around a value, as version 1 states it.
 */
export interface ContextRule {
  after: string;
  before: string;
}
export interface CommitmentRule {
  /**
   * Only version 1 has this, and it is ignored.
   */
  context?: ContextRule | null;
  /**
   * How a number or date is written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
   */
  format?: string | null;
  /**
   * What the item means, for people. It takes no part in the check.
   */
  label?: string | null;
  /**
   * The decimal places that a number keeps.
   */
  scale?: number | null;
  selector: string;
  type: 'number' | 'date' | 'string' | 'boolean' | 'null' | 'instant' | 'time';
  /**
   * The bytes to which a string is padded.
   */
  width?: number | null;
}
export interface FieldRule {
  /**
   * Only version 1 has this, and it is ignored.
   */
  context?: ContextRule | null;
  /**
   * How a number or date is written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
   */
  format?: string | null;
  /**
   * What the item means, for people. It takes no part in the check.
   */
  label?: string | null;
  selector: string;
  type?: string | null;
  /**
   * The value that the field must have. A string, also for a number.
   */
  value?:
    | (
        | (string | string[])
        | {
            parameter: string;
          }
      )
    | null;
}
/**
 * A hidden value for which the audience gets a lasting name.
 */
export interface PseudonymRule {
  selector: string;
}
/**
 * A hidden value that must equal all others of the same name.
 */
export interface TieRule {
  name: string;
  /**
   * A value of the response, or a path segment or a query value that is null.
   */
  selector: string;
}
/**
 * What the caller expects of the proof, and what it wants back.
 */
export interface Expected {
  audience?: string | null;
  max_age?: number | null;
  nonce?: string | null;
  /**
   * The time, in seconds since 1970.
   */
  now: number;
  /**
   * The values of the template's parameters.
   */
  parameters?: {
    [k: string]: string;
  };
  /**
   * Whether to answer with a `Report` for a person, in place of a `Passed` for a program.
   */
  report?: boolean;
}
/**
 * A proof that passed.
 */
export interface Passed {
  /**
   * For each exchange of all hosts, the names that its fields go by, each with the field's index.
   */
  field_names: [string, number][][];
  /**
   * For a bundle, what was signed of each host after the first.
   */
  further_payloads: Payload[];
  notices: Notice[];
  /**
   * All that was signed, with a presentation's openings and claims merged in.
   */
  payload: Payload;
  /**
   * For a presentation, when its holder says that it was made.
   */
  presented_at?: number | null;
}
/**
 * The signed content of an attestation.
 */
export interface Payload {
  /**
   * Whom the proof is for.
   */
  aud?: string | null;
  /**
   * The SHA-256 of the site's certificate in hexadecimal, by which logs and revocations can be
   * looked up. Absent if the site is hidden, and in version 1.
   */
  certificate_sha256?: string | null;
  /**
   * The key that signs presentations of this attestation.
   */
  cnf?: Confirmation | null;
  /**
   * Each request with its response, in order.
   */
  exchanges: Exchange[];
  /**
   * When it signed, in seconds since 1970.
   */
  iat: number;
  /**
   * The verifier that vouches.
   */
  iss: string;
  /**
   * A unique id.
   */
  jti: string;
  /**
   * How the proof was made.
   */
  mode: Mode;
  /**
   * The audience's challenge.
   */
  nonce?: string | null;
  /**
   * When the connection to the site began, in seconds since 1970. In version 1, when it ended.
   */
  observed_at: number;
  /**
   * The protocol's options that were used, such as `garbled-proof`. None weakens the mode.
   */
  options?: string[];
  /**
   * Present only if the verifier dialled.
   */
  port?: number | null;
  /**
   * Who dialled the site.
   */
  route: Route;
  /**
   * Whether several requests are proven to carry the same Cookie, the same Authorization, and the
   * same value in each other hidden header that is not a browser's own.
   */
  same_credentials?: boolean;
  /**
   * The name in the site's certificate. Empty if the site is hidden.
   */
  site?: string;
  /**
   * If the site is hidden, the names of which it is one.
   */
  sites?: string[];
  /**
   * What the connection used.
   */
  tls: Tls;
  /**
   * Where the site's certificate chain ends.
   */
  trust: Trust;
  /**
   * The format's version.
   */
  v: number;
}
/**
 * The holder's public key (RFC 7800).
 */
export interface Confirmation {
  /**
   * A P-256 key in JWK form.
   */
  jwk: {
    [k: string]: unknown;
  };
}
/**
 * One request, its response, and what was proven of them.
 */
export interface Exchange {
  /**
   * Statements about values that stayed hidden.
   */
  claims: Claim[];
  /**
   * Hidden values that the holder can present later.
   */
  commitments: Commitment[];
  /**
   * Values that were shown.
   */
  fields: Field[];
  /**
   * Names for hidden values, by which the audience can tell that it has met one before.
   */
  pseudonyms?: Pseudonym[];
  /**
   * What was asked.
   */
  request: Request;
  /**
   * The head of the answer.
   */
  response: Response;
  /**
   * Hidden values that are equal to others.
   */
  ties?: Tie[];
}
/**
 * A statement that was proven of a hidden value.
 */
export interface Claim {
  /**
   * For HTML and text selectors.
   */
  context?: Context | null;
  /**
   * How a number or date was written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
   */
  format?: string | null;
  /**
   * For example `>=`.
   */
  op: string;
  /**
   * Where the value was found, in canonical form.
   */
  selector: string;
  /**
   * `number`, `date`, `instant`, `time`, `string`, `boolean` or `null`.
   */
  type: string;
  /**
   * A string, or for `in` a list of them.
   */
  value: string | string[];
}
/**
 * The proven text on either side of an HTML or text value.
 */
export interface Context {
  /**
   * What stands just after it.
   */
  after: string;
  /**
   * What stands just before the value.
   */
  before: string;
}
/**
 * Pedersen commitments to a hidden value.
 */
export interface Commitment {
  /**
   * For HTML and text selectors.
   */
  context?: Context | null;
  /**
   * How a number or date was written, such as `$1,234.56`, `cents`, `DD.MM.YYYY` or `epoch`.
   */
  format?: string | null;
  /**
   * One compressed ristretto255 point for each limb of the value, in base64url.
   */
  points: string[];
  /**
   * For a number, the decimal places in its committed integer.
   */
  scale?: number | null;
  /**
   * Where the value was found, in canonical form.
   */
  selector: string;
  /**
   * `number`, `date`, `instant`, `time` or `string`.
   */
  type: string;
}
/**
 * A value that was shown.
 */
export interface Field {
  /**
   * For HTML and text selectors.
   */
  context?: Context | null;
  /**
   * For a number or date that a presentation opens, how it was written. The prover chose this.
   */
  format?: string | null;
  /**
   * Where it was found, in canonical form.
   */
  selector: string;
  /**
   * For example `string` or `number`.
   */
  type: string;
  /**
   * Decoded text for strings and HTML, and the exact source text for other JSON.
   */
  value: string;
}
/**
 * A name for a hidden value. It is the same for the same verifier, site, method, path, selector,
 * audience and value.
 */
export interface Pseudonym {
  /**
   * Where the hidden value was found, in canonical form.
   */
  selector: string;
  /**
   * 32 bytes in base64url. Empty in a preview.
   */
  value: string;
}
/**
 * An HTTP request.
 */
export interface Request {
  /**
   * Absent if the request had none.
   */
  body?: Body | null;
  /**
   * Every header, in order.
   */
  headers: [string, string | null][];
  /**
   * For example `GET`.
   */
  method: string;
  /**
   * The path's segments, as they were sent.
   */
  path: (string | null)[];
  /**
   * The query's names and values, as they were sent.
   */
  query: [string, string | null][];
}
/**
 * The head of an HTTP response.
 */
export interface Response {
  /**
   * Every header, in order.
   */
  headers: [string, string | null][];
  /**
   * The final status code.
   */
  status: number;
}
/**
 * A hidden value that equals every other whose tie has the same digest.
 */
export interface Tie {
  /**
   * A SHA-256 of a hidden salt and the value, in base64url. Empty in a preview.
   */
  digest: string;
  /**
   * In one attestation, all ties of one name are proven equal.
   */
  name: string;
  /**
   * Where the value was found, in canonical form: in the response, the path or the query.
   */
  selector: string;
}
/**
 * The connection's parameters, by their IANA names.
 */
export interface Tls {
  /**
   * For example `x25519`.
   */
  group: string;
  /**
   * For example `TLS_AES_128_GCM_SHA256`.
   */
  suite: string;
  /**
   * `1.3` or `1.2`.
   */
  version: string;
}
/**
 * A weakness that the reader should weigh.
 */
export interface Notice {
  /**
   * A stable name, such as `custom_trust`.
   */
  code: string;
  /**
   * The weakness in a sentence.
   */
  message: string;
}
/**
 * Why a proof did not pass.
 */
export interface Refusal {
  code: string;
  message: string;
}
/**
 * An account of a valid proof, for a person.
 */
export interface Report {
  /**
   * Selectors, nonces and modes, to be folded away.
   */
  details: Section[];
  /**
   * What the verdict means.
   */
  meaning: string;
  /**
   * What it proves, and all that can change the meaning of that.
   */
  sections: Section[];
  /**
   * The verdict.
   */
  title: string;
  /**
   * What must be read together with the verdict.
   */
  warnings: string[];
}
/**
 * A titled part of a report. Its three lists are drawn in this order: items, notes, facts.
 */
export interface Section {
  facts: Fact[];
  items: Item[];
  notes: string[];
  title: string;
}
/**
 * A labelled line.
 */
export interface Fact {
  label: string;
  text: Span[];
}
/**
 * A field, claim or commitment.
 */
export interface Item {
  /**
   * How it is known, such as `Shown`. Empty if the statement is a sentence that says so.
   */
  label: string;
  /**
   * Where it stands, or how it was read. Empty if there is no doubt.
   */
  place: Span[];
  statement: Span[];
}
