/** Validates and shows the IR as it goes through the pipelines. */

import {
  printModule,
  validate,
  type DeclaredShader,
  type Module,
  type Pass,
  type Trace,
  type Variant,
} from '@mordant/ir';
import type { Target } from '@mordant/targets';

/** Receives a title, such as `dress.high.main.fragment, after fold`, and the printed IR. */
export type Dump = (title: string, text: string) => void;

export interface Observation {
  /** Receives the IR of each stage as it is recorded, after each pass that changes it, and as it ships. */
  readonly dump?: Dump | undefined;
  /** Validates the IR after each pass, so that a bug in one is reported with its name. `dump` does so too. */
  readonly verify?: boolean | undefined;
}

/** `moment` is a phrase such as `as recorded` or `after fold`. */
export type Observer = (pass: Pass, moment: string, module: Module) => void;

export function observerOf(
  shader: DeclaredShader,
  variant: Variant,
  { dump, verify }: Observation,
): Observer | undefined {
  if (!dump && !verify) return undefined;
  return (pass, moment, module) => {
    const title = `${shader.name}.${variant.name}.${pass.name}.${module.stage}, ${moment}`;
    dump?.(title, printModule(module));
    try {
      validate(module);
    } catch (cause) {
      throw new Error(`${title}: ${(cause as Error).message}`, { cause });
    }
  };
}

export const traceOf = (observe: Observer | undefined, pass: Pass, target?: Target): Trace | undefined =>
  observe && ((name, module) => observe(pass, `after ${name}${target ? ` for ${target}` : ''}`, module));
