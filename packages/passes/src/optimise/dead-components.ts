import {
  BUILTINS,
  componentCount,
  filled,
  indicesBelow,
  partType,
  rewrite,
  sameItems,
  scalarOf,
  vectorType,
  type Apply,
  type Block,
  type Builder,
  type Value,
} from '@mordant/ir';
import { Demand } from '../analyses/demand.js';

/** Dead component elimination: computes only the used components of a vector. The rest become zero, and fold away. */
export function removeDeadComponents(body: Block): Block {
  const demand = new Demand(body);
  return rewrite(body, (instruction, rewriter, original) => {
    if (
      instruction.op === 'store' &&
      instruction.operands.length > 1 &&
      demand.of(original.operands.at(-1)!) === 0 &&
      original.operands.at(-1)!.op !== 'constant'
    )
      return undefined;
    if ((instruction.op !== 'apply' && instruction.op !== 'construct') || !demand.isPartial(original))
      return rewriter.keep(instruction);
    const mask = demand.of(original);
    if (mask === 0) return filled(instruction.type, 0);
    if (instruction.op === 'apply')
      return BUILTINS[instruction.builtin].scalars ? narrowed(rewriter, instruction, mask) : rewriter.emit(instruction);

    let shift = 0;
    const parts = instruction.operands.map((part) => {
      const count = componentCount(part.type);
      const isUsed = ((mask >> shift) & ((1 << count) - 1)) !== 0;
      shift += count;
      return isUsed || part.op === 'constant' ? part : filled(part.type, 0);
    });
    return sameItems(parts, instruction.operands)
      ? rewriter.emit(instruction)
      : rewriter.construct(instruction.type, parts);
  });
}

function narrowed(builder: Builder, { builtin, operands, type, name }: Apply, mask: number): Value {
  const size = componentCount(type);
  const used = indicesBelow(size).filter((index) => (mask >> index) & 1);
  const narrow = builder.apply(builtin, ...operands.map((operand) => builder.swizzle(operand, used)));
  builder.name(narrow, name);
  if (used.at(-1) === used.length - 1)
    return builder.construct(type, [narrow, filled(vectorType(scalarOf(type), size - used.length), 0)]);
  const partAt = (index: number): Value => (used.length === 1 ? narrow : builder.extract(narrow, used.indexOf(index)));
  return builder.compose(type, (index) => (used.includes(index) ? partAt(index) : filled(partType(type, 0), 0)));
}
