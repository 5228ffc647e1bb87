/** The objects behind the types in `types.ts`. Each method records its instruction at once. */

import {
  F32,
  indexConstant,
  isInstruction,
  isScalar,
  partCount,
  times,
  type BuiltinName,
  type LocalVariable,
  type StructType,
  type Value,
} from '@mordant/ir';
import { fail, failType, HOOKS_GLOBAL } from '../errors.js';
import { failOperands, operate, toIndex, toType, toValue } from '../recording/operands.js';
import { builder, requireRecorder, rootOf } from '../recording/recorder.js';
import { computed, isPlace, place, placeOfPart, TERM, termOf, use, type Place, type Term } from '../recording/term.js';
import { failLength, failWrite, NO_INDICES, readOnly } from './read-only.js';

/** Makes the object for a term. The caller knows its static type, which cannot be derived from an IR type. */
export function expose<T>(term: Term): T {
  const { type } = term;
  if (type.kind === 'struct') return new StructObject(term, type) as T;
  if (type.kind === 'array') return new IndexableObject(term) as T;
  return (type.kind === 'matrix' ? new MatrixObject(term) : new VectorObject(term)) as T;
}

export const wrap = <T>(value: Value): T => expose<T>(computed(value));

/** The name is only a hint to printers, and the instruction is still the recorder's own. */
export function nameValue(value: unknown, name: string): void {
  const term = termOf(value);
  if (term && !isPlace(term) && isInstruction(term.value)) (term.value as { name?: string }).name ??= String(name);
}

const NUMBER_FIX =
  'Use the functions of `mordant` in place of `Math`, and `array([…]).at(index)` in place of `[index]`. An installed package has operators only if it depends on `mordant`.';
const LOADER_FIX =
  "Operators need Mordant's loader: in vitest, add the plugin `mordant/vite` to the config. Without it, use methods such as `.mul()`. In place of `Math`, use the functions of `mordant`.";

export class ShaderObject {
  readonly [TERM]: Term;

  constructor(term: Term) {
    this[TERM] = term;
  }

  /** Messages about plain data, such as a parameter's default, show it as JSON. */
  toJSON(): string {
    return 'a shader value';
  }

  [Symbol.toPrimitive](): never {
    const { name } = this[TERM].type;
    return fail(
      'javascript-operator',
      `JavaScript cannot compute with a shader value (${name}), which has no number until the GPU runs.`,
      HOOKS_GLOBAL in globalThis ? NUMBER_FIX : LOADER_FIX,
    );
  }
}

class IndexableObject extends ShaderObject {
  named(name: string): this {
    nameValue(this, name);
    return this;
  }

  at(position: unknown): unknown {
    return expose(partOf(this[TERM], toIndex(position, this[TERM].type)));
  }

  get length(): number {
    const { type } = this[TERM];
    return type.kind === 'array' ? type.length : failLength(type.name);
  }

  set(): never {
    return failWrite('This value');
  }
}

Object.defineProperties(IndexableObject.prototype, NO_INDICES);

function partOf(whole: Term, index: Value): Term {
  const isVector = whole.type.kind === 'vector';
  if (isPlace(whole) && !isVector) return placeOfPart(whole, computed(index));
  if (index.op === 'constant') return computed(builder().extract(use(whole), index.components[0]!));
  return isVector ? computed(builder().pick(use(whole), index)) : placeOfPart(spill(whole), computed(index));
}

/** A computed index needs a variable. It is filled where the value was made, not in each iteration of a later loop. */
function spill(term: Term): Place {
  const recorder = requireRecorder('A computed index');
  const value = use(term);
  const scope = term.scope ?? rootOf(recorder.scope);
  let spilled = recorder.spills.get(value);
  if (spilled?.scope !== scope) {
    const variable: LocalVariable = {
      space: 'local',
      name: (isInstruction(value) && value.name) || 'table',
      type: value.type,
    };
    recorder.within(scope, () => recorder.store(variable, value));
    recorder.spills.set(value, (spilled = { variable, scope }));
  }
  return place(spilled.variable, scope);
}

