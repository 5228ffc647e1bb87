// A bundler keeps only the back end that an app names. Each must fit 11 KB, which is why private members in this
// package start with `#`: minifiers shorten those.

export * from './public.js';
export { MaterialLifecycle } from './lifecycle.js';
export { checkThreeRelease } from './three-release.js';
