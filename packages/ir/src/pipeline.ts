/** A pipeline is a flat list of passes. The compiler's and each target's are run in the same way. */

import type { Block, Module } from './instructions.js';
import { mapBodies } from './rewrite.js';

/** A pass takes valid IR to valid IR, and returns its input when it changes nothing. */
export interface IrPass<Context = unknown> {
  readonly name: string;
  run(module: Module, context: Context): Module;
}

/** Sees the IR after each pass that changed it. */
export type Trace = (pass: string, module: Module) => void;

export interface Traced {
  readonly trace?: Trace | undefined;
}

export const modulePass = <Context>(name: string, run: IrPass<Context>['run']): IrPass<Context> => ({ name, run });

/** A pass that runs on the entry point's body, and on each function's. */
export const bodyPass = (name: string, run: (body: Block) => Block): IrPass =>
  modulePass(name, (module) => mapBodies(module, run));

/** A pass that changes nothing, and throws a `ShaderError` if it finds an error. */
export const checkPass = (name: string, check: (module: Module) => void): IrPass =>
  modulePass(name, (module) => {
    check(module);
    return module;
  });

export function runPasses<Context extends Traced>(
  passes: readonly IrPass<Context>[],
  original: Module,
  context: Context,
): Module {
  let module = original;
  for (const pass of passes) {
    const result = pass.run(module, context);
    if (result !== module) context.trace?.(pass.name, result);
    module = result;
  }
  return module;
}
