import {
  capitalised,
  componentCount,
  contains,
  coordinateCount,
  interfaceOf,
  isUnbounded,
  sharedStorageOf,
  texelType,
  textureOperands,
  type Atomic,
  type Measure,
  type Memory,
  type Module,
  type StorageTexture,
  type StructType,
  type TextureOperands,
  type TextureRead,
  type Type,
  type UniformBlock,
  type Variable,
} from '@mordant/ir';
import type { SlotTable } from '../backend.js';
import { printFunction, printStatements } from '../text/body-printer.js';
import { paragraphs, type Assignment, type Dialect } from '../text/dialect.js';
import { call, list, postfix, prefix, present, primary, type Expression } from '../text/expression.js';
import { Names } from '../text/names.js';
import type { Spellings } from '../text/spelling.js';
import { EntryPoint } from './entry-point.js';
import { Helpers } from './helpers.js';
import { isReservedInHlsl } from './reserved.js';
import {
  blockMemberName,
  bufferType,
  declareBlock,
  declareViews,
  storageTextureType,
  textureType,
} from './resources.js';
import { spellingsWith } from './spellings.js';
import { HlslTypes } from './types.js';
import type { Varying } from './varyings.js';

export class HlslPrinter implements Dialect {
  readonly spellings: Spellings;
  /** A literal with no suffix takes the precision of what it meets. `h` would mean `half`, which has 32 bits. */
  readonly suffixes = { float: 'f', half: '' };
  readonly castsPrecision = true;
  readonly loopPrefix = ['[loop]'];
  readonly discard: readonly string[];
  readonly types: HlslTypes;
  private readonly entryPoint: EntryPoint;
  /** A block has no name in expressions, so `global` gives a token for it, which `member` knows again. */
  private readonly blockTokens = new Map<Expression, UniformBlock>();

  constructor(
    private readonly module: Module,
    varyings: readonly Varying[],
    private readonly slots: SlotTable,
    readonly names = new Names(isReservedInHlsl),
    private readonly helpers = new Helpers(),
  ) {
    this.spellings = spellingsWith(helpers);
    this.types = new HlslTypes(names);
    this.entryPoint = new EntryPoint(module, varyings, this.names);
    // A discarded pixel continues as a helper invocation. But it must leave a loop that might never end.
    this.discard = contains(module.body, isUnbounded) ? ['discard;', this.entryPoint.exit] : ['discard;'];
  }

  print(): string {
    const { module, names, slots, types } = this;
    const { blocks, workgroupMemory } = interfaceOf(module);
    // Every global is named before any body, whose locals must not hide it.
    const views = declareViews(module, slots, names);
    const constantBuffers = blocks.map((block) => declareBlock(block, slots, names, types));
    const shared = workgroupMemory.map(
      (memory) => `groupshared ${types.declareStored(memory.type, this.memory(memory).text)};`,
    );
    const stageDeclarations = this.entryPoint.declarations();
    types.declareValuesOf(module);
    for (const { signature } of module.functions) names.of(signature, signature.name);

    const functions = module.functions.map((shaderFunction) => printFunction(this, shaderFunction));
    const main = this.entryPoint.definition(() => printStatements(this, module.body));
    return paragraphs([
      ...types.declarations,
      ...constantBuffers,
      views,
      shared,
      ...stageDeclarations,
      ...this.helpers.definitions,
      ...functions,
      main,
    ]);
  }

  /** Flattening would run samples that the report counts as skipped. */
  branchPrefix(): string {
    return '[branch] ';
  }

  typeName(type: Type): string {
    return this.types.name(type);
  }

  declare(type: Type, name: string, isHalf = false): string {
    return this.types.declare(type, name, isHalf);
  }

  construct(type: Type, parts: readonly Expression[], isHalf = false): Expression {
    if (type.kind === 'array' || type.kind === 'struct') return primary(`{${list(parts)}}`);
    const name = this.types.name(type, isHalf);
    // A constructor needs every component. Only a cast repeats a scalar.
    return parts.length === 1 && componentCount(type) > 1 ? prefix(`(${name})`, parts[0]!) : call(name, ...parts);
  }

