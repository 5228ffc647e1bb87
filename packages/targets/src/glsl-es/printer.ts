import {
  canChange,
  capitalised,
  interfaceOf,
  sharedStorageOf,
  type Atomic,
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
import type { DrawBase } from '../rewrites/draw-bases.js';
import { printFunction, printStatements } from '../text/body-printer.js';
import { aggregatesOf, indent, MemberNames, paragraphs, type Dialect } from '../text/dialect.js';
import { call, postfix, primary, type Expression } from '../text/expression.js';
import type { Names } from '../text/names.js';
import { GLSL_SPELLINGS } from './spellings.js';
import { IMAGE_FORMATS, imageType, samplerType, spellRead, texelAt } from './textures.js';

const SCALAR_NAMES = { f32: 'float', i32: 'int', u32: 'uint', bool: 'bool' };
const VECTOR_NAMES = { f32: 'vec', i32: 'ivec', u32: 'uvec', bool: 'bvec' };

const FRAMEBUFFER_FETCH = '#extension GL_EXT_shader_framebuffer_fetch : require';

const BUILTIN_VARIABLES: Record<Exclude<BuiltinVariable, DrawBase>, string> = {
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

const ACCESS_QUALIFIERS = { write: 'writeonly ', read: 'readonly ', 'read-write': '' };

/** What the stages of one program must agree on. */
export interface GlslProgram {
  readonly version: number;
  readonly slots: SlotTable;
  readonly plainDepths: ReadonlySet<string>;
}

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
    private readonly program: GlslProgram,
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
      [`#version ${this.program.version} es`, ...extensions, 'precision highp float;', 'precision highp int;'],
      ...structs.map((type) => [`struct ${this.typeName(type)} {`, ...this.memberLines(type as StructType), '};']),
      ...blocks.map((block) => [
        `layout(std140) uniform ${this.blockName(block)} {`,
        ...this.memberLines(block.type),
        `} ${this.global(block).text};`,
      ]),
      [
        ...looseUniforms.map((uniform) => `uniform ${this.declare(uniform.type, this.global(uniform).text)};`),
        // Samplers default to lowp, which would round what they return.
        ...textures.map((texture) => {
          const compares = texture.depth && !this.program.plainDepths.has(texture.name);
          return `uniform highp ${samplerType(texture, compares)} ${this.textureName(texture)};`;
        }),
      ],
      [...inputs, ...outputs].flatMap((variable) => this.stageVariableLines(variable)),
      [...this.stageLayoutLines(), ...this.memoryLines()],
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

  looseName(name: string): string {
    return this.names.of(`loose ${name}`, name);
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
    if (variable.space !== 'input' && variable.space !== 'output') return primary(this.looseName(variable.name));
    if (typeof variable.slot !== 'number')
      return primary(BUILTIN_VARIABLES[variable.slot as keyof typeof BUILTIN_VARIABLES]);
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

  texture(read: TextureRead, operands: TextureOperands<Expression>, offset: Expression | undefined): Expression {
    return spellRead(read, primary(this.textureName(read.texture)), operands, offset);
  }

  /** Each stage has its own object for a buffer that both read. */
  memory(memory: Memory): Expression {
    return primary(this.names.ofResource(memory.space === 'buffer' ? `buffer ${memory.name}` : memory, memory.name));
  }

  readTexel(texture: StorageTexture, address: readonly Expression[]): Expression {
    return call('imageLoad', this.memory(texture), texelAt(address));
  }

  writeTexel(texture: StorageTexture, address: readonly Expression[], value: Expression): Expression[] {
    return [call('imageStore', this.memory(texture), texelAt(address), value)];
  }

  atomic({ operation }: Atomic, place: Expression, values: readonly Expression[]): Expression {
    return call(`atomic${operation === 'compareExchange' ? 'CompSwap' : capitalised(operation)}`, place, ...values);
  }

  extent(memory: Measure['memory']): Expression {
    if (memory.space === 'buffer') return call('uint', postfix(this.memory(memory), '.length()'));
    return call('imageSize', this.memory(memory));
  }

  barrier(): string[] {
    const { buffers, textures } = sharedStorageOf(this.module);
    return [buffers || textures ? 'groupMemoryBarrier();' : 'memoryBarrierShared();', 'barrier();'];
  }

  private stageLayoutLines(): string[] {
    const { module } = this;
    const sizes = module.workgroupSize?.map((size, axis) => `local_size_${'xyz'[axis]} = ${size}`);
    if (sizes) return [`layout(${sizes.join(', ')}) in;`];
    return module.earlyFragmentTests && this.program.version > 300 ? ['layout(early_fragment_tests) in;'] : [];
  }

  /** ES 3.10 has no call that binds an image or a buffer by name, so the code states their slots. */
  private memoryLines(): string[] {
    const { module } = this;
    const { slots } = this.program;
    const { storageBuffers, storageTextures, workgroupMemory } = interfaceOf(module);
    const shared = sharedStorageOf(module);
    return [
      ...storageBuffers.map((buffer) => {
        const items = `${this.typeName(buffer.type.element)} ${this.memory(buffer).text}[${buffer.type.length || ''}]`;
        const access = buffer.isWritable ? (shared.buffers ? 'coherent ' : '') : 'readonly ';
        return `layout(std430, binding = ${slots.storageBuffers.get(buffer.name)}) ${access}buffer ${this.names.of(`block of buffer ${buffer.name}`, `${buffer.name}Buffer`)} { ${items}; };`;
      }),
      ...storageTextures.map((texture) => {
        const access = (shared.textures && canChange(texture) ? 'coherent ' : '') + ACCESS_QUALIFIERS[texture.access];
        return `layout(${IMAGE_FORMATS[texture.format]}, binding = ${slots.storageTextures.get(texture.name)}) uniform ${access}highp ${imageType(texture)} ${this.memory(texture).text};`;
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
