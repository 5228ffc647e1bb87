/**
 * A library of GLSL functions. glslang compiles only what an entry point calls, so each function gets a `main` that
 * passes it global variables. Those, and the uniforms, are then bound to the caller's arguments.
 */

import {
  append,
  FlowBuilder,
  getOrInsert,
  ShaderError,
  STORAGE_FORMATS,
  VOID,
  type Block,
  type LocalVariable,
  type Signature,
  type StorageTexture,
  type Type,
  type Value,
} from '@mordant/ir';
import { SpirvRoutine, type Outside } from '@mordant/spirv';
import {
  isResource,
  type Argument,
  type BufferArgument,
  type FaultyOverload,
  type ForeignFunction,
  type ForeignParameter,
  type FrontEnd,
  type Overloads,
  type TextureArgument,
} from '../library/front-end.js';
import type { Compile } from '../library/language.js';
import { standInBuffer, standInImage } from '../library/resources.js';
import { fault } from '../text/source.js';
import { spell, type Token } from '../text/tokens.js';
import {
  has,
  headingOf,
  isSampler,
  membersOf,
  parseDeclaration,
  splitTopLevel,
  tokensAt,
  type Heading,
} from './declarations.js';
import { compileGlsl, type Compiled } from './glslang.js';
import { Pruner } from './pruning.js';
import { readUnit } from './shader.js';
import { markWords, unmarked } from './vocabulary.js';

const [ARGUMENT, RETURNED] = ['mordant1', 'mordant2'];

const LATE_FUNCTION = /^texture(?:Gather(?:Offset)?|QueryLevels)$/;
const LATE_TYPE = /^[iu]?(?:sampler(?:1D(?:Array)?|CubeArray)(?:Shadow)?|image[123]D(?:Array)?)$/;

/** Libraries seldom state a version, and most keep to what all versions share. */
function guessVersion(tokens: readonly Token[], functions: ReadonlySet<string>): number {
  // Before they were keywords, an author could use any of these as a name.
  const isLate = ({ text }: Token, index: number): boolean =>
    (LATE_FUNCTION.test(text) && tokens[index + 1]?.text === '(' && !functions.has(text)) ||
    (LATE_TYPE.test(text) && tokens[index + 1]?.kind === 'word') ||
    (text === 'buffer' && tokens[index + 2]?.text === '{');
  if (tokens.some(isLate)) return 430;
  const isOld =
    tokens.some(({ text }) => /^(?:varying|texture(?:2D|Cube)\w*)$/.test(text)) ||
    ['round', 'inverse', 'transpose', 'trunc', 'tanh'].some((name) => functions.has(name));
  return isOld ? 100 : 300;
}

/** The caller knows where its pixel's colour comes from, so a subpass input is that colour, and its load does nothing. */
function withSubpassColors(tokens: readonly Token[]): readonly Token[] {
  const isType = ({ text }: Token, index: number): boolean =>
    /^[iu]?subpassInput$/.test(text) && tokens[index + 1]?.kind === 'word';
  if (!tokens.some(isType)) return tokens;
  return tokens.flatMap((token, index) => {
    if (isType(token, index)) return { ...token, text: token.text.replace('subpassInput', 'vec4') };
    return token.text === 'subpassLoad' ? [] : token;
  });
}

