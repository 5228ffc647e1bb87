import { ShaderError } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import { fail, recoverable } from './faults.js';

/** Resolves each definition once, when it is first needed, and detects one that depends on itself. */
export class Memo<Key, T> {
  private readonly results = new Map<Key, T | ShaderError>();
  private readonly open = new Set<Key>();

  /** `use` is the name that asks for it. */
  get(key: Key, use: Token, compute: () => T): T {
    if (this.open.has(key)) {
      const fix = 'No GPU can recurse. Use a loop, or break the cycle.';
      fail('recursion', `\`${use.text}\` is used in its own definition.`, use, fix);
    }
    if (!this.results.has(key)) this.results.set(key, this.outcomeOf(key, compute));
    const result = this.results.get(key)!;
    if (result instanceof ShaderError) throw result;
    return result;
  }

  private outcomeOf(key: Key, compute: () => T): T | ShaderError {
    this.open.add(key);
    try {
      return compute();
    } catch (error) {
      return new ShaderError(...recoverable(error));
    } finally {
      this.open.delete(key);
    }
  }
}
