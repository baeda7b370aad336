// All that is public. Later releases may add members, and add to unions of names such as codes and field types.

export type { TypedField } from './fields.js';
export type { KeySource } from './keys.js';
export { type Claim, type Fault, JuratError, type Notice, type Payload } from './public.js';
export { type ProofRequest, ProofRequestError, requestProof } from './request.js';
export type { Template } from './template/format.js';
export { type Proven, type Verification, type VerifyOptions, verifyAttestation } from './verify.js';
