/**
 * Until it is split into functions, a material with a host is an ordinary pair of stages, with one light. The host's values
 * are stage variables whose slots lie beyond every location, so that linking and packing leave them alone.
 */

import { HOST_FRAME, HOST_INPUTS, HOST_LIGHT, HOST_OUTPUTS } from './host.js';
import type { Instruction } from './instructions.js';
import type { StageVariable, UniformBlock, Variable } from './resources.js';
import { structType, VEC3 } from './types.js';

const FIRST_HOST_SLOT = 2 ** 16;

/** `reflected` stands for all the light that the host finds, until `finishAsEmission` removes it. */
const TYPES = {
  ...HOST_INPUTS.vertex,
  ...HOST_INPUTS.surface,
  ...HOST_INPUTS.light,
  ...HOST_OUTPUTS.vertex,
  ...HOST_OUTPUTS.surface,
  ...HOST_OUTPUTS.light,
  reflected: VEC3,
};

export type HostValue = keyof typeof TYPES;

const NAMES = Object.keys(TYPES) as HostValue[];

/** These are the stages' own built-ins. */
const BUILTINS: { readonly [Name in HostValue]?: StageVariable['slot'] } = {
  vertexIndex: 'vertexIndex',
  fragCoord: 'fragCoord',
  frontFacing: 'frontFacing',
  clipPosition: 'position',
  depth: 'fragDepth',
};

export const slotOfHostValue = (name: HostValue): StageVariable['slot'] =>
  BUILTINS[name] ?? FIRST_HOST_SLOT + NAMES.indexOf(name);

const BY_SLOT = new Map(NAMES.map((name) => [slotOfHostValue(name), name]));

const variablesIn = (space: StageVariable['space']) =>
  Object.fromEntries(
    NAMES.map((name) => [name, { space, name, type: TYPES[name], slot: slotOfHostValue(name) }]),
  ) as Readonly<Record<HostValue, StageVariable>>;

export const HOST_VARIABLES = { input: variablesIn('input'), output: variablesIn('output') };

export const HOST_BLOCK: UniformBlock = {
  space: 'uniform',
  name: 'hostFrame',
  type: structType(
    'HostFrame',
    Object.entries(HOST_FRAME).map(([name, type]) => ({ name, type })),
  ),
};

/** Whether the slot is that of an attribute, a varying or a colour target. */
export const isLocation = (slot: StageVariable['slot']): slot is number =>
  typeof slot === 'number' && slot < FIRST_HOST_SLOT;

/** It goes by the slot, which is the same after a trip through SPIR-V. */
export const hostValueOf = (variable: Variable): HostValue | undefined =>
  variable.space === 'input' || variable.space === 'output' ? BY_SLOT.get(variable.slot) : undefined;

/** The host's value that an instruction loads or stores. */
export const hostValueAt = (instruction: Instruction): HostValue | undefined =>
  instruction.op === 'load' || instruction.op === 'store' ? hostValueOf(instruction.variable) : undefined;

/** Whether it reads the light, or writes the response to it. */
export function touchesLight(instruction: Instruction): boolean {
  const name = hostValueAt(instruction);
  return name !== undefined && (name in HOST_LIGHT || name in HOST_OUTPUTS.light);
}