class StructObject extends ShaderObject {
  constructor(term: Term, { members }: StructType) {
    super(term);
    members.forEach(({ name }, index) =>
      Object.defineProperty(
        this,
        name,
        readOnly(name, () => expose(partOf(term, indexConstant(index)))),
      ),
    );
  }
}

/** Applies a component-wise built-in to a matrix and a matrix of the same type or a scalar, column by column. */
export function byColumns(
  name: BuiltinName,
  matrix: unknown,
  others: readonly unknown[],
  spelling: string = name,
): Value {
  const build = builder();
  const left = toValue(matrix);
  const { type } = left;
  const rights = others.map((other) => toValue(other));
  if (type.kind !== 'matrix' || rights.some((right) => right.type !== type && right.type !== F32)) {
    return failOperands(spelling, [matrix, ...others]);
  }
  const columnOf = (value: Value, index: number): Value =>
    isScalar(value.type) ? build.splat(value, type.rows) : build.extract(value, index);
  const columns = times(type.columns, (index) =>
    build.apply(name, ...[left, ...rights].map((value) => columnOf(value, index))),
  );
  return build.construct(type, columns);
}

class MatrixObject extends IndexableObject {
  add(other: unknown): unknown {
    return wrap(byColumns('add', this, [other]));
  }

  sub(other: unknown): unknown {
    return wrap(byColumns('sub', this, [other]));
  }

  mul(other: unknown): unknown {
    const scales = isScalar(termOf(other)?.type ?? F32);
    return wrap(scales ? byColumns('mul', this, [other]) : operate('matrixMultiply', [this, other], 'mul'));
  }

  div(divisor: unknown): unknown {
    return wrap(byColumns('div', this, [wrap(toType(divisor, F32, "A matrix's divisor"))]));
  }

  neg(): unknown {
    return wrap(byColumns('neg', this, []));
  }
}

class VectorObject extends IndexableObject {
  mul(...others: unknown[]): unknown {
    const byMatrix = termOf(others[0])?.type.kind === 'matrix';
    return wrap(operate(byMatrix ? 'matrixMultiply' : 'mul', [this, ...others], 'mul'));
  }

  oneMinus(): unknown {
    return wrap(operate('sub', [1, this], 'oneMinus'));
  }
}

// prettier-ignore
const METHODS: readonly BuiltinName[] = [
  'add', 'sub', 'div', 'mod', 'rem', 'neg', 'lt', 'le', 'gt', 'ge', 'eq', 'ne', 'and', 'or', 'not',
  'bitAnd', 'bitOr', 'bitXor', 'bitNot', 'shiftLeft', 'shiftRight',
];

for (const name of METHODS) {
  Object.defineProperty(VectorObject.prototype, name, {
    value(this: VectorObject, ...others: unknown[]): unknown {
      return wrap(operate(name, [this, ...others]));
    },
  });
}

/** An object with no prototype starts as a hash table, which takes the 680 getters ten times as fast as a class does. */
const swizzles = Object.create(null) as VectorObject;

function defineSwizzles(letters: string, components: readonly number[]): void {
  const name = components.map((index) => letters[index]).join('');
  const highest = Math.max(...components);
  if (components.length > 0) {
    const property = readOnly(name, function (this: VectorObject) {
      const term = this[TERM];
      if (highest < partCount(term.type)) return wrap(builder().swizzle(use(term), components));
      return failType(
        'bad-swizzle',
        `${term.type.name} has no \`.${name}\`.`,
        'Use components that it has, or widen it with `vec2`, `vec3` or `vec4`.',
      );
    });
    Object.defineProperty(swizzles, name, property);
  }
  if (components.length < 4) for (const next of [0, 1, 2, 3]) defineSwizzles(letters, [...components, next]);
}

defineSwizzles('xyzw', []);
defineSwizzles('rgba', []);
Object.setPrototypeOf(VectorObject.prototype, Object.setPrototypeOf(swizzles, IndexableObject.prototype));
