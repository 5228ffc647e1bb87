import { memberNameOf, scalarOf, type Apply, type TextureMode, type Value } from '@mordant/ir';

/** Says what an unnamed value is, as far as its operation tells. */
const DESCRIPTIONS: Partial<Record<Apply['builtin'], string>> = {
  add: 'sum',
  sub: 'difference',
  mul: 'product',
  div: 'ratio',
  matrixMultiply: 'product',
  dot: 'dotProduct',
  mix: 'blend',
  normalize: 'direction',
  clamp: 'clamped',
  min: 'least',
  max: 'greatest',
  select: 'choice',
};

const TEXTURE_RESULTS: Partial<Record<TextureMode, string>> = {
  size: 'Size',
  levels: 'Levels',
  gather: 'Texels',
  gatherCompare: 'Tests',
};

export function nameFor(instruction: Value): string {
  if (instruction.op === 'constant') return 'value';
  if (instruction.name !== undefined) return instruction.name;
  switch (instruction.op) {
    case 'texture':
      return instruction.texture.name + (TEXTURE_RESULTS[instruction.mode] ?? 'Texel');
    case 'atomic':
      return `${instruction.memory.name}${instruction.operation === 'load' ? 'Value' : 'Before'}`;
    case 'read':
      return `${instruction.memory.name}Value`;
    case 'extent':
      return `${instruction.memory.name}Size`;
    case 'call':
      return `${instruction.callee.name}Result`;
    case 'load':
      return instruction.variable.space === 'local' ? `${instruction.variable.name}Value` : memberNameOf(instruction);
    case 'extract':
    case 'swizzle':
      return nameFor(instruction.operands[0]!);
    default:
      if (scalarOf(instruction.type) === 'bool') return 'test';
      return (instruction.op === 'apply' && DESCRIPTIONS[instruction.builtin]) || 'value';
  }
}
