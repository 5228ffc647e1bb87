/** Splits a fragment stage into what runs once for a pixel, and what runs for each light. No sample is in both. */

import {
  componentCount,
  contains,
  endsInJump,
  initialiseLocals,
  instructionsOf,
  isInstruction,
  isJump,
  partType,
  partTypes,
  rewrite,
  Rewriter,
  scalarOf,
  vectorType,
  withDistinctNames,
  type Builder,
  type Instruction,
  type LocalVariable,
  type Module,
  type StageVariable,
  type Type,
  type Value,
} from '@mordant/ir';
import { removeDeadCode } from '../optimise/dead-code.js';
import { packVaryings } from '../optimise/pack-varyings.js';

export interface SplitStage {
  readonly surface: Module;
  /** Each of its inputs at a location is an output of `surface`. */
  readonly light: Module;
}

type Carriers = ReadonlyMap<Instruction, readonly StageVariable[]>;

/** `perLight` is what `perLightIn` finds. Its only output must be the response, and it must have no discard. */
export function splitLight(module: Module, perLight: ReadonlySet<Value>): SplitStage {
  const carriers = carriersOf(neededBy(module, perLight));
  const surface = removeDeadCode({ ...module, body: initialiseLocals(surfaceBody(module, perLight, carriers)) });
  const light = removeDeadCode({ ...module, body: initialiseLocals(lightBody(module, perLight, carriers)) });
  // A host may have only a few places for what is carried, as for varyings.
  const packed = packVaryings({ vertex: surface, fragment: light });
  return { surface: packed.vertex, light: packed.fragment };
}

/** A uniform, a part of one, or the test of a toggle costs less to read again than to carry. */
function isCheapToRepeat(value: Value): boolean {
  if (!isInstruction(value)) return true;
  const isCheap =
    value.op === 'load'
      ? value.variable.space === 'uniform'
      : value.op === 'apply'
        ? value.builtin === 'ne'
        : value.op === 'extract' || value.op === 'swizzle' || value.op === 'construct';
  return isCheap && value.operands.every(isCheapToRepeat);
}

function neededBy({ body }: Module, perLight: ReadonlySet<Value>): Instruction[] {
  const users = instructionsOf(body).filter((user) => contains([user], (inner) => perLight.has(inner)));
  const operands = new Set(users.flatMap((user) => user.operands));
  return instructionsOf(body).filter((value) => operands.has(value) && !perLight.has(value) && !isCheapToRepeat(value));
}

/** Hosts carry only scalars and vectors of numbers. */
function carriedTypesOf(type: Type): Type[] {
  if (type.kind !== 'vector') return partTypes(type).flatMap(carriedTypesOf);
  return [type.scalar === 'bool' ? vectorType('f32', componentCount(type)) : type];
}

function carriersOf(values: readonly Instruction[]): Carriers {
  const nameOf = (value: Instruction): string => value.name ?? (value.op === 'load' ? value.variable.name : 'value');
  const parts = values.flatMap((value) => carriedTypesOf(value.type).map((type) => ({ value, type })));
  const variables = withDistinctNames(parts.map(({ value, type }) => ({ name: nameOf(value), type }))).map(
    ({ name, type }, slot): StageVariable => ({ space: 'output', name, type, slot, flat: scalarOf(type) !== 'f32' }),
  );
  return new Map(values.map((value) => [value, variables.filter((_, slot) => parts[slot]!.value === value)]));
}

function takeApart(builder: Builder, value: Value): Value[] {
  if (value.type.kind !== 'vector') return builder.parts(value).flatMap((part) => takeApart(builder, part));
  return [value.type.scalar === 'bool' ? builder.convert(value, 'f32') : value];
}

/** It takes its parts off the front of `parts`. */
function putTogether(builder: Builder, type: Type, parts: Value[]): Value {
  if (type.kind === 'vector') return builder.convert(parts.shift()!, type.scalar);
  return builder.compose(type, (index) => putTogether(builder, partType(type, index), parts));
}

function surfaceBody({ body }: Module, perLight: ReadonlySet<Value>, carriers: Carriers): Module['body'] {
  // A value from inside a branch leaves it through a local. `light` reads it only in the same branch.
  const nested = [...carriers.keys()].filter((value) => !body.includes(value));
  const locals = new Map<Value, LocalVariable>(
    nested.map((value) => [value, { space: 'local', name: 'carried', type: value.type }]),
  );
  const rewriter: Rewriter = new Rewriter((instruction, _, original) => {
    if (perLight.has(original)) return undefined;
    const kept = rewriter.keep(instruction);
    if (locals.has(original)) rewriter.store(locals.get(original)!, kept);
    return kept;
  });
  rewriter.splice(body);
  for (const [value, variables] of endsInJump(rewriter.instructions) ? [] : carriers) {
    const whole = locals.has(value) ? rewriter.load(locals.get(value)!) : rewriter.resolve(value);
    takeApart(rewriter, whole).forEach((part, index) => rewriter.store(variables[index]!, part));
  }
  return rewriter.instructions;
}

/** It keeps the surface's own values too, but nothing uses them any more. */
function lightBody({ body }: Module, perLight: ReadonlySet<Value>, carriers: Carriers): Module['body'] {
  return rewrite(body, (instruction, rewriter, original) => {
    const parts = carriers.get(original)?.map((variable) => rewriter.load({ ...variable, space: 'input' }));
    if (parts) return putTogether(rewriter, original.type, parts);
    const isOfSurface = instruction.op === 'store' || instruction.op === 'loop' || isJump(instruction);
    return isOfSurface && !perLight.has(original) ? undefined : rewriter.keep(instruction);
  });
}
