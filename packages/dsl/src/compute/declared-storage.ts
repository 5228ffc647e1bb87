import type { Builder, StorageBuffer, StorageTexture, Value } from '@mordant/ir';
import type { Layout } from './layouts.js';

export interface DeclaredBuffer {
  readonly memory: StorageBuffer;
  readonly layout: Layout;
  /** The number of elements. */
  count(builder: Builder): Value;
}

/** What stands behind each storage buffer and storage texture, for imported functions. */
export const declaredStorage = new WeakMap<object, DeclaredBuffer | { readonly memory: StorageTexture }>();
