import type { Sampler, Texture } from '@mordant/ir';

/** What stands behind each object that `texture2d` and its like have returned. */
export const declaredTextures = new WeakMap<object, { readonly texture: Texture; readonly sampler: Sampler }>();
