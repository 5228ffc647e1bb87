import {
  indexedBy,
  isConstant,
  partCount,
  positionOf,
  printFloat,
  scalarOf,
  typeAtPath,
  type Apply,
  type Diagnostic,
  type Instruction,
  type Module,
  type Type,
  type Value,
} from '@mordant/ir';
import { checkEach } from './findings.js';

type Fault = Omit<Diagnostic, 'position'>;

/** Refuses live operations that their constant operands make undefined. WGSL would not load with any of them. */
export function checkConstants(module: Module): void {
  checkEach(module, (instruction) => {
    const fault = findFault(instruction);
    return fault && { ...fault, position: positionOf(instruction) };
  });
}

function findFault(instruction: Instruction): Fault | undefined {
  if (!instruction.operands.some(isConstant)) return undefined;
  // Other languages allow these, and their shaders use them to make an infinity.
  if (instruction.op === 'apply')
    return instruction.origins[0]?.owner.kind === 'foreign' ? undefined : outsideDomain(instruction);
  if (instruction.op === 'pick') return outsideRange(instruction.operands[0]!.type, instruction.operands[1]!);
  const root = indexedBy(instruction);
  if (!root) return undefined;
  let { type } = root;
  for (const index of root.path) {
    const fault = outsideRange(type, index);
    if (fault) return fault;
    type = typeAtPath(type, [index]);
  }
  return undefined;
}

function outsideRange(type: Type, index: Value): Fault | undefined {
  const position = index.op === 'constant' ? index.components[0]! : 0;
  if (position >= 0 && position < (partCount(type) || Infinity)) return undefined;
  return {
    code: 'index-out-of-range',
    message: `This index is always ${position}, which is outside ${type.name}.`,
    fix: `Use an index from 0 to ${partCount(type) - 1}.`,
  };
}

export function outsideDomain({ builtin, operands, type }: Apply): Fault | undefined {
  const code = 'undefined-constant';
  const [a, b, c] = operands.map((operand) => (operand.op === 'constant' ? operand.components : undefined));
  if (operands.every(isConstant)) {
    const shown = operands.map(({ components }) =>
      components.length > 1 ? `[${components.map(printFloat).join(', ')}]` : printFloat(components[0]!),
    );
    return {
      code,
      message: `\`${builtin}\` has no finite value at (${shown.join(', ')}).`,
      fix: 'Keep its operands within its domain.',
    };
  }
  if ((builtin === 'div' || builtin === 'rem' || builtin === 'mod') && scalarOf(type) !== 'f32' && b?.includes(0)) {
    return { code, message: 'This integer is always divided by zero.', fix: 'Use another divisor.' };
  }
  if (builtin === 'clamp' && c && b?.some((low, index) => low > c[index]!)) {
    return {
      code,
      message: 'The lower bound of this `clamp` is above its upper bound.',
      fix: 'Write `clamp(x, low, high)`.',
    };
  }
  if (builtin === 'smoothstep' && b && a?.some((low, index) => low === b[index])) {
    return { code, message: 'The two edges of this `smoothstep` are equal.', fix: 'Move them apart, or use `step`.' };
  }
  return undefined;
}
