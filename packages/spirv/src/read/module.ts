import {
  FlowBuilder,
  instructionsOf,
  partType,
  rewrite,
  type ArrayType,
  type Block,
  type Module,
  type Parameter,
  type ShaderFunction,
  type Signature,
  type SpirvModule,
  type StorageBuffer,
  type Value,
  type Variable,
} from '@mordant/ir';
import { Decoration, EXECUTION_MODELS, ExecutionMode, Op, StorageClass } from '../grammar.js';
import { Declarations, type Global } from './declarations.js';
import { laidOutType, readLayout } from './layouts.js';
import { OperationReader } from './operations.js';
import { memoryPointer, Place, type Pointer } from './pointers.js';
import { builtinAt, qualifiersAt } from './stage-variables.js';
import { keyOf, refuse, splitFunctions, splitInstructions, type RawFunction, type RawInstruction } from './stream.js';
import { StructureReader } from './structure.js';

/** Reads what `writeSpirv` wrote, and gives the same IR. It is part of every build. Other SPIR-V needs `importSpirv`. */
export function readSpirv(spirv: SpirvModule): Module {
  const { head, functions: raw } = splitFunctions(splitInstructions(spirv));
  const declarations = new Declarations();
  for (const instruction of head) declarations.read(instruction);
  for (const global of declarations.globals.values()) declareGlobal(global, declarations);
  const operations = new OperationReader(declarations, new FlowBuilder({ instructions: Infinity }));
  const functions = raw.map((code) => readFunction(code, operations));

  const [model, entry] = head.find(({ opcode }) => opcode === Op.EntryPoint)?.operands ?? [];
  const stage = keyOf(EXECUTION_MODELS, (known) => known === model) ?? refuse('it has no entry point');
  if (raw.at(-1)?.id !== entry) refuse('its entry point has no body');
  const modeOf = (mode: number): RawInstruction | undefined =>
    head.find(({ opcode, operands }) => opcode === Op.ExecutionMode && operands[1] === mode);
  const size = modeOf(ExecutionMode.LocalSize);
  return {
    stage,
    ...(size && { workgroupSize: size.operands.slice(2) }),
    ...(modeOf(ExecutionMode.EarlyFragmentTests) && { earlyFragmentTests: true }),
    functions: functions.slice(0, -1),
    body: functions.at(-1)!.body,
  };
}

function declareGlobal(global: Global, declarations: Declarations): void {
  const { id, name = 'unnamed', storageClass, pointee } = global;
  const { pointers, handles, types } = declarations;
  if (storageClass !== StorageClass.UniformConstant) return pointers.set(id, pointerTo(global, declarations));
  const { image, storage } = types.handles.get(pointee);
  const placement = declarations.placementOf(id);
  if (storage)
    return handles.set(id, {
      storage: { space: 'image', name, ...storage, access: declarations.accessOf(id), placement },
    });
  if (!image) return handles.set(id, { sampler: { name, placement } });
  const index = declarations.annotations.decoration([id], Decoration.InputAttachmentIndex);
  return handles.set(id, {
    texture: { name, ...image, placement, ...(index !== undefined && { subpass: { index } }) },
  });
}

function pointerTo(global: Global, declarations: Declarations): Pointer {
  const { id, name = 'unnamed', storageClass, pointee } = global;
  const { annotations, types } = declarations;
  const type = types.values.get(pointee);
  if (storageClass === StorageClass.Workgroup) return memoryPointer({ space: 'workgroup', name, type });
  if (!annotations.has([pointee], Decoration.BufferBlock)) return new Place(variableOf(global, declarations));
  const isWritable = !annotations.has([pointee, 0], Decoration.NonWritable);
  const buffer: StorageBuffer = {
    space: 'buffer',
    name,
    type: partType(type, 0) as ArrayType,
    isWritable,
    placement: declarations.placementOf(id),
  };
  const items = memoryPointer(buffer);
  return { ...items, part: () => items, length: (builder) => builder.extent(buffer) };
}

function variableOf({ id, name = 'unnamed', storageClass, pointee }: Global, declarations: Declarations): Variable {
  const { annotations } = declarations;
  if (storageClass === StorageClass.Input || storageClass === StorageClass.Output) {
    return {
      space: storageClass === StorageClass.Input ? 'input' : 'output',
      name,
      type: declarations.types.values.get(pointee),
      slot: builtinAt(annotations, [id]) ?? annotations.decoration([id], Decoration.Location)!,
      ...qualifiersAt(annotations, [[id]]),
    };
  }
  const type = laidOutType(readLayout(declarations, pointee));
  if (type?.kind !== 'struct') refuse(`\`${name}\` is not a block in std140`);
  const isPushConstant = storageClass === StorageClass.PushConstant;
  return {
    space: 'uniform',
    name,
    type,
    placement: declarations.placementOf(id),
    ...(isPushConstant && { isPushConstant }),
  };
}

function readFunction(
  { id, result, parameters: declared, code }: RawFunction,
  operations: OperationReader,
): ShaderFunction {
  const { builder, declarations, absorbed } = operations;
  const { names } = declarations.annotations;
  const parameters = declared.map(({ type, id }) => {
    const parameter: Parameter = { op: 'parameter', type: operations.type(type), name: names.find(id) ?? 'parameter' };
    declarations.values.set(id, parameter);
    return parameter;
  });
  const signature: Signature = { name: names.find(id) ?? 'function', parameters, result: operations.type(result) };
  const reader = new StructureReader(code, operations, (value) => value && builder.jump('return', value));
  const body = builder.nested(() => reader.read());
  operations.signatures.set(id, signature);
  return { signature, body: absorbed.size === 0 ? body : withoutUnused(body, absorbed) };
}

function withoutUnused(body: Block, candidates: ReadonlySet<Value>): Block {
  const unused = new Set(candidates);
  for (const instruction of instructionsOf(body).toReversed()) {
    if (!unused.has(instruction)) for (const operand of instruction.operands) unused.delete(operand);
  }
  return rewrite(body, (instruction, rewriter) => (unused.has(instruction) ? undefined : rewriter.keep(instruction)));
}
