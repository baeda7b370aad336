// The package's public API. Later releases may add members, and add to unions of names such as codes and field types.

export { type Fault, JuratError } from './error.js';
export type { TypedField } from './fields.js';
export type { KeySource } from './keys.js';
export { type ProofRequest, ProofRequestError, requestProof } from './request.js';
export type { Claim, Notice, Payload, Template } from './types.js';
export { type Proven, type Verification, type VerifyOptions, verifyAttestation } from './verify.js';
