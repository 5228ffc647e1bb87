import type { ScalarOperationName } from '@mordant/format';
import {
  componentsOfPart,
  concatMap,
  expandBuiltin,
  findOverload,
  indexConstant,
  InstructionMap,
  isInstruction,
  NUMBER_MATH,
  partCount,
  times,
  typeAtPath,
  withOperands,
  type Formula,
  type Instruction,
  type Load,
  type ParameterBlock,
  type ScalarMath,
  type Value,
} from '@mordant/ir';
import { slotsReadBy } from '../analyses/parameter-reads.js';

const constantFormula = (value: number): Formula => ({ op: 'constant', value: value + 0 });

function gpuOnly(): never {
  throw new Error('The packing program has no half floats.');
}

const FORMULA_MATH: ScalarMath<Formula> = {
  constant: (_, value) => constantFormula(value),
  apply(name, scalar, ...operands) {
    const folded = operands.every((operand) => operand.op === 'constant')
      ? NUMBER_MATH.apply(name, scalar, ...operands.map(({ value }) => value))
      : NaN;
    return Number.isFinite(folded) ? constantFormula(folded) : { op: name as ScalarOperationName, scalar, operands };
  },
  toHalfBits: gpuOnly,
  fromHalfBits: gpuOnly,
};

/** Converts values that depend only on parameters to formulas, one for each component, for one loop iteration. */
export class Formulas {
  private readonly known = new InstructionMap<readonly Formula[]>();

  /** `iteration` is the value of the loop's index. */
  constructor(
    private readonly block: ParameterBlock,
    private readonly iteration = 0,
  ) {}

  /** Operands are converted first, with an explicit stack, since a chain can be too long for recursion. */
  of(root: Instruction): readonly Formula[] {
    const isUnknown = (value: Value): value is Instruction => isInstruction(value) && !this.known.has(value);
    const pending = [root];
    for (let value = pending.at(-1); value; value = pending.at(-1)) {
      const unknown = value.operands.find(isUnknown);
      if (unknown) pending.push(unknown);
      else if (isUnknown(pending.pop()!)) this.known.set(value, this.compute(value));
    }
    return this.known.get(root)!;
  }

  private ofOperand(value: Value): readonly Formula[] {
    if (isInstruction(value)) return this.known.get(value)!;
    return value.op === 'constant' ? value.components.map(constantFormula) : [constantFormula(this.iteration)];
  }

  private compute(value: Instruction): readonly Formula[] {
    if (value.op === 'load') return this.load(value, []);
    const operands = value.operands.map((operand) => this.ofOperand(operand));
    const whole = operands[0]!;
    switch (value.op) {
      case 'apply':
        return expandBuiltin(FORMULA_MATH, value.builtin, findOverload(value.builtin, value.operands)!, operands);
      case 'extract':
        return componentsOfPart(value.operands[0]!.type, value.index, whole);
      case 'swizzle':
        return value.components.map((index) => whole[index]!);
      case 'pick':
        return [choose(operands[1]![0]!, whole)];
      default:
        return concatMap(operands, (operand) => operand);
    }
  }

  /** An index that is not constant within the iteration becomes a choice among all the elements. */
  private load(load: Load, chosen: readonly Value[]): readonly Formula[] {
    if (chosen.length === load.operands.length)
      return slotsReadBy(withOperands(load, chosen), this.block).map(({ formula }) => formula);
    const index = load.operands[chosen.length]!;
    const at = (choice: number): readonly Formula[] => this.load(load, [...chosen, indexConstant(choice)]);
    const count = partCount(typeAtPath(load.variable.type, load.operands.slice(0, chosen.length)));
    const position = this.ofOperand(index)[0]!;
    if (position.op === 'constant') return at(Math.min(Math.max(position.value, 0), count - 1));
    const elements = times(count, at);
    return elements[0]!.map((_, component) =>
      choose(
        position,
        elements.map((element) => element[component]!),
      ),
    );
  }
}

/** The index is known to be in range, so its type does not matter. */
function choose(index: Formula, choices: readonly Formula[]): Formula {
  if (index.op === 'constant') return choices[Math.min(Math.max(index.value, 0), choices.length - 1)]!;
  return choices.reduceRight((later, choice, position) =>
    FORMULA_MATH.apply(
      'select',
      'f32',
      FORMULA_MATH.apply('le', 'i32', index, constantFormula(position)),
      choice,
      later,
    ),
  );
}
