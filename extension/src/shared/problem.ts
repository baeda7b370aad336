export type Fault = 'user' | 'site' | 'verifier' | 'network';

/** An error as it crosses a boundary: a stable code, who has to act, and what to do. */
export interface Problem {
  code: string;
  fault: Fault;
  message: string;
}

export class ProblemError extends Error implements Problem {
  constructor(
    readonly code: string,
    readonly fault: Fault,
    message: string,
  ) {
    super(message);
  }
}

/** The code of a check that the verifier failed. */
export const CHEATED = 'verifier_cheated';

export const CANCELLED: Problem = {
  code: 'cancelled',
  fault: 'user',
  message: 'The proof was cancelled.',
};

/** All that an asker hears of a refusal, a missing login or a false fact. */
export const DECLINED: Problem = {
  code: 'declined',
  fault: 'user',
  message: 'The request was declined in Jurat. Ask again when the user is ready.',
};

function isProblem(value: unknown): value is Problem {
  const { code, fault, message } = (value ?? {}) as Partial<Problem>;
  return [code, fault, message].every((member) => typeof member === 'string');
}

/** Reads anything that was thrown. */
export function toProblem(thrown: unknown): Problem {
  if (isProblem(thrown)) return { code: thrown.code, fault: thrown.fault, message: thrown.message };
  const detail = thrown instanceof Error ? thrown.message : String(thrown);
  return {
    code: 'internal',
    fault: 'user',
    message: `Something went wrong inside Jurat (${detail}). Try again, and report it if it happens twice.`,
  };
}
