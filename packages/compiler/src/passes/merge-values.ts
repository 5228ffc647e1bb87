import { isStructured, revise, rewrite, VOID, type Block, type Instruction, type Origin } from '@mordant/ir';
import { numberValues } from '../analyses/value-numbers.js';

/** What a value inherits from those that merge into it. */
interface Legacy {
  readonly origins: Set<Origin>;
  name: string | undefined;
}

/** Replaces each value, samples included, with an equal one that has already been computed on every path to it. */
export function mergeValues(body: Block): Block {
  const leaders = findLeaders(body);
  if (leaders.size === 0) return body;
  const legacies = new Map<Instruction, Legacy>();
  for (const [repeat, leader] of leaders) {
    const legacy = legacies.get(leader) ?? { origins: new Set(leader.origins), name: leader.name };
    for (const origin of repeat.origins) legacy.origins.add(origin);
    legacy.name ??= repeat.name;
    legacies.set(leader, legacy);
  }
  const merged = new Map<Instruction, Instruction>();
  return rewrite(body, (instruction, rewriter, original) => {
    const leader = leaders.get(original);
    if (leader) return merged.get(leader);
    const legacy = legacies.get(original);
    if (!legacy) return rewriter.keep(instruction);
    merged.set(original, rewriter.emit(revise(instruction, { origins: [...legacy.origins], name: legacy.name })));
    return merged.get(original);
  });
}

/** For each repeated value, the first that equals it and is visible from it. */
function findLeaders(body: Block): Map<Instruction, Instruction> {
  const numbers = numberValues(body);
  const leaders = new Map<Instruction, Instruction>();
  const visible = new Map<number, Instruction>();
  const visit = (block: Block): void => {
    const added: number[] = [];
    for (const instruction of block) {
      if (isStructured(instruction)) instruction.blocks.forEach(visit);
      if (instruction.type === VOID) continue;
      const number = numbers.of(instruction);
      const leader = visible.get(number);
      if (leader) leaders.set(instruction, leader);
      else added.push(number);
      visible.set(number, leader ?? instruction);
    }
    for (const number of added) visible.delete(number);
  };
  if (numbers.hasRepeats) visit(body);
  return leaders;
}
