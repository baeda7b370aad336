// The shared names that the package's declarations mention. Taking them from shared.ts would make every
// program that imports this package compile the private declarations too.

export { type Fault, JuratError } from '../../../verifier-server/web/verify/error.js';
export type { Notice } from '../../../verifier-server/web/verify/notices.js';
export type {
  Claim,
  Context,
  Field,
  Mode,
  Pairs,
  Payload,
  Route,
} from '../../../verifier-server/web/verify/payload.js';
