/** Joins functions that were compiled apart into one module, which has each distinct function once. */

import {
  instructionsOf,
  printModule,
  revise,
  rewrite,
  type Module,
  type ShaderFunction,
  type Signature,
} from '@mordant/ir';

export class Linker {
  private readonly byIdentity = new Map<string, ShaderFunction>();
  private readonly identities = new Map<Signature, string>();
  private readonly functions = new Map<Signature, ShaderFunction>();
  private readonly twins = new Map<Signature, Signature>();

  get module(): Module {
    return { stage: 'fragment', functions: [...this.functions.values()], body: [] };
  }

  /** What a signature has become in the module. */
  resolve(signature: Signature): Signature {
    return this.twins.get(signature)!;
  }

  identityOf(signature: Signature): string {
    return this.identities.get(signature)!;
  }

  /** Its callees must have been added. One that `isUnique` is never merged with another. */
  add({ signature, body }: ShaderFunction, isUnique = false): Signature {
    const linked = {
      signature,
      body: rewrite(body, (call, rewriter) =>
        rewriter.keep(call.op === 'call' ? revise(call, { callee: this.resolve(call.callee) }) : call),
      ),
    };
    const identity = this.describe(linked);
    const kept = (isUnique ? undefined : this.byIdentity.get(identity)) ?? linked;
    if (!isUnique) this.byIdentity.set(identity, kept);
    this.identities.set(kept.signature, identity);
    this.functions.set(kept.signature, kept);
    this.twins.set(signature, kept.signature);
    return kept.signature;
  }

  /** The printed IR has only the names of callees and of structs, which need not be distinct. */
  private describe(root: ShaderFunction): string {
    const reached = new Set([root]);
    const calls: number[] = [];
    const types = new Set<unknown>();
    for (const { signature, body } of reached) {
      for (const { type } of signature.parameters) types.add(type);
      for (const instruction of instructionsOf(body)) {
        for (const { type } of [instruction, ...instruction.operands]) types.add(type);
        if (instruction.op === 'texture') types.add(`${instruction.texture.dimension} ${instruction.texture.scalar}`);
        if (instruction.op !== 'call') continue;
        const callee = this.functions.get(instruction.callee)!;
        calls.push([...reached.add(callee)].indexOf(callee));
      }
    }
    return printModule({ stage: 'fragment', functions: [...reached], body: [] }) + JSON.stringify([calls, ...types]);
  }
}
