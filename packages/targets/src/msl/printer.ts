import {
  atomicMemoryOf,
  interfaceOf,
  packedLayout,
  sharedStorageOf,
  type BuiltinVariable,
  type Measure,
  type Memory,
  type Module,
  type StageVariable,
  type StorageTexture,
  type StructType,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Variable,
} from '@mordant/ir';
import type { ConstantSamplers, SlotTable } from '../backend.js';
import { printFunction, printStatements } from '../text/body-printer.js';
import { aggregatesOf, indent, paragraphs, type Dialect } from '../text/dialect.js';
import { call, infix, list, postfix, primary, type Expression } from '../text/expression.js';
import { Names } from '../text/names.js';
import { spellAtomic } from './atomics.js';
import { isReservedInMsl } from './reserved.js';
import { declareSampler } from './samplers.js';
import { MSL_SPELLINGS } from './spellings.js';
import { spellRead, spellSize, storageTextureType, texelAt, textureType } from './textures.js';
import { isPacked, MslTypes } from './types.js';

const BUILTIN_ATTRIBUTES: Record<BuiltinVariable, string> = {
  position: 'position',
  pointSize: 'point_size',
  pointCoord: 'point_coord',
  vertexIndex: 'vertex_id',
  instanceIndex: 'instance_id',
  baseVertex: 'base_vertex',
  baseInstance: 'base_instance',
  fragCoord: 'position',
  frontFacing: 'front_facing',
  fragDepth: 'depth(any)',
  globalId: 'thread_position_in_grid',
  localId: 'thread_position_in_threadgroup',
  localIndex: 'thread_index_in_threadgroup',
  workgroupId: 'threadgroup_position_in_grid',
  workgroupCount: 'threadgroups_per_grid',
};

export class MslPrinter implements Dialect {
  readonly names = new Names(isReservedInMsl);
  readonly spellings = MSL_SPELLINGS;
  readonly suffixes = { float: 'f', half: 'h' };
  readonly castsPrecision = true;
  readonly atomic = spellAtomic;
  readonly loopPrefix = ['#pragma clang loop unroll(disable)'];
  readonly discard: readonly string[];
  private readonly types = new MslTypes(this.names);
  private readonly fields = { input: this.names.separate(), output: this.names.separate() };

  constructor(
    private readonly module: Module,
    private readonly entryPoint: string,
    private readonly slots: SlotTable,
    private readonly constantSamplers: ConstantSamplers,
  ) {
    for (const fixed of [entryPoint, 'in', 'out']) this.names.claim(fixed);
    // discard_fragment() marks the pixel and carries on, but the IR's discard ends the shader.
    this.discard = ['discard_fragment();', interfaceOf(module).outputs.length > 0 ? 'return out;' : 'return;'];
  }

