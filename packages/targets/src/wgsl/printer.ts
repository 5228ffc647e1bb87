import {
  contains,
  extentType,
  interfaceOf,
  isLayered,
  isUnbounded,
  sharedStorageOf,
  type Measure,
  type Module,
  type Sample,
  type StageVariable,
  type StorageTexture,
  type StructType,
  type Texture,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Variable,
} from '@mordant/ir';
import { printFunction, printStatements } from '../text/body-printer.js';
import { aggregatesOf, indent, paragraphs, type Dialect } from '../text/dialect.js';
import { call, postfix, prefix, present, primary, type Expression } from '../text/expression.js';
import { Names } from '../text/names.js';
import { spellAtomic } from './atomics.js';
import { isReservedInWgsl, isWgslKeyword } from './reserved.js';
import { declareResources, resourcesOf, type Resource } from './resources.js';
import { WGSL_SPELLINGS } from './spellings.js';
import { attributesOf } from './stage-variables.js';
import { WGSL_SYNTAX } from './syntax.js';
import { spellSample } from './textures.js';
import { declareStruct, WgslTypes } from './types.js';

export const ENTRY_POINT = 'main';

export class WgslPrinter implements Dialect {
  readonly spellings = WGSL_SPELLINGS;
  readonly syntax = WGSL_SYNTAX;
  readonly suffixes = { float: '', half: '' };
  readonly castsPrecision = false;
  readonly atomic = spellAtomic;
  readonly loopPrefix = [];
  readonly discard: readonly string[];
  readonly types: WgslTypes;
  private readonly fields = { input: new Names(isWgslKeyword), output: new Names(isWgslKeyword) };
  private readonly holders: Record<StageVariable['space'], string>;

  constructor(
    private readonly module: Module,
    private readonly plainDepths: ReadonlySet<string> = new Set(),
    readonly names = new Names(isReservedInWgsl),
  ) {
    this.types = new WgslTypes(names);
    this.names.claim(ENTRY_POINT);
    // Tools show resources by name, so resources choose their names first.
    for (const resource of resourcesOf(module)) this.memory(resource);
    this.holders = { input: this.names.claim('in'), output: this.names.claim('out') };
    // A discarded pixel runs on as a helper invocation, so it must be kept out of a loop that might never end.
    const exit = interfaceOf(module).outputs.length > 0 ? `return ${this.holders.output};` : 'return;';
    this.discard = contains(module.body, isUnbounded) ? ['discard;', exit] : ['discard;'];
  }

  print(): string {
    const { module, types } = this;
    const nested = new Set(aggregatesOf(module));
    const structs = [...new Set([...nested, ...interfaceOf(module).blocks.map(({ type }) => type)])].flatMap((type) =>
      type.kind === 'struct' ? [types.structDeclaration(type, nested.has(type))] : [],
    );
    for (const { signature } of module.functions) this.names.of(signature, signature.name);
    const { interfaces, entry } = this.entryPoint();
    return paragraphs([
      ...structs,
      ...interfaces,
      declareResources(
        module,
        types,
        (resource) => this.memory(resource).text,
        (texture) => this.isDepthType(texture),
      ),
      // A pipeline that states no value for one gets 0.
      interfaceOf(module).looseUniforms.map((one) => `override ${this.declare(one.type, this.global(one).text)} = 0;`),
      ...module.functions.map((shaderFunction) => printFunction(this, shaderFunction)),
      entry,
    ]);
  }

  typeName(type: Type): string {
    return this.types.name(type);
  }

  declare(type: Type, name: string): string {
    return `${name}: ${this.typeName(type)}`;
  }

  construct(type: Type, parts: readonly Expression[]): Expression {
    return call(this.typeName(type), ...parts);
  }

  global(variable: Variable): Expression {
    const isField = variable.space === 'output' || (variable.space === 'input' && typeof variable.slot === 'number');
    return primary(
      isField
        ? `${this.holders[variable.space]}.${this.fieldName(variable)}`
        : this.names.ofResource(variable, variable.name),
    );
  }

