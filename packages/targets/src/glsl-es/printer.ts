import type { StorageFormat } from '@mordant/format';
import {
  coordinateCount,
  interfaceOf,
  sharedStorageOf,
  type BuiltinVariable,
  type Measure,
  type Memory,
  type Module,
  type StageVariable,
  type StorageTexture,
  type StructType,
  type Texture,
  type TextureOperands,
  type TextureRead,
  type Type,
  type UniformBlock,
  type Variable,
} from '@mordant/ir';
import type { SlotTable } from '../backend.js';
import { printFunction, printStatements } from '../text/body-printer.js';
import { aggregatesOf, indent, MemberNames, paragraphs, type Dialect } from '../text/dialect.js';
import { call, postfix, primary, type Expression } from '../text/expression.js';
import type { Names } from '../text/names.js';
import { GLSL_SPELLINGS } from './spellings.js';

const SCALAR_NAMES = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };
const VECTOR_NAMES = { f32: 'vec', i32: 'ivec', u32: 'uvec', bool: 'bvec' };
const SAMPLER_NAMES = { '2d': 'sampler2D', '2d-array': 'sampler2DArray', cube: 'samplerCube', '3d': 'sampler3D' };

const FRAMEBUFFER_FETCH = '#extension GL_EXT_shader_framebuffer_fetch : require';

const BUILTIN_VARIABLES: Record<BuiltinVariable, string> = {
  position: 'gl_Position',
  pointSize: 'gl_PointSize',
  pointCoord: 'gl_PointCoord',
  vertexIndex: 'uint(gl_VertexID)',
  instanceIndex: 'uint(gl_InstanceID)',
  fragCoord: 'gl_FragCoord',
  frontFacing: 'gl_FrontFacing',
  fragDepth: 'gl_FragDepth',
  globalId: 'gl_GlobalInvocationID',
  localId: 'gl_LocalInvocationID',
  localIndex: 'gl_LocalInvocationIndex',
  workgroupId: 'gl_WorkGroupID',
  workgroupCount: 'gl_NumWorkGroups',
};

const IMAGE_FORMATS: Record<StorageFormat, string> = {
  rgba8unorm: 'rgba8',
  rgba8snorm: 'rgba8_snorm',
  rgba16float: 'rgba16f',
  rgba32float: 'rgba32f',
  r32float: 'r32f',
};

/** GL links stages by name, so both stages of a program take their globals from one `Names`. */
export class GlslPrinter implements Dialect {
  readonly spellings = GLSL_SPELLINGS;
  readonly suffixes = { float: '', half: '' };
  readonly castsPrecision = false;
  readonly loopPrefix = [];
  readonly discard = ['discard;'];
  private readonly members: MemberNames;

  constructor(
    readonly names: Names,
    private readonly module: Module,
    private readonly slots: SlotTable,
  ) {
    this.members = new MemberNames(names);
  }

  print(): string {
    const { module } = this;
    const { inputs, outputs, blocks, looseUniforms, textures } = interfaceOf(module);
    const structs = aggregatesOf(module).filter((type) => type.kind === 'struct');
    for (const { signature } of module.functions) this.names.of(signature, signature.name);
    const extensions = outputs.some(({ fetched }) => fetched) ? [FRAMEBUFFER_FETCH] : [];
    return paragraphs([
      [
        `#version ${module.workgroupSize ? 310 : 300} es`,
        ...extensions,
        'precision highp float;',
        'precision highp int;',
      ],
      ...structs.map((type) => [`struct ${this.typeName(type)} {`, ...this.memberLines(type as StructType), '};']),
      ...blocks.map((block) => [
        `layout(std140) uniform ${this.blockName(block)} {`,
        ...this.memberLines(block.type),
        `} ${this.global(block).text};`,
      ]),
      [
        ...looseUniforms.map((uniform) => `uniform ${this.declare(uniform.type, this.global(uniform).text)};`),
        // Samplers default to lowp, which would round what they return.
        ...textures.map(
          (texture) =>
            `uniform highp ${SAMPLER_NAMES[texture.dimension]}${texture.depth ? 'Shadow' : ''} ${this.textureName(texture)};`,
        ),
      ],
      [...inputs, ...outputs].flatMap((variable) => this.stageVariableLines(variable)),
      this.kernelLines(),
      ...module.functions.map((shaderFunction) => printFunction(this, shaderFunction)),
      ['void main() {', ...indent(printStatements(this, module.body)), '}'],
    ]);
  }

  blockName({ type }: UniformBlock): string {
    return this.names.of(`block ${type.name}`, type.name);
  }

  textureName({ name }: Texture): string {
    return this.names.ofResource(`texture ${name}`, name);
  }

  typeName(type: Type): string {
    switch (type.kind) {
      case 'void':
        return 'void';
      case 'vector':
        return type.size === 1 ? SCALAR_NAMES[type.scalar] : VECTOR_NAMES[type.scalar] + type.size;
      case 'matrix':
        return type.columns === type.rows ? `mat${type.columns}` : `mat${type.columns}x${type.rows}`;
      case 'array':
        return `${this.typeName(type.element)}[${type.length}]`;
      case 'struct':
        return this.names.of(type, type.name);
    }
  }

  declare(type: Type, name: string, isHalf = false): string {
    if (isHalf) return `mediump ${this.declare(type, name)}`;
    return type.kind === 'array'
      ? `${this.typeName(type.element)} ${name}[${type.length}]`
      : `${this.typeName(type)} ${name}`;
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    return call(this.typeName(type), ...parts);
  }

