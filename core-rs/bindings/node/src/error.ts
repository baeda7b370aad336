// The error that `verifyAttestation` rejects with.

/** Who can put an error right. */
export type Fault = 'user' | 'site' | 'verifier' | 'network';

/** A refusal, with a stable code and a sentence that says what to do. */
export class JuratError extends Error {
  override name = 'JuratError';
  /** A stable name for the cause, such as `bad_signature`. */
  code: string;
  /** Who can put it right. */
  fault: Fault;

  /** Private to Jurat. */
  constructor(code: string, message: string, fault: Fault = 'user') {
    super(message);
    this.code = code;
    this.fault = fault;
  }
}

export function ensure(condition: unknown, code: string, message: string): asserts condition {
  if (!condition) throw new JuratError(code, message);
}