  global(variable: Variable): Expression {
    if (variable.space === 'input' || variable.space === 'output') return this.entryPoint.variable(variable);
    const token = primary(variable.name);
    if (variable.space === 'uniform') this.blockTokens.set(token, variable);
    return token;
  }

  member(whole: Expression, type: StructType, index: number): Expression {
    const block = this.blockTokens.get(whole);
    if (block) return primary(blockMemberName(this.names, block, index));
    return postfix(whole, `.${this.types.members.of(type, index)}`);
  }

  element(whole: Expression, index: Expression): Expression {
    return postfix(whole, `[${index.text}]`);
  }

  texture(
    read: TextureRead,
    { coordinates, layer, reference, bias, level, dx, dy }: TextureOperands<Expression>,
    offset: Expression | undefined,
  ): Expression {
    const { texture, sampler, mode } = read;
    const image = primary(this.names.ofResource(texture, texture.name));
    if (mode === 'levels') return call(this.helpers.textureLevels(textureType(texture), texture), image);
    if (!coordinates) return call(this.helpers.textureSize(textureType(texture), texture), image, level!);
    const axes = coordinateCount(texture) + (layer ? 1 : 0);
    if (!sampler) return call(`${image.text}.Load`, call(`int${axes + 1}`, ...present(coordinates, layer, level)));
    const state = primary(this.names.ofResource(sampler, sampler.name));
    const where = layer ? call(`float${axes}`, coordinates, layer) : coordinates;
    return call(`${image.text}.${methodOf(read)}`, state, where, ...present(reference, bias, level, dx, dy, offset));
  }

  memory(memory: Memory): Expression {
    return primary(this.names.ofResource(memory, memory.name));
  }

  readTexel(texture: StorageTexture, address: readonly Expression[]): Expression {
    const texel = this.texel(texture, address);
    if (texture.access === 'read') return texel;
    return call(this.typeName(texelType(texture)), texel, ...['0', '0', '1'].map(primary));
  }

  writeTexel(texture: StorageTexture, address: readonly Expression[], value: Expression): Expression[] {
    const stored = texture.access === 'read-write' ? postfix(value, '.x') : value;
    return [primary(`${this.texel(texture, address).text} = ${stored.text}`)];
  }

  /** The value from before goes to a variable, which an exchange cannot do without. */
  atomic({ operation }: Atomic, place: Expression, values: readonly Expression[]): Assignment {
    return (result) => [`${call(`Interlocked${capitalised(operation)}`, place, ...values, primary(result)).text};`];
  }

  extent(memory: Measure['memory']): Expression {
    const { helpers } = this;
    if (memory.space === 'image')
      return call(helpers.storageTextureSize(storageTextureType(memory), memory), this.memory(memory));
    return call(helpers.bufferLength(bufferType(memory)), this.memory(memory));
  }

  barrier(): string[] {
    const { buffers, textures } = sharedStorageOf(this.module);
    return [`${buffers || textures ? 'All' : 'Group'}MemoryBarrierWithGroupSync();`];
  }

  private texel(texture: StorageTexture, address: readonly Expression[]): Expression {
    return this.element(this.memory(texture), address.length > 1 ? call('int3', ...address) : address[0]!);
  }
}

const METHODS: Partial<Record<TextureRead['mode'], string>> = {
  implicit: 'Sample',
  bias: 'SampleBias',
  level: 'SampleLevel',
  gradient: 'SampleGrad',
  compare: 'SampleCmpLevelZero',
  gatherCompare: 'GatherCmp',
};

function methodOf(read: TextureRead): string {
  const { component } = textureOperands(read);
  if (component?.op !== 'constant') return METHODS[read.mode]!;
  return `Gather${['Red', 'Green', 'Blue', 'Alpha'][component.components[0]!]}`;
}
