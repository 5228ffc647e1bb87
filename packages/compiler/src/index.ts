export { isShader, type Diagnostic, type Note, type Shader, type SourcePosition } from '@mordant/ir';
export { TARGETS, type Target } from '@mordant/runtime';
export { MANIFEST_FILE, type Bundle } from './bundle/bundler.js';
export type { CacheStore } from './cache/variant-cache.js';
export * from './compile.js';
export { REPORT_FORMAT_VERSION } from './report.js';
export type * from './report.js';
export { render, type Rendering, type RenderOptions } from './render/render.js';
