/**
 * Makes precision explicit. Afterwards `relaxed` marks every value and local that is a half, and a `construct` of one
 * operand converts between the two precisions.
 */

import {
  contains,
  draft,
  fitsHalf,
  isHalf,
  isInstruction,
  mapBodies,
  revise,
  rewrite,
  roundToHalf,
  scalarOf,
  storedValue,
  walk,
  type Block,
  type Instruction,
  type Module,
  type Rewriter,
  type Value,
  type Variable,
} from '@mordant/ir';
import { isSplat } from '../text/plan.js';
import { nameFor } from '../text/value-names.js';

/**
 * MSL converts by casts, and never mixes the two. GLSL has no cast: an operation runs at the highest precision among
 * its operands, so a value is converted by declaring a copy of it.
 */
export type Conversions = 'casts' | 'declarations';

const isFloat = ({ type }: { readonly type: Value['type'] }): boolean =>
  type.kind === 'vector' && scalarOf(type) === 'f32';

/** Outside `half`, a constant must keep all its digits. */
const isExactHalf = (value: Value): boolean =>
  value.op === 'constant' && fitsHalf(value) && value.components.every((number) => roundToHalf(number) === number);

export function spellOutPrecision(module: Module, conversions: Conversions): Module {
  return mapBodies(module, (body) =>
    contains(body, ({ relaxed }) => relaxed === true) ? spellOutBody(body, conversions) : body,
  );
}

function spellOutBody(body: Block, conversions: Conversions): Block {
  const halves = findHalves(body);
  const locals = new Map<Variable, Variable>();
  const converter = new Converter(conversions);
  return rewrite(body, (instruction, rewriter, original) => {
    const holdsHalves = (original.op === 'load' || original.op === 'store') && halves.has(original.variable);
    const relaxed = halves.has(original);
    const operands = converter.operandsOf(instruction, relaxed || holdsHalves, rewriter);
    if (!holdsHalves || (instruction.op !== 'load' && instruction.op !== 'store'))
      return rewriter.keep(revise<Instruction>(instruction, { operands, relaxed }));
    if (!locals.has(instruction.variable))
      locals.set(instruction.variable, { ...instruction.variable, relaxed: true } as Variable);
    return rewriter.emit(revise(instruction, { operands, relaxed, variable: locals.get(instruction.variable)! }));
  });
}

/** Parts of halves are halves. So is a local that only ever holds halves, which loses no precision. */
function findHalves(body: Block): Set<Value | Variable> {
  const wide = new Set<Variable>();
  for (;;) {
    const halves = new Set<Value | Variable>();
    const isNarrow = (value: Value): boolean => halves.has(value) || isExactHalf(value);
    const [loaded, before] = [new Set<Variable>(), wide.size];
    walk(body, (instruction) => {
      const { op, operands } = instruction;
      if (op === 'store') {
        const value = storedValue(instruction);
        if (!isNarrow(value) || !isFloat(instruction.variable) || instruction.variable.space !== 'local')
          wide.add(instruction.variable);
        else if (halves.has(value) && !wide.has(instruction.variable)) halves.add(instruction.variable);
      }
      if (op === 'load' && instruction.variable.space === 'local') loaded.add(instruction.variable);
      const inherits =
        op === 'load'
          ? instruction.variable.space === 'local' && !wide.has(instruction.variable)
          : op === 'construct'
            ? operands.every(isNarrow)
            : (op === 'extract' || op === 'swizzle' || op === 'pick') && halves.has(operands[0]!);
      if (isHalf(instruction) || (inherits && isFloat(instruction))) halves.add(instruction);
    });
    // A local that only holds constants has no reason to be a half.
    for (const variable of loaded) if (!halves.has(variable)) wide.add(variable);
    if (wide.size === before) return halves;
  }
}

class Converter {
  private readonly converted = new Map<Value, { readonly block: readonly Instruction[]; readonly value: Value }>();

  constructor(private readonly conversions: Conversions) {}

  operandsOf({ op, type, operands }: Instruction, wantsHalves: boolean, rewriter: Rewriter): readonly Value[] {
    if (op === 'extract' || op === 'swizzle' || op === 'pick') return operands;
    const hasPrecision = (operand: Value): boolean => operand.op !== 'constant' && isFloat(operand);
    // A constructor is an operation too, but a struct's members have precisions of their own.
    const followsOperands = op === 'apply' || (op === 'construct' && type.kind !== 'struct');
    const widensByItself = !followsOperands || operands.some((operand) => hasPrecision(operand) && !isMarked(operand));
    if (this.conversions === 'declarations' && !wantsHalves && widensByItself) return operands;
    return operands.map((operand) => (hasPrecision(operand) ? this.convert(operand, wantsHalves, rewriter) : operand));
  }

  private convert(value: Value, relaxed: boolean, rewriter: Rewriter): Value {
    if (isMarked(value) === relaxed) return value;
    const known = this.converted.get(value);
    if (known?.block === rewriter.instructions) return known.value;
    const repeats = isInstruction(value) && isSplat(value);
    const operands = repeats ? value.operands.map((scalar) => this.convert(scalar, relaxed, rewriter)) : [value];
    const name =
      this.conversions === 'declarations' && !repeats ? `${nameFor(value)}${relaxed ? 'Half' : 'Full'}` : undefined;
    const result = rewriter.emit(
      revise<Instruction>(draft('construct', value.type, operands, rewriter.origins), { relaxed, name }),
    );
    this.converted.set(value, { block: rewriter.instructions, value: result });
    return result;
  }
}

const isMarked = (value: Value): boolean => isInstruction(value) && value.relaxed === true;
