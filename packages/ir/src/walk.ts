/** Questions about what a block or module contains. */

import { BUILTIN_NAMES, BUILTINS } from './builtins/table.js';
import {
  isKernelInstruction,
  isStructured,
  type Block,
  type Instruction,
  type Load,
  type Module,
  type Value,
} from './instructions.js';
import type { Memory, StorageBuffer, StorageTexture, WorkgroupMemory } from './memory.js';
import type { Sampler, StageVariable, Texture, UniformBlock, Variable } from './resources.js';
import { partType } from './types.js';

/** Visits each instruction in program order, a branch or loop before its contents. */
export function walk(block: Block, visit: (instruction: Instruction) => void): void {
  for (const instruction of block) {
    visit(instruction);
    if (isStructured(instruction)) for (const inner of instruction.blocks) walk(inner, visit);
  }
}

/** In the order in which `walk` visits them. */
export function instructionsOf(...blocks: readonly Block[]): Instruction[] {
  const instructions: Instruction[] = [];
  for (const block of blocks) walk(block, (instruction) => instructions.push(instruction));
  return instructions;
}

export const bodiesOf = (module: Module): Block[] => [...module.functions.map(({ body }) => body), module.body];

export function walkModule(module: Module, visit: (instruction: Instruction) => void): void {
  for (const body of bodiesOf(module)) walk(body, visit);
}

export function contains(block: Block, test: (instruction: Instruction) => boolean): boolean {
  for (const instruction of block) {
    if (test(instruction)) return true;
    if (isStructured(instruction)) for (const inner of instruction.blocks) if (contains(inner, test)) return true;
  }
  return false;
}

/** Whether it holds a `break` or `continue` of the loop around it. */
export function jumpsOut(instruction: Instruction, op?: 'break' | 'continue'): boolean {
  if (instruction.op === 'if') return instruction.blocks.some((arm) => arm.some((inner) => jumpsOut(inner, op)));
  return op ? instruction.op === op : instruction.op === 'break' || instruction.op === 'continue';
}

export function variablesStoredIn(instruction: Instruction, variables = new Set<Variable>()): Set<Variable> {
  if (instruction.op === 'store') variables.add(instruction.variable);
  if (isStructured(instruction))
    for (const block of instruction.blocks) for (const inner of block) variablesStoredIn(inner, variables);
  return variables;
}

const DERIVATIVES = BUILTIN_NAMES.filter((name) => BUILTINS[name].derivative);

/** Whether it compares neighbouring pixels, which all four pixels of a quad must reach together. */
export function needsDerivatives(value: Value): boolean {
  if (value.op === 'texture') return value.mode === 'implicit' || value.mode === 'bias';
  return value.op === 'apply' && DERIVATIVES.includes(value.builtin);
}

/** What a module shares with the world outside it. */
export interface ModuleInterface {
  readonly inputs: readonly StageVariable[];
  readonly outputs: readonly StageVariable[];
  readonly blocks: readonly UniformBlock[];
  readonly looseUniforms: readonly Variable[];
  readonly textures: readonly Texture[];
  readonly samplers: readonly Sampler[];
  readonly storageBuffers: readonly StorageBuffer[];
  readonly storageTextures: readonly StorageTexture[];
  readonly workgroupMemory: readonly WorkgroupMemory[];
}

const interfaces = new WeakMap<Module, ModuleInterface>();

/** Stage variables come in order of location, with built-ins last; resources in order of placement, or else of use. */
export function interfaceOf(module: Module): ModuleInterface {
  let found = interfaces.get(module);
  if (!found) interfaces.set(module, (found = collectInterface(module)));
  return found;
}

function collectInterface(module: Module): ModuleInterface {
  const variables = new Set<Variable>();
  const textures = new Set<Texture>();
  const samplers = new Set<Sampler>();
  const memories = new Set<Memory>();
  walkModule(module, (instruction) => {
    if (isKernelInstruction(instruction) && instruction.op !== 'barrier') memories.add(instruction.memory);
    if (instruction.op === 'load' || instruction.op === 'store') variables.add(instruction.variable);
    if (instruction.op !== 'texture') return;
    textures.add(instruction.texture);
    if (instruction.sampler) samplers.add(instruction.sampler);
  });
  const [all, shared] = [[...variables], [...memories]];
  const inSpace = (space: StageVariable['space']): StageVariable[] =>
    all.filter((variable): variable is StageVariable => variable.space === space).toSorted(byLocation);
  return {
    inputs: inSpace('input'),
    outputs: inSpace('output'),
    blocks: all.filter((variable) => variable.space === 'uniform').toSorted(byPlacement),
    looseUniforms: all.filter((variable) => variable.space === 'loose'),
    textures: [...textures].toSorted(byPlacement),
    samplers: [...samplers].toSorted(byPlacement),
    storageBuffers: shared.filter((memory) => memory.space === 'buffer').toSorted(byPlacement),
    storageTextures: shared.filter((memory) => memory.space === 'image').toSorted(byPlacement),
    workgroupMemory: shared.filter((memory) => memory.space === 'workgroup'),
  };
}

function byLocation({ slot: a }: StageVariable, { slot: b }: StageVariable): number {
  return typeof a === 'number' && typeof b === 'number'
    ? a - b
    : Number(typeof b === 'number') - Number(typeof a === 'number');
}

export function byPlacement(
  { placement: a }: Pick<Texture, 'placement'>,
  { placement: b }: Pick<Texture, 'placement'>,
): number {
  return a && b ? a.group - b.group || a.binding - b.binding : 0;
}

/** The name of the innermost struct member that a load reads, or else of its variable. */
export function memberNameOf({ variable, operands }: Load): string {
  let { type, name } = variable;
  for (const index of operands) {
    const position = index.op === 'constant' ? index.components[0]! : 0;
    if (type.kind === 'struct') name = type.members[position]!.name;
    type = partType(type, position);
  }
  return name;
}
