/** A baked texel depends on nothing but its place and the bake's inputs. These checks name whatever else it reads. */

import {
  isInstruction,
  memberNameOf,
  needsDerivatives,
  positionOf,
  ShaderError,
  walkModule,
  type Instruction,
  type Module,
  type Site,
  type Value,
} from '@mordant/ir';
import { fail } from '../errors.js';
import { ForeignValue, isPlace, type Place, type Term } from '../recording/term.js';

export interface Isolated {
  readonly name: string;
  readonly site: Site;
  /** A table stands for a function, and so must not read what changes from draw to draw either. */
  readonly isTable: boolean;
}

export const titleOf = ({ name, isTable }: Isolated): string => `${isTable ? 'Table' : 'Bake'} \`${name}\``;

/** `record` gives the code as a stage of its own, which is returned. */
export function checkIsolation(isolated: Isolated, record: () => Module): Module {
  const module = recordOrRefuse(isolated, record);
  walkModule(module, (instruction) => {
    const [what, fix] = offenceOf(instruction, isolated) ?? [];
    const site = { position: () => positionOf(instruction) ?? isolated.site.position() };
    if (what && fix) fail('not-bakeable', `${titleOf(isolated)} ${what}.`, fix, { site });
  });
  return module;
}

function recordOrRefuse(isolated: Isolated, record: () => Module): Module {
  try {
    return record();
  } catch (error) {
    if (!(error instanceof ForeignValue)) throw error;
    throw new ShaderError({
      code: 'not-bakeable',
      message: `${titleOf(isolated)} reads ${nameOf(error.subject)} from the shader around it, but is computed before anything is drawn.`,
      fix: `${isolated.isTable ? 'Add it to `inputs`' : 'Read it from a texture'} if it differs by pixel, and otherwise to \`params\`.`,
      position: error.diagnostics[0]!.position,
    });
  }
}

function offenceOf(instruction: Instruction, { name, isTable }: Isolated): [what: string, fix: string] | undefined {
  if (instruction.op === 'discard') return ['discards, but every texel needs a value', 'Return a value with `select`.'];
  if (instruction.op === 'read' || instruction.op === 'extent')
    return [
      `reads the storage buffer \`${instruction.memory.name}\`, which is not one of its inputs`,
      'Use a texture or `params`, or write the image with a `compute` shader.',
    ];
  if (instruction.op === 'texture' && instruction.texture.name === name)
    return ['reads a texture of its own name, which its result has too', 'Rename one of them.'];
  if (instruction.op === 'texture' && needsDerivatives(instruction)) {
    const fix = isTable ? 'Use `sampleLevel`.' : 'Use `read`, `sampleLevel` or `sampleGrad`.';
    return [`samples \`${instruction.texture.name}\` at a level that depends on the neighbouring pixels`, fix];
  }
  if (instruction.op === 'apply' && needsDerivatives(instruction))
    return [`takes \`${instruction.builtin}\`, which reads the neighbouring pixels`, 'Compute the slope by formula.'];
  if (
    isTable &&
    instruction.op === 'load' &&
    instruction.variable.space === 'uniform' &&
    instruction.variable.placement
  )
    return [
      `reads \`${memberNameOf(instruction)}\` of the block \`${instruction.variable.type.name}\`, which is not one of its inputs`,
      'Add it to `inputs`, or to `params`, which bake the table again when they change.',
    ];
  return undefined;
}

function nameOf(subject: Term | string): string {
  if (typeof subject === 'string') return `\`${subject}\``;
  const name = isPlace(subject) ? nameOfPlace(subject) : nearestName(subject.value);
  return name === undefined ? 'a value' : `\`${name}\``;
}

function nameOfPlace({ variable, path }: Place): string {
  const operands = path.flatMap((index) => (isPlace(index) ? [] : [index.value]));
  return memberNameOf({ op: 'load', type: variable.type, variable, operands, origins: [] });
}

/** The value's own name, or else the nearest among those that it is computed from. */
function nearestName(value: Value): string | undefined {
  const sources = new Set([value]);
  for (const source of sources) {
    if (source.op === 'parameter') return source.name;
    if (!isInstruction(source)) continue;
    if (source.name !== undefined) return source.name;
    if (source.op === 'load') return memberNameOf(source);
    if (source.op === 'texture') return source.texture.name;
    for (const operand of source.operands) sources.add(operand);
  }
  return undefined;
}
