// The error that `verifyAttestation` rejects with.

/** Whose side an error is on, and so who has to act. */
export type Fault = 'user' | 'site' | 'verifier' | 'network';

/** Why a proof did not pass, or could not be checked. Its message says what to do. */
export class JuratError extends Error {
  override name = 'JuratError';
  /** A stable name for the cause, such as `bad_signature`. */
  code: string;
  /** Whose side the error is on. */
  fault: Fault;

  /** Private to Jurat. */
  constructor(code: string, message: string, fault: Fault = 'user') {
    super(message);
    this.code = code;
    this.fault = fault;
  }
}

/** Throws a `JuratError` unless the condition holds. */
export function ensure(condition: unknown, code: string, message: string): asserts condition {
  if (!condition) throw new JuratError(code, message);
}
