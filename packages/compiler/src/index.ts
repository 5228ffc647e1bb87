export * from './public.js';
export { bakesReadBy, inspect } from './compile.js';
export { compileForHost, type HostCompilation } from './hosted/compile-for-host.js';
export { displayOf } from './post/bandwidth.js';
export { textureUsesOf } from './texture-uses.js';
export { compileInclude, type Include } from './include/compile-include.js';