  global(variable: Variable): Expression {
    if (variable.space === 'uniform')
      return primary(this.names.ofResource(`instance ${variable.type.name}`, variable.name));
    if (variable.space !== 'input' && variable.space !== 'output') return primary(variable.name);
    if (typeof variable.slot !== 'number') return primary(BUILTIN_VARIABLES[variable.slot]);
    const { name, slot, space } = variable;
    return primary(
      this.isVarying(variable)
        ? this.names.of(`varying ${slot}`, `v_${name}`)
        : this.names.ofResource(`${space} ${slot}`, name),
    );
  }

  member(whole: Expression, type: StructType, index: number): Expression {
    return postfix(whole, `.${this.members.of(type, index)}`);
  }

  element(whole: Expression, index: Expression): Expression {
    return postfix(whole, `[${index.text}]`);
  }

  texture(
    { texture, mode }: TextureRead,
    operands: TextureOperands<Expression>,
    offset: Expression | undefined,
  ): Expression {
    const { coordinates, layer, reference, bias, level, dx, dy } = operands;
    const sampler = primary(this.textureName(texture));
    if (!coordinates) return call('textureSize', sampler, level!);
    const axes = coordinateCount(texture);
    const extras = [layer, reference].filter((extra) => extra !== undefined);
    const where =
      extras.length === 0
        ? coordinates
        : call(`${mode === 'fetch' ? 'ivec' : 'vec'}${axes + extras.length}`, coordinates, ...extras);
    const read = (name: string, ...before: Expression[]): Expression =>
      call(
        offset ? `${name}Offset` : name,
        sampler,
        where,
        ...before,
        ...[offset, bias].filter((last) => last !== undefined),
      );
    if (mode === 'fetch') return read('texelFetch', level!);
    if (level) return read('textureLod', level);
    if (dx && dy) return read('textureGrad', dx, dy);
    if (!reference) return read('texture');
    // Only the 2D shadow sampler has textureLod. Gradients of zero choose level 0 as well.
    const flat = primary(`vec${axes}(0.0)`);
    return texture.dimension === '2d' ? read('textureLod', primary('0.0')) : read('textureGrad', flat, flat);
  }

  memory(memory: Memory): Expression {
    return primary(this.names.ofResource(memory, memory.name));
  }

  writeTexel(texture: StorageTexture, address: readonly Expression[], value: Expression): Expression {
    return call(
      'imageStore',
      this.memory(texture),
      address.length > 1 ? call('ivec3', ...address) : address[0]!,
      value,
    );
  }

  extent(memory: Measure['memory']): Expression {
    if (memory.space === 'buffer') return call('uint', postfix(this.memory(memory), '.length()'));
    return call('imageSize', this.memory(memory));
  }

  barrier(): string[] {
    const { buffers, textures } = sharedStorageOf(this.module);
    return [buffers || textures ? 'groupMemoryBarrier();' : 'memoryBarrierShared();', 'barrier();'];
  }

  /** ES 3.10 has no call that binds an image or a buffer by name, so the code states their slots. */
  private kernelLines(): string[] {
    const { module, slots } = this;
    if (!module.workgroupSize) return [];
    const { storageBuffers, storageTextures, workgroupMemory } = interfaceOf(module);
    const shared = sharedStorageOf(module);
    return [
      `layout(${module.workgroupSize.map((size, axis) => `local_size_${'xyz'[axis]} = ${size}`).join(', ')}) in;`,
      ...storageBuffers.map((buffer) => {
        const items = `${this.typeName(buffer.type.element)} ${this.memory(buffer).text}[${buffer.type.length || ''}]`;
        const access = buffer.isWritable ? (shared.buffers ? 'coherent ' : '') : 'readonly ';
        return `layout(std430, binding = ${slots.storageBuffers.get(buffer.name)}) ${access}buffer ${this.names.claim(`${buffer.name}Buffer`)} { ${items}; };`;
      }),
      ...storageTextures.map((texture) => {
        const type = SAMPLER_NAMES[texture.dimension].replace('sampler', 'image');
        return `layout(${IMAGE_FORMATS[texture.format]}, binding = ${slots.storageTextures.get(texture.name)}) uniform ${shared.textures ? 'coherent ' : ''}writeonly highp ${type} ${this.memory(texture).text};`;
      }),
      ...workgroupMemory.map((memory) => `shared ${this.declare(memory.type, this.memory(memory).text)};`),
    ];
  }

  private memberLines(type: StructType): string[] {
    return indent(type.members.map((member, index) => `${this.declare(member.type, this.members.of(type, index))};`));
  }

  private isVarying({ space }: StageVariable): boolean {
    return (space === 'output') === (this.module.stage === 'vertex');
  }

  private stageVariableLines(variable: StageVariable): string[] {
    if (typeof variable.slot !== 'number')
      return variable.invariant ? [`invariant ${this.global(variable).text};`] : [];
    const interpolation = variable.flat ? 'flat ' : variable.centroid ? 'centroid ' : '';
    const direction = variable.space === 'input' ? 'in' : variable.fetched ? 'inout' : 'out';
    const name = this.global(variable).text;
    const declaration = `${direction} ${this.declare(variable.type, name)};`;
    const isInvariant = variable.invariant && variable.space === 'output';
    if (this.isVarying(variable)) return [`${isInvariant ? 'invariant ' : ''}${interpolation}${declaration}`];
    // ES 3.00 does not let `invariant` stand beside a layout.
    return [`layout(location = ${variable.slot}) ${declaration}`, ...(isInvariant ? [`invariant ${name};`] : [])];
  }
}
