/** Splits a fragment stage into what runs once for a pixel, and what runs for each light. No sample is in both. */

import {
  componentCount,
  contains,
  endsInJump,
  initialiseLocals,
  instructionsOf,
  interfaceOf,
  isInstruction,
  isJump,
  partType,
  partTypes,
  rewrite,
  Rewriter,
  scalarOf,
  vectorType,
  withDistinctNames,
  type Block,
  type Builder,
  type Instruction,
  type LocalVariable,
  type Module,
  type StageVariable,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { perLightIn } from '../analyses/per-light.js';
import { removeDeadCode, removeDeadInstructions } from '../optimise/dead-code.js';
import { linkVaryings } from '../optimise/link-varyings.js';
import { packVaryings } from '../optimise/pack-varyings.js';
import { takeSnapshots, type Snapshots } from './snapshots.js';

export interface SplitStage {
  readonly surface: Module;
  /** Each of its inputs at a location is an output of `surface`. */
  readonly light: Module;
}

type Carriers = ReadonlyMap<Instruction, readonly StageVariable[]>;

/** What `perLightIn` finds must have no discard, and no output but the response. */
export function splitLight(module: Module): SplitStage {
  const whole = withInputsFirst(module);
  const perLight = perLightIn(whole);
  const snapshots = takeSnapshots(whole, perLight);
  const carriers = carriersOf(neededBy(snapshots, perLight));
  const finish = (body: Block): Module => removeDeadCode({ ...module, body: initialiseLocals(body) });
  const surface = finish(surfaceBody(snapshots.body, perLight, carriers));
  const light = finish(lightBody(snapshots, perLight, carriers));
  // A host may have only a few places for what is carried, as for varyings.
  const linked = linkVaryings({ vertex: surface, fragment: light });
  const packed = packVaryings({ ...linked, vertex: removeDeadCode(linked.vertex) });
  return { surface: packed.vertex, light: packed.fragment };
}

/** Only the surface has the pixel's inputs, so none may be loaded inside a branch or loop of the light's. */
function withInputsFirst(module: Module): Block {
  const loaded = new Map<Variable, Value>();
  const rewriter: Rewriter = new Rewriter((instruction) =>
    instruction.op === 'load' && loaded.has(instruction.variable)
      ? instruction.operands.reduce((vector, index) => rewriter.pick(vector, index), loaded.get(instruction.variable)!)
      : rewriter.keep(instruction),
  );
  for (const input of interfaceOf(module).inputs) loaded.set(input, rewriter.load(input));
  rewriter.splice(module.body);
  return removeDeadInstructions(rewriter.instructions);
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

/** A vector of one number travels as that number. */
const unsplat = (value: Value): Value =>
  value.op === 'construct' && value.operands.every((operand) => operand === value.operands[0])
    ? value.operands[0]!
    : value;

function neededBy({ body, loads }: Snapshots, perLight: ReadonlySet<Value>): Instruction[] {
  const users = instructionsOf(body).filter((user) => contains([user], (inner) => perLight.has(inner)));
  const needed = new Set([...loads, ...users.flatMap((user) => user.operands.map(unsplat))]);
  return instructionsOf(body).filter((value) => needed.has(value) && !perLight.has(value) && !isCheapToRepeat(value));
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

function surfaceBody(body: Block, perLight: ReadonlySet<Value>, carriers: Carriers): Block {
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
function lightBody({ body, loads, tables }: Snapshots, perLight: ReadonlySet<Value>, carriers: Carriers): Block {
  return rewrite(body, (instruction, rewriter, original) => {
    const parts = carriers.get(original)?.map((variable) => rewriter.load({ ...variable, space: 'input' }));
    const carried = parts && putTogether(rewriter, original.type, parts);
    if (carried && original.op === 'load' && loads.has(original)) rewriter.store(original.variable, carried);
    if (carried) return carried;
    const isOfSurface =
      instruction.op === 'store' ? !tables.has(instruction.variable) : instruction.op === 'loop' || isJump(instruction);
    return isOfSurface && !perLight.has(original) ? undefined : rewriter.keep(instruction);
  });
}
