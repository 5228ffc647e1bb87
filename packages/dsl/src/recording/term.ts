/** What a shader value stands for, and the checks that are made each time one is used. */

import {
  indexConstant,
  isReadOnly,
  partCount,
  partType,
  ShaderError,
  times,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { fail } from '../errors.js';
import { captureSite } from '../site.js';
import { activeRecorder, builder, requireRecorder, rootOf, type Scope } from './recorder.js';

export const TERM: unique symbol = Symbol('term');

interface Computed {
  readonly type: Type;
  readonly value: Value;
  /** Absent for constants, which are valid everywhere. */
  readonly scope: Scope | undefined;
}

/**
 * Part of a variable that does not change. It is loaded where it is used, not where it is named, so an input that
 * is first touched inside a branch is still there after it, and one member of a uniform array costs one load.
 */
export interface Place {
  readonly type: Type;
  readonly variable: Variable;
  readonly path: readonly Term[];
  readonly scope: Scope | undefined;
}

export type Term = Computed | Place;

export const isPlace = (term: Term): term is Place => 'variable' in term;

export function termOf(value: unknown): Term | undefined {
  return typeof value === 'object' && value !== null ? (value as { [TERM]?: Term })[TERM] : undefined;
}

export const computed = (value: Value): Term => ({
  type: value.type,
  value,
  scope: value.op === 'constant' ? undefined : activeRecorder()?.scope,
});

export const place = (variable: Variable, scope: Scope | undefined): Place => ({
  type: variable.type,
  variable,
  path: [],
  scope,
});

export function placeOfPart(whole: Place, index: Term): Place {
  const position = !isPlace(index) && index.value.op === 'constant' ? index.value.components[0]! : 0;
  return {
    type: partType(whole.type, position),
    variable: whole.variable,
    path: [...whole.path, index],
    scope: whole.scope,
  };
}

/** The IR value of a term, for an instruction that is about to be emitted. */
export function use(term: Term): Value {
  if (!isPlace(term)) {
    checkScope(term.scope, term);
    return term.value;
  }
  requireRecorder('Reading an input or a uniform');
  checkScope(term.scope, term, { crossesFunctions: isReadOnly(term.variable) });
  if (term.variable.space === 'uniform' && (term.type.kind === 'struct' || term.type.kind === 'array')) {
    const parts = times(partCount(term.type), (index) => use(placeOfPart(term, computed(indexConstant(index)))));
    return builder().construct(term.type, parts);
  }
  return builder().load(term.variable, term.path.map(use));
}

/** It keeps the value, or a variable's name, so that a bake can say which one it may not read. */
export class ForeignValue extends ShaderError {
  constructor(readonly subject: Term | string) {
    super({
      code: 'foreign-value',
      message: 'This value belongs to another shader, stage or variant.',
      fix: 'Compute it in this callback. Callbacks run many times, so keep no shader value in an outer JavaScript variable; pass values between stages as varyings.',
      notes: [],
      position: captureSite().position(),
    });
  }
}

export function checkScope(scope: Scope | undefined, subject: Term | string, { crossesFunctions = false } = {}): void {
  if (!scope) return;
  const recorder = activeRecorder();
  if (scope.recorder !== recorder) throw new ForeignValue(subject);
  if (!scope.open) {
    const notes = [{ message: `It was computed inside this \`${scope.opener}\`.`, position: scope.site?.position() }];
    const fix = scope.root
      ? `Declare a \`variable\` before the \`${scope.opener}\`, assign to its \`value\` inside, and read that here.`
      : 'Return it from the function.';
    fail('escaped-value', `This value is used outside the \`${scope.opener}\` that computed it.`, fix, { notes });
  }
  if (!crossesFunctions && rootOf(scope) !== rootOf(recorder.scope)) {
    fail(
      'captured-value',
      'A `fn` cannot use a value or variable from the code around it.',
      'Pass it as an argument, or use a plain JavaScript function, which inlines.',
    );
  }
}
