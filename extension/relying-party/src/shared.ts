// The token check is the one that the verifier's /verify page runs. The build copies it into this package.

export * from '../../../verifier-server/web/verify/bytes.js';
export * from '../../../verifier-server/web/verify/error.js';
export * from '../../../verifier-server/web/verify/notices.js';
export * from '../../../verifier-server/web/verify/numbers.js';
export * from '../../../verifier-server/web/verify/payload.js';
export { OPERATOR } from '../../../verifier-server/web/verify/presentation.js';
export * as shape from '../../../verifier-server/web/verify/shape.js';
export * from '../../../verifier-server/web/verify/verify.js';