export const compileFunctions: Compile = (source, options): FrontEnd => {
  const unit = readUnit(source, options, 300);
  const defined = new Set(splitTopLevel(unit.tokens).flatMap((item) => headingOf(item)?.name.text ?? []));
  const version = unit.isStated ? unit.version : guessVersion(unit.tokens, defined);
  const items = splitTopLevel(markWords(withSubpassColors(unit.tokens), version, unit.extensions));
  const uniforms = new Set<string>();
  const shared = items.flatMap((item, index) => asLibraryItems(item, index, uniforms));
  const headings = shared.flatMap((item) => headingOf(item) ?? []);
  const pruner = new Pruner(shared, (tokens) => compileGlsl(unit.plainHeader, tokens, 'fragment', unmarked));
  const families = new Map<string, Overloads>();

  function parametersOf(heading: Heading): ForeignParameter[] | undefined {
    const compiled = pruner.compileHeading(entryPointFor(heading, items.length), heading.item);
    try {
      return compiled && open(heading, compiled, uniforms).parameters.filter(({ type }) => !isResource(type));
    } catch (error) {
      if (error instanceof ShaderError) return undefined;
      throw error;
    }
  }

  function openAll(name: string): Overloads {
    const [overloads, faulty]: [ForeignFunction[], FaultyOverload[]] = [[], []];
    for (const heading of headings.filter((candidate) => unmarked(candidate.name.text) === name)) {
      try {
        overloads.push(open(heading, pruner.compileMain(entryPointFor(heading, items.length), heading.item), uniforms));
      } catch (error) {
        if (!(error instanceof ShaderError)) throw error;
        // glslang has no line for a function that is called and never defined.
        const faults = error.diagnostics.map((found) => ({
          ...found,
          position: found.position ?? heading.name.position,
        }));
        faulty.push({ faults, parameters: () => parametersOf(heading) });
      }
    }
    return { overloads, faulty };
  }
  return {
    names: [...defined].filter((name) => name !== 'main'),
    overloadsOf: (name) => getOrInsert(families, name, () => openAll(name)),
  };
};

/** Uniforms and inputs become plain globals, except for textures. The source's own `main` stays out of the way. */
function asLibraryItems(item: readonly Token[], binding: number, uniforms: Set<string>): (readonly Token[])[] {
  if (item.at(-1)!.text !== ';') return headingOf(item)?.name.text === 'main' ? [] : [item];
  const declaration = parseDeclaration(item.slice(0, -1));
  if (has(declaration, 'buffer')) {
    for (const { text } of membersOf(declaration)) uniforms.add(unmarked(text));
    return [[...tokensAt(item[0]!, `layout(binding = ${binding})`), ...item]];
  }
  if (!has(declaration, 'uniform', 'in', 'attribute', 'varying', 'out')) return [item];
  const { type, declarators } = declaration;
  const opening = type.findIndex(({ text }) => text === '{');
  if (opening >= 0 && declarators.length === 0)
    return splitTopLevel(type.slice(opening + 1, -1)).flatMap((member) =>
      asLibraryItems([...tokensAt(member[0]!, 'uniform'), ...member], binding, uniforms),
    );
  for (const { name } of has(declaration, 'out') ? [] : declarators) uniforms.add(unmarked(name.text));
  const prefix = isSampler(declaration)
    ? `layout(${[...declaration.layout.map(spell), `binding = ${binding}`].join(', ')}) uniform`
    : opening >= 0 && type[0]!.text !== 'struct'
      ? 'struct'
      : '';
  return declarators.map(({ name, tokens }) => [...tokensAt(name, prefix), ...type, ...tokens, ...tokensAt(name, ';')]);
}

function entryPointFor({ name, result, parameters }: Heading, firstBinding: number): Token[] {
  const at = (text: string): Token[] => tokensAt(name, text);
  const variables = parameters.flatMap((parameter, index) => [
    ...at(isSampler(parameter) ? `layout(binding = ${firstBinding + index}) uniform` : ''),
    ...parameter.type,
    ...at(`${ARGUMENT}${index}`),
    ...(parameter.declarators[0]?.tokens.slice(1) ?? []),
    ...at(';'),
  ]);
  const returns = result.at(-1)!.text !== 'void';
  const call = `${name.text}(${parameters.map((_, index) => ARGUMENT + index).join(', ')});`;
  return [
    ...variables,
    ...(returns ? [...result, ...at(`${RETURNED};`)] : []),
    ...at(`void main() { ${returns ? `${RETURNED} = ` : ''}${call} }`),
  ];
}