  member(whole: Expression, type: StructType, index: number): Expression {
    return postfix(whole, `.${this.types.members.of(type, index)}`);
  }

  element(whole: Expression, index: Expression): Expression {
    return postfix(whole, `[${index.text}]`);
  }

  texture(read: TextureRead, operands: TextureOperands<Expression>, offset: Expression | undefined): Expression {
    const { texture, sampler, mode, type } = read;
    if (mode === 'size') return this.size(texture, type, operands.level!);
    if (mode === 'levels') return call('i32', call('textureNumLevels', this.memory(texture)));
    const handles = present(this.memory(texture), sampler && this.memory(sampler));
    return spellSample(read as Sample, this.isDepthType(texture), handles, operands, offset);
  }

  memory(resource: Resource): Expression {
    return primary(this.names.ofResource(resource, resource.name));
  }

  readTexel(texture: StorageTexture, address: readonly Expression[]): Expression {
    return call('textureLoad', this.memory(texture), ...address);
  }

  writeTexel(texture: StorageTexture, address: readonly Expression[], value: Expression): Expression[] {
    return [call('textureStore', this.memory(texture), ...address, value)];
  }

  extent(memory: Measure['memory']): Expression {
    return memory.space === 'buffer'
      ? call('arrayLength', prefix('&', this.memory(memory)))
      : this.size(memory, extentType(memory));
  }

  barrier(): string[] {
    const { buffers, textures } = sharedStorageOf(this.module);
    return [
      ...(buffers ? ['storageBarrier();'] : []),
      ...(textures ? ['textureBarrier();'] : []),
      'workgroupBarrier();',
    ];
  }

  /** Built-in inputs are parameters of their own. In a struct with any other, the workgroup's id would not count as uniform. */
  private entryPoint(): { interfaces: string[][]; entry: string[] } {
    const { module, holders } = this;
    const { stage, workgroupSize } = module;
    const { inputs, outputs } = interfaceOf(module);
    const stageName = stage === 'vertex' ? 'Vertex' : 'Fragment';
    const [inputType, outputType] = [this.names.claim(`${stageName}Input`), this.names.claim(`${stageName}Output`)];
    const declared = (variable: StageVariable, name: string): string =>
      `${attributesOf(variable, stage)} ${this.declare(variable.type, name)}`;
    const struct = (name: string, variables: readonly StageVariable[]): string[] =>
      declareStruct(
        name,
        variables.map((variable) => declared(variable, this.fieldName(variable))),
      );

    const located = inputs.filter(({ slot }) => typeof slot === 'number');
    const parameters = [
      ...(located.length > 0 ? [`${holders.input}: ${inputType}`] : []),
      ...inputs.filter(({ slot }) => typeof slot !== 'number').map((input) => declared(input, this.global(input).text)),
    ];
    const list = parameters.length > 1 ? `\n${indent(parameters).join(',\n')},\n` : parameters.join();
    const statements = printStatements(this, module.body);
    const returns = outputs.length > 0;
    const entry = [
      `@${stage}${workgroupSize ? ` @workgroup_size(${workgroupSize.join(', ')})` : ''}`,
      `${this.syntax.heading(ENTRY_POINT, list, returns ? outputType : '')} {`,
      ...indent(
        returns ? [`var ${holders.output}: ${outputType};`, ...statements, `return ${holders.output};`] : statements,
      ),
      '}',
    ];
    return { interfaces: [struct(inputType, located), struct(outputType, outputs)], entry };
  }

  private size(texture: Texture | StorageTexture, type: Type, ...level: Expression[]): Expression {
    const handle = this.memory(texture);
    const sides = call('textureDimensions', handle, ...level);
    const hasLayers = isLayered(texture.dimension);
    return call(this.typeName(type), hasLayers ? call('vec3u', sides, call('textureNumLayers', handle)) : sides);
  }

  private isDepthType({ depth, name }: Texture): boolean {
    return depth && !this.plainDepths.has(name);
  }

  private fieldName(variable: StageVariable): string {
    return this.fields[variable.space].of(variable, variable.name);
  }
}