  print(): string {
    const { module, types } = this;
    const { inputs, outputs, blocks } = interfaceOf(module);
    const stageName = module.stage === 'vertex' ? 'Vertex' : 'Fragment';
    const [inputType, outputType] = [this.names.claim(`${stageName}Input`), this.names.claim(`${stageName}Output`)];
    const located = inputs.filter((input) => typeof input.slot === 'number');
    const structs = [...new Set([...aggregatesOf(module), ...blocks.map((block) => block.type)])].flatMap((type) =>
      type.kind === 'struct' ? [types.structDeclaration(type)] : [],
    );
    const parameters = [...(located.length > 0 ? [`${inputType} in [[stage_in]]`] : []), ...this.resourceParameters()];
    for (const { signature } of module.functions) this.names.of(signature, signature.name);

    const functions = module.functions.map((shaderFunction) => printFunction(this, shaderFunction, 'static '));
    const shared = interfaceOf(module).workgroupMemory.map(
      (memory) => `threadgroup ${this.storedType(memory, memory.type)} ${this.memory(memory).text};`,
    );
    const fetched = outputs.filter((output) => output.fetched);
    const fetchedName = (output: StageVariable): string => this.names.ofResource(output, output.name);
    for (const output of fetched)
      parameters.push(`${this.declare(output.type, fetchedName(output))} [[${this.attribute(output)}]]`);
    const statements = [
      ...shared,
      ...this.samplerConstants(),
      ...fetched.map((output) => `${this.global(output).text} = ${fetchedName(output)};`),
      ...printStatements(this, module.body),
    ];
    const entry = [
      ...(module.earlyFragmentTests ? ['[[early_fragment_tests]]'] : []),
      `${module.stage === 'compute' ? 'kernel' : module.stage} ${outputs.length > 0 ? outputType : 'void'} ${this.entryPoint}(${parameters.map((text) => `\n    ${text}`).join(',')}) {`,
      ...indent(outputs.length > 0 ? [`${outputType} out = {};`, ...statements, 'return out;'] : statements),
      '}',
    ];
    const interfaces = [this.stageStruct(inputType, located), this.stageStruct(outputType, outputs)];
    return paragraphs([
      ['#include <metal_stdlib>', 'using namespace metal;'],
      types.arrayDeclaration(),
      ...structs,
      ...interfaces,
      ...functions,
      entry,
    ]);
  }

  typeName(type: Type): string {
    return this.types.name(type);
  }

  declare(type: Type, name: string, isHalf = false): string {
    return `${this.types.name(type, isHalf)} ${name}`;
  }

  construct(type: Type, parts: readonly Expression[], isHalf = false): Expression {
    if (type.kind === 'array') return primary(`${this.typeName(type)}{{${list(parts)}}}`);
    return type.kind === 'struct'
      ? primary(`${this.typeName(type)}{${list(parts)}}`)
      : call(this.types.name(type, isHalf), ...parts);
  }

  global(variable: Variable): Expression {
    if (variable.space === 'output') return primary(`out.${this.fieldName(variable)}`);
    if (variable.space === 'input' && typeof variable.slot === 'number')
      return primary(`in.${this.fieldName(variable)}`);
    return primary(this.names.ofResource(variable, variable.name));
  }

  member(whole: Expression, type: StructType, index: number): Expression {
    const member = postfix(whole, `.${this.types.members.of(type, index)}`);
    return isPacked(type, index) ? call(this.typeName(type.members[index]!.type), member) : member;
  }

  element(whole: Expression, index: Expression, inBlock: boolean): Expression {
    return postfix(whole, `${inBlock ? '' : '.items'}[${index.text}]`);
  }

  texture(read: TextureRead, operands: TextureOperands<Expression>, offset: Expression | undefined): Expression {
    const { texture, sampler } = read;
    const image = this.names.ofResource(texture, texture.name);
    return spellRead(read, image, sampler && primary(this.names.ofResource(sampler, sampler.name)), operands, offset);
  }

  memory(memory: Memory): Expression {
    return primary(this.names.ofResource(memory, memory.name));
  }

  readTexel(texture: StorageTexture, [coordinates, layer]: readonly Expression[]): Expression {
    return call(`${this.memory(texture).text}.read`, ...texelAt(texture, coordinates!, layer));
  }

  /** Without a fence, an invocation need not see its own write. */
  writeTexel(texture: StorageTexture, [coordinates, layer]: readonly Expression[], value: Expression): Expression[] {
    const image = this.memory(texture).text;
    const write = call(`${image}.write`, value, ...texelAt(texture, coordinates!, layer));
    return texture.access === 'read-write' ? [write, call(`${image}.fence`)] : [write];
  }

  /** A buffer is only a pointer, so the host states its size. */
  extent(memory: Measure['memory']): Expression {
    if (memory.space === 'image') return spellSize(memory, this.memory(memory).text);
    const bytes = primary(`${this.bufferSizesName()}[${this.slots.storageBuffers.get(memory.name)}]`);
    return infix('/', bytes, primary(`${packedLayout(memory.type.element).size}u`));
  }

