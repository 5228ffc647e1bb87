import {
  componentCount,
  isScalar,
  isStructured,
  revise,
  rewrite,
  scalarOf,
  storedValue,
  times,
  vectorType,
  walk,
  type Block,
  type Builder,
  type Instruction,
  type LocalVariable,
  type Store,
  type Value,
  type Variable,
} from '@mordant/ir';
import { sourceOf } from '../optimise/composites.js';

/** A new local for the components of a vector that one statement changes, and the earlier values of the others. */
interface Narrowed {
  readonly part: LocalVariable;
  readonly changed: readonly number[];
  readonly before: Value;
}

/**
 * Scalar replacement, in part. Generated code keeps unrelated values in the components of one temporary. Where a branch
 * or loop changes only some, those get their own local and the rest become plain values. Run it before `forwardStores`.
 */
export function narrowLocals(body: Block): Block {
  return rewrite(body, (instruction, rewriter, original) => {
    if (!isStructured(instruction)) return rewriter.emit(instruction);
    const narrowed = new Map<Variable, Narrowed>();
    for (const [variable, components] of componentsChangedIn(original)) {
      if (components.size === 0 || components.size === componentCount(variable.type)) continue;
      const changed = [...components].toSorted((a, b) => a - b);
      const part: LocalVariable = {
        space: 'local',
        name: variable.name,
        type: vectorType(scalarOf(variable.type), changed.length),
      };
      const before = rewriter.load(variable);
      rewriter.store(part, rewriter.swizzle(before, changed));
      narrowed.set(variable, { part, changed, before });
    }
    const resolve = (value: Value): Value => rewriter.resolve(value);
    for (const statement of redirect(instruction, narrowed, resolve)) rewriter.emit(statement);
    for (const [variable, parts] of narrowed) rewriter.store(variable, joined(rewriter, parts));
    return undefined;
  });
}

function redirect(
  statement: Instruction,
  narrowed: ReadonlyMap<Variable, Narrowed>,
  resolve: (value: Value) => Value,
): Block {
  return rewrite([statement], (inner, rewriter) => {
    const instruction = revise(inner, { operands: inner.operands.map(resolve) });
    const parts =
      instruction.op === 'load' || instruction.op === 'store' ? narrowed.get(instruction.variable) : undefined;
    if (!parts) return rewriter.keep(instruction);
    if (instruction.op !== 'store') return joined(rewriter, parts);
    return rewriter.store(parts.part, rewriter.swizzle(storedValue(instruction), parts.changed));
  });
}

function joined(builder: Builder, { part, changed, before }: Narrowed): Value {
  const current = builder.load(part);
  const components = times(componentCount(before.type), (index) => {
    if (!changed.includes(index)) return builder.extract(before, index);
    return isScalar(part.type) ? current : builder.extract(current, changed.indexOf(index));
  });
  return builder.construct(before.type, components);
}

/** The changed components of each vector local. A store at a computed index counts as changing all of them. */
function componentsChangedIn(statement: Instruction): Map<Variable, Set<number>> {
  const changes = new Map<Variable, Set<number>>();
  const inside = new Set<Value>();
  walk([statement], (access) => {
    if (access.op !== 'load' && access.op !== 'store') return;
    const { variable, operands } = access;
    if (variable.space !== 'local' || variable.type.kind !== 'vector' || variable.type.size === 1) return;
    if (!changes.has(variable)) changes.set(variable, new Set());
    inside.add(access);
    const isIndexed = operands.length > Number(access.op === 'store');
    for (let index = 0; index < variable.type.size; index++)
      if (isIndexed || (access.op === 'store' && !keeps(access, index, inside))) changes.get(variable)!.add(index);
  });
  return changes;
}

function keeps(store: Store, component: number, inside: ReadonlySet<Value>): boolean {
  let source = { value: storedValue(store), index: component };
  for (
    let next = sourceOf(source.value, source.index);
    next.value !== source.value;
    next = sourceOf(next.value, next.index)
  )
    source = next;
  const { value, index } = source;
  return value.op === 'load' && value.variable === store.variable && index === component && inside.has(value);
}
