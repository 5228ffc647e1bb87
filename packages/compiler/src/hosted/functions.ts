/** Splits the stages that were read back from SPIR-V into the functions that a host's wrapper calls. */

import {
  byPlacement,
  HOST_BLOCK,
  HOST_TEXTURES,
  hostValueAt,
  instructionsOf,
  interfaceOf,
  isFilledWith,
  isKernelInstruction,
  isLocation,
  lackedBy,
  revise,
  rewriteModule,
  ShaderError,
  U32,
  validate,
  type BuiltPass,
  type BuiltVariant,
  type Host,
  type HostedFunction,
  type HostedPass,
  type HostedTexture,
  type HostedVariant,
  type HostFunctionName,
  type Instruction,
  type Load,
  type Module,
  type Origin,
  type Rewriter,
  type StageVariable,
  type TextureRead,
  type Value,
} from '@mordant/ir';
import { perLightIn, removeDeadCode, splitLight } from '@mordant/passes';
import { describeFunction, FunctionVariables, namesOfOutputs, type OwnNames } from './function-variables.js';
import { Uniforms } from './uniforms.js';

/** Throws for whatever the host lacks. */
export function splitIntoFunctions(built: BuiltVariant, host: Host): HostedVariant {
  const splitter = new Splitter(built, host);
  const passes = built.passes.map((pass) => splitter.split(pass));
  const textures = [...splitter.textures.values()]
    .filter(({ texture }) => !Object.values<string>(HOST_TEXTURES).includes(texture.name))
    .toSorted((a, b) => byPlacement(a.texture, b.texture));
  return { variant: built.variant, uniforms: splitter.uniforms.used, textures, passes };
}

/** What a light may not decide: a host may run `light` any number of times, and takes only its response. */
const leaksFromLight = (instruction: Instruction): boolean =>
  instruction.op === 'discard' ||
  (instruction.op === 'store' && instruction.variable.space === 'output' && hostValueAt(instruction) !== 'response');

/** The engine's hooks load its values, so the part that wants one shows only in what uses it. */
function withUsers(instruction: Instruction, { body }: Module): Origin[] {
  const reached = new Set<Value>([instruction]);
  const users = instructionsOf(body).filter(
    (user) => user.operands.some((used) => reached.has(used)) && reached.add(user),
  );
  return [instruction, ...users].flatMap(({ origins }) => origins);
}

class Splitter {
  readonly uniforms: Uniforms;
  readonly textures = new Map<string, HostedTexture>();

  constructor(
    private readonly built: BuiltVariant,
    private readonly host: Host,
  ) {
    this.uniforms = new Uniforms(built);
  }

  split(built: BuiltPass): HostedPass {
    const fragment = built.stages.fragment!.module;
    const perLight = perLightIn(fragment.body);
    const leak = instructionsOf(fragment.body).find((one) => perLight.has(one) && leaksFromLight(one));
    if (leak) this.refuse('a way for one light to discard a pixel or to change its surface', leak);
    const split = perLight.size > 0 ? splitLight(fragment) : undefined;
    const stage = built.stages.vertex!.module;
    const [varyings, carried] = [
      namesOfOutputs('varying', stage),
      namesOfOutputs('carried', split?.surface ?? fragment),
    ];
    const vertex = this.finish('vertex', stage, built, { output: varyings });
    const surface = this.finish('surface', split?.surface ?? fragment, built, { input: varyings, output: carried });
    const ownOutputsOf = ({ module }: HostedFunction): StageVariable[] =>
      interfaceOf(module).outputs.filter(({ slot }) => isLocation(slot));
    return {
      pass: built.pass,
      lighting: split ? 'own' : surface.outputs.albedo ? 'standard' : 'none',
      vertex,
      surface,
      light: split && this.finish('light', split.light, built, { input: carried }),
      varyings: ownOutputsOf(vertex),
      carried: ownOutputsOf(surface),
    };
  }

  private finish<Name extends HostFunctionName>(
    name: Name,
    given: Module,
    pass: BuiltPass,
    names: OwnNames,
  ): HostedFunction<Name> {
    const variables = new FunctionVariables(names);
    const toggles = new Map<Value, Value>();
    const rewritten = rewriteModule(given, (instruction, rewriter) => {
      if (isKernelInstruction(instruction)) return this.refuse('storage buffers', instruction);
      if (instruction.op === 'texture') return rewriter.emit(this.withDeclarations(instruction, pass));
      if (instruction.op === 'apply' && instruction.builtin === 'ne' && isFilledWith(instruction.operands[1]!, 0))
        return toggles.get(instruction.operands[0]!) ?? rewriter.emit(instruction);
      if (instruction.op !== 'load' && instruction.op !== 'store') return rewriter.keep(instruction);
      if (instruction.op === 'store' || instruction.variable.space !== 'uniform')
        return rewriter.emit(variables.access(instruction));
      const value = this.loadUniform(instruction, variables, rewriter);
      if (value.type === instruction.type) return value;
      const stored = rewriter.convert(value, U32.scalar);
      toggles.set(stored, value);
      return stored;
    });
    const module = removeDeadCode(rewritten);
    validate(module);
    for (const instruction of instructionsOf(...module.functions.map(({ body }) => body), module.body)) {
      const need = this.host.lacksFor(instruction, name);
      if (need !== undefined) this.refuse(need, { origins: withUsers(instruction, module) });
    }
    return describeFunction(module);
  }

  private loadUniform(load: Load, variables: FunctionVariables, rewriter: Rewriter): Value {
    if (load.variable.type.name === this.built.materialBlock.variable.type.name)
      return this.uniforms.load(load, rewriter);
    const { name } = load.variable.type;
    if (name !== HOST_BLOCK.type.name) this.refuse(`the uniform block \`${name}\``, load, 'Make its fields parameters');
    const [member, ...path] = load.operands;
    return rewriter.load(variables.ofFrame(member!.op === 'constant' ? member!.components[0]! : 0), path);
  }

  /** SPIR-V has no colour spaces, sampler states or bakes. */
  private withDeclarations(read: TextureRead, { resources }: BuiltPass): TextureRead {
    const texture = resources.textures.find(({ name }) => name === read.texture.name)!.resource;
    const sampler = resources.samplers.find(({ name }) => name === read.sampler?.name)?.resource;
    const [unsampled, key] = [`${texture.name} `, `${texture.name} ${sampler?.name ?? ''}`];
    const isKnown = [...this.textures.values()].some((known) => known.texture === texture);
    if (sampler) this.textures.delete(unsampled);
    if (sampler || !isKnown) this.textures.set(key, { texture, sampler });
    return revise(read, { texture, sampler });
  }

  private refuse(need: string, code: Pick<Instruction, 'origins'>, fix?: string): never {
    throw new ShaderError(lackedBy(this.host, need, code, fix));
  }
}
