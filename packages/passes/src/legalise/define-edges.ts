import {
  filled,
  indexedBy,
  isMemoryAccess,
  isWithin,
  partCount,
  Ranges,
  revise,
  rewrite,
  sameItems,
  typeAtPath,
  type Block,
  type Instruction,
  type Range,
  type RangeOfLoad,
  type Type,
  type Value,
} from '@mordant/ir';
import { defineOperation } from './definitions.js';
import { accessWithin } from './memory-edges.js';
import { fetchWithin, sizeWithin } from './texel-edges.js';

/**
 * Defines the edge cases on which targets disagree. An index, texel, layer or level that is out of range is clamped, a write
 * outside a kernel's memory is dropped, and built-ins follow `DEFINITIONS`. Nothing is added where range analysis shows
 * that the case cannot happen.
 */
export function defineEdges(body: Block, rangeOfLoad: RangeOfLoad): Block {
  let ranges: Ranges | undefined;
  const rangeOf = (value: Value): Range => (ranges ??= new Ranges(body, rangeOfLoad)).of(value);
  return rewrite(body, (instruction, rewriter, original) => {
    const rangeAt = (position: number): Range => rangeOf(original.operands[position]!);
    const { operands } = instruction;
    const withOperands = (changed: Value[]): Instruction =>
      rewriter.emit(sameItems(changed, operands) ? instruction : revise(instruction, { operands: changed }));
    const clamped = (position: number, indexed: Type): Value => {
      const index = operands[position]!;
      const last = partCount(indexed) - 1;
      if (index.op === 'constant' || last < 0 || isWithin(rangeAt(position), [0, last])) return index;
      return rewriter.apply('clamp', index, filled(index.type, 0), filled(index.type, last));
    };

    if (instruction.op === 'pick') return withOperands([operands[0]!, clamped(1, operands[0]!.type)]);
    const checked = isMemoryAccess(instruction) && accessWithin(rewriter, instruction, rangeAt);
    if (checked) return checked;
    const root = operands.length > 0 ? indexedBy(instruction) : undefined;
    if (root) {
      const { type, path } = root;
      const indices = path.map((_, depth) => clamped(depth, typeAtPath(type, path.slice(0, depth))));
      return withOperands([...indices, ...operands.slice(path.length)]);
    }
    if (instruction.op === 'texture' && instruction.texture.subpass) return rewriter.keep(instruction);
    if (instruction.op === 'texture' && instruction.mode === 'fetch') return fetchWithin(rewriter, instruction);
    if (instruction.op === 'texture' && instruction.mode === 'size') return sizeWithin(rewriter, instruction);
    const defined = instruction.op === 'apply' && defineOperation(rewriter, instruction, original.operands, rangeOf);
    return defined || rewriter.keep(instruction);
  });
}