  barrier(): string[] {
    const { buffers, textures } = sharedStorageOf(this.module);
    const ordered = ['threadgroup', ...(buffers ? ['device'] : []), ...(textures ? ['texture'] : [])];
    return [`threadgroup_barrier(${ordered.map((memory) => `mem_flags::mem_${memory}`).join(' | ')});`];
  }

  private storedType(memory: Memory, type: Type): string {
    return atomicMemoryOf(this.module).has(memory) ? this.types.atomicName(type) : this.typeName(type);
  }

  private bufferSizesName(): string {
    return this.names.ofResource(this.slots.bufferSizes, 'bufferSizes');
  }

  private samplerConstants(): string[] {
    return interfaceOf(this.module).samplers.flatMap((sampler) => {
      const state = this.constantSamplers.get(sampler.name);
      return state ? [declareSampler(this.names.ofResource(sampler, sampler.name), state)] : [];
    });
  }

  private resourceParameters(): string[] {
    const { inputs, blocks, textures, samplers, storageBuffers, storageTextures } = interfaceOf(this.module);
    const { names, slots } = this;
    const builtins = inputs.filter((input) => typeof input.slot !== 'number');
    return [
      ...builtins.map((input) => `${this.declare(input.type, this.global(input).text)} [[${this.attribute(input)}]]`),
      ...blocks.map(
        (block) =>
          `constant ${this.typeName(block.type)}& ${this.global(block).text} [[buffer(${slots.blocks.get(block.type.name)})]]`,
      ),
      ...textures.map(
        (texture) =>
          `${textureType(texture)} ${names.ofResource(texture, texture.name)} [[texture(${slots.textures.get(texture.name)})]]`,
      ),
      ...samplers
        .filter(({ name }) => !this.constantSamplers.has(name))
        .map(
          (sampler) =>
            `sampler ${names.ofResource(sampler, sampler.name)} [[sampler(${slots.samplers.get(sampler.name)})]]`,
        ),
      ...storageBuffers.map(
        (buffer) =>
          `${buffer.isWritable ? '' : 'const '}device ${this.storedType(buffer, buffer.type.element)}* ${this.memory(buffer).text} [[buffer(${slots.storageBuffers.get(buffer.name)})]]`,
      ),
      ...(slots.bufferSizes?.stages.includes(this.module.stage)
        ? [`constant uint* ${this.bufferSizesName()} [[buffer(${slots.bufferSizes.slot})]]`]
        : []),
      ...storageTextures.map(
        (texture) =>
          `${storageTextureType(texture)} ${this.memory(texture).text} [[texture(${slots.storageTextures.get(texture.name)})]]`,
      ),
    ];
  }

  private stageStruct(name: string, variables: readonly StageVariable[]): string[] {
    const fields = variables.map(
      (variable) => `${this.declare(variable.type, this.fieldName(variable))} [[${this.attribute(variable)}]];`,
    );
    return variables.length === 0 ? [] : [`struct ${name} {`, ...indent(fields), '};'];
  }

  private fieldName(variable: StageVariable): string {
    return this.fields[variable.space].of(variable, variable.name);
  }

  private attribute(variable: StageVariable): string {
    const { space, slot, invariant } = variable;
    if (typeof slot !== 'number') return BUILTIN_ATTRIBUTES[slot] + (invariant ? ', invariant' : '');
    if (this.module.stage === 'vertex') return space === 'input' ? `attribute(${slot})` : `user(locn${slot})`;
    return space === 'input' ? `user(locn${slot})${interpolationOf(variable)}` : `color(${slot})`;
  }
}

function interpolationOf({ flat, linear, centroid }: StageVariable): string {
  if (flat) return ', flat';
  return linear || centroid ? `, ${centroid ? 'centroid' : 'center'}_${linear ? 'no_' : ''}perspective` : '';
}