function open(heading: Heading, { words, ...compiled }: Compiled, uniforms: ReadonlySet<string>): ForeignFunction {
  const { position } = heading.name;
  const name = unmarked(heading.name.text);
  const routine = new SpirvRoutine(words, {
    owner: { kind: 'function', name, site: { position: () => position } },
    ...compiled,
    rename: unmarked,
  });
  const { types, elements, hasState } = findTypes(
    routine,
    (variable) => variable.startsWith(ARGUMENT) || variable === RETURNED || uniforms.has(variable),
  );

  /** The variable itself, or the elements that are reached of an array of textures. */
  const reached = (variable: string): string[] =>
    types.has(variable) ? [variable] : [...new Set(elements.get(variable))].toSorted(byNumbers);
  const declared = heading.parameters.flatMap((parameter, index) =>
    reached(ARGUMENT + index).map((variable): [string, ForeignParameter] => [
      variable,
      {
        name: variable.replace(ARGUMENT + index, unmarked(parameter.declarators[0]?.name.text ?? `parameter${index}`)),
        type: types.get(variable)!,
        direction: has(parameter, 'inout') ? 'inout' : has(parameter, 'out') ? 'out' : 'in',
        isOptional: false,
      },
    ]),
  );
  const read = [...uniforms].flatMap(reached);
  const hidden = read.find((uniform) => declared.some(([, parameter]) => parameter.name === uniform));
  if (hidden)
    fault(
      'unsupported',
      `\`${name}\` has a parameter \`${hidden}\`, and also reaches the uniform of that name.`,
      position,
      'Rename one of them.',
    );
  const parameters = new Map([
    ...declared,
    ...read.map((uniform): [string, ForeignParameter] => [
      uniform,
      { name: uniform, type: types.get(uniform)!, direction: 'in', isOptional: false },
    ]),
  ]);
  const result = (types.get(RETURNED) ?? VOID) as Type;
  const bodies = new Map<Signature, Block>();
  return {
    name,
    position,
    parameters: [...parameters.values()],
    result,
    hasState,
    bodyOf: (callee) => bodies.get(callee)!,
    emit(builder, args) {
      const returned: LocalVariable = { space: 'local', name: 'result', type: result };
      const bound = new Map(
        [...parameters].map(([variable, parameter], index) => [variable, hold(builder, parameter, args[index])]),
      );
      const outside: Outside = {
        local: (variable) => (variable === RETURNED ? returned : (bound.get(variable) as LocalVariable | undefined)),
        texture: (variable) => bound.get(variable) as TextureArgument,
        image: (variable) => bound.get(variable) as StorageTexture,
        buffer: (variable) => bound.get(variable) as BufferArgument,
      };
      for (const { signature, body } of routine.emit(builder, outside)) bodies.set(signature, body);
      return result === VOID ? undefined : builder.load(returned);
    },
  };
}

const byNumbers = (a: string, b: string): number => a.length - b.length || Number(a > b) - Number(a < b);

/** Reads the function once with nothing bound, to see what it asks for. */
function findTypes(
  routine: SpirvRoutine,
  isOutside: (variable: string) => boolean,
): { types: Map<string, ForeignParameter['type']>; elements: Map<string, string[]>; hasState: boolean } {
  const elements = new Map<string, string[]>();
  const types = new Map<string, ForeignParameter['type']>();
  let hasState = false;
  routine.emit(new FlowBuilder(), {
    local(variable, type) {
      if (isOutside(variable)) types.set(variable, type);
      else hasState = true;
      return undefined;
    },
    buffer(variable, element) {
      types.set(variable, { kind: 'buffer', element });
      return standInBuffer(variable, element);
    },
    image(variable, { dimension, format }, whole) {
      const { scalar } = STORAGE_FORMATS[format];
      types.set(variable, { kind: 'image', dimension, scalar });
      append(elements, whole, variable);
      return standInImage(variable, dimension, scalar);
    },
    texture(variable, image, whole) {
      types.set(variable, { kind: 'texture', ...image });
      append(elements, whole, variable);
      return { texture: { name: variable, ...image }, sampler: { name: variable } };
    },
  });
  return { types, elements, hasState };
}

function hold(builder: FlowBuilder, { name, type, direction }: ForeignParameter, argument: Argument): Argument {
  if (isResource(type) || direction !== 'in') return argument;
  const local: LocalVariable = { space: 'local', name, type };
  builder.store(local, argument as Value);
  return local;
}
