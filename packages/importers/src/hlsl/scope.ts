import { ShaderError } from '@mordant/ir';
import type { Token } from '../text/tokens.js';
import type { Term } from './context.js';
import type { HlslType } from './types.js';

/** A name whose declaration had an error. Using it stops the statement, with no second message. */
export const FAULTY = Symbol('faulty');

export type Meaning = { readonly term: Term } | { readonly type: HlslType } | typeof FAULTY;

export class Scope {
  private readonly meanings = new Map<string, { readonly name: Token; readonly meaning: Meaning }>();

  constructor(readonly parent?: Scope) {}

  declare(name: Token, meaning: Meaning): void {
    const earlier = this.meanings.get(name.text);
    if (earlier) throw declaredTwice(name, earlier.name);
    this.meanings.set(name.text, { name, meaning });
  }

  /** Takes on the names of another scope, in place of its own. */
  absorb(other: Scope): void {
    for (const [text, entry] of other.meanings) this.meanings.set(text, entry);
  }

  find(name: string): Exclude<Meaning, typeof FAULTY> | undefined {
    const meaning = this.meanings.get(name)?.meaning;
    if (meaning === FAULTY) throw new ShaderError();
    return meaning ?? this.parent?.find(name);
  }

  names(): string[] {
    return [...this.meanings.keys(), ...(this.parent?.names() ?? [])];
  }
}

export const declaredTwice = (name: Token, earlier: Token): ShaderError =>
  new ShaderError({
    code: 'duplicate-name',
    message: `\`${name.text}\` is defined twice.`,
    position: name.position,
    notes: [{ message: 'The other is here.', position: earlier.position }],
    fix: 'Remove or rename one. If a file is included twice, give it `#pragma once`.',
  });
