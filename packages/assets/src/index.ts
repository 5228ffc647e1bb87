export * from './audit/audit.js';
export type * from './audit/report.js';
export { AUDIT_FORMAT_VERSION } from './audit/report.js';
export * from './gltf/optimize.js';
export * from './pack.js';
export { encodeKtx2 } from './images/encode-ktx2.js';
