/**
 * A library of GLSL functions. glslang compiles only what an entry point calls, so each function gets a `main` that
 * passes it global variables. Those, and the uniforms, are then bound to the caller's arguments.
 */

import {
  FlowBuilder,
  getOrInsert,
  VOID,
  type Block,
  type LocalVariable,
  type Signature,
  type Type,
  type Value,
} from '@mordant/ir';
import { SpirvRoutine, type Outside } from '@mordant/spirv';
import type { Argument, ForeignFunction, ForeignParameter, FrontEnd, TextureArgument } from '../library/front-end.js';
import type { Compile } from '../library/language.js';
import { fault } from '../text/source.js';
import { splitAtCommas, type Token } from '../text/tokens.js';
import {
  has,
  isSampler,
  parseDeclaration,
  skipBrackets,
  splitTopLevel,
  tokensAt,
  type Declaration,
} from './declarations.js';
import { compileGlsl } from './glslang.js';
import { readUnit, VULKAN_HEADER } from './shader.js';
import { markWords, unmarked } from './vocabulary.js';

const [ARGUMENT, RETURNED] = ['mordant1', 'mordant2'];

interface Heading {
  readonly name: Token;
  readonly result: readonly Token[];
  readonly parameters: readonly Declaration[];
}

/** Libraries seldom state a version, and most keep to what all versions share. */
function guessVersion(tokens: readonly Token[], functions: ReadonlySet<string>): number {
  const isOld =
    tokens.some(({ text }) => /^(?:varying|texture(?:2D|Cube)\w*)$/.test(text)) ||
    ['round', 'inverse', 'transpose', 'trunc', 'tanh'].some((name) => functions.has(name));
  return isOld ? 100 : 300;
}

export const compileFunctions: Compile = (source, options): FrontEnd => {
  const unit = readUnit(source, options, 300);
  const defined = new Set(splitTopLevel(unit.tokens).flatMap((item) => headingOf(item)?.name.text ?? []));
  const items = splitTopLevel(
    markWords(unit.tokens, unit.isStated ? unit.version : guessVersion(unit.tokens, defined)),
  );
  const headings = items.flatMap((item) => headingOf(item) ?? []);
  const uniforms = new Set<string>();
  const shared = items.flatMap((item, index) => asLibraryItem(item, index, uniforms));
  const overloads = new Map<string, ForeignFunction[]>();
  return {
    names: [...defined].filter((name) => name !== 'main'),
    overloadsOf(name) {
      const own = headings.filter((heading) => unmarked(heading.name.text) === name);
      return getOrInsert(overloads, name, () => own.map((heading) => open(heading, shared, items.length, uniforms)));
    },
  };
};

function headingOf(item: readonly Token[]): Heading | undefined {
  const opening = item.findIndex(({ text }) => text === '(');
  if (item.at(-1)!.text !== '}' || opening < 2) return undefined;
  const list = item.slice(opening + 1, skipBrackets(item, opening) - 1);
  const parameters =
    list.length === 0 || (list.length === 1 && list[0]!.text === 'void')
      ? []
      : splitAtCommas(list).map(parseDeclaration);
  return { name: item[opening - 1]!, result: item.slice(0, opening - 1), parameters };
}

/** Uniforms and inputs become plain globals, except for textures. The source's own `main` stays out of the way. */
function asLibraryItem(item: readonly Token[], binding: number, uniforms: Set<string>): readonly Token[] {
  if (item.at(-1)!.text !== ';') return headingOf(item)?.name.text === 'main' ? [] : item;
  const declaration = parseDeclaration(item.slice(0, -1));
  if (!has(declaration, 'uniform', 'in', 'attribute', 'varying', 'out')) return item;
  const { type, declarators } = declaration;
  const opening = type.findIndex(({ text }) => text === '{');
  if (opening >= 0 && declarators.length === 0)
    return splitTopLevel(type.slice(opening + 1, -1)).flatMap((member) =>
      asLibraryItem([...tokensAt(member[0]!, 'uniform'), ...member], binding, uniforms),
    );
  for (const { name } of has(declaration, 'out') ? [] : declarators) uniforms.add(unmarked(name.text));
  const prefix = isSampler(declaration)
    ? `layout(binding = ${binding}) uniform`
    : opening >= 0 && type[0]!.text !== 'struct'
      ? 'struct'
      : '';
  return declarators.flatMap(({ name, tokens }) => [
    ...tokensAt(name, prefix),
    ...type,
    ...tokens,
    ...tokensAt(name, ';'),
  ]);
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

function open(
  heading: Heading,
  shared: readonly Token[],
  firstBinding: number,
  uniforms: ReadonlySet<string>,
): ForeignFunction {
  const { position } = heading.name;
  const name = unmarked(heading.name.text);
  const { words, ...compiled } = compileGlsl(
    [VULKAN_HEADER],
    [...shared, ...entryPointFor(heading, firstBinding)],
    'fragment',
    unmarked,
  );
  const routine = new SpirvRoutine(words, {
    owner: { kind: 'function', name, site: { position: () => position } },
    ...compiled,
    rename: unmarked,
  });
  const { types, hasState } = findTypes(
    routine,
    (variable) => variable.startsWith(ARGUMENT) || variable === RETURNED || uniforms.has(variable),
  );

  const declared = heading.parameters.map((parameter, index): [string, ForeignParameter] => [
    ARGUMENT + index,
    {
      name: unmarked(parameter.declarators[0]?.name.text ?? `parameter${index}`),
      type: types.get(ARGUMENT + index)!,
      direction: has(parameter, 'inout') ? 'inout' : has(parameter, 'out') ? 'out' : 'in',
      isOptional: false,
    },
  ]);
  const read = [...uniforms].filter((uniform) => types.has(uniform));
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
        handle: (variable) => bound.get(variable) as TextureArgument,
      };
      for (const { signature, body } of routine.emit(builder, outside)) bodies.set(signature, body);
      return result === VOID ? undefined : builder.load(returned);
    },
  };
}

/** Reads the function once with nothing bound, to see what it asks for. */
function findTypes(
  routine: SpirvRoutine,
  isOutside: (variable: string) => boolean,
): { types: Map<string, ForeignParameter['type']>; hasState: boolean } {
  const types = new Map<string, ForeignParameter['type']>();
  let hasState = false;
  routine.emit(new FlowBuilder(), {
    local(variable, type) {
      if (isOutside(variable)) types.set(variable, type);
      else hasState = true;
      return undefined;
    },
    handle(variable, { image }) {
      types.set(variable, { kind: 'texture', ...image! });
      return { texture: { name: variable, ...image! }, sampler: { name: variable } };
    },
  });
  return { types, hasState };
}

function hold(builder: FlowBuilder, { name, type, direction }: ForeignParameter, argument: Argument): Argument {
  if (type.kind === 'texture' || direction !== 'in') return argument;
  const local: LocalVariable = { space: 'local', name, type };
  builder.store(local, argument as Value);
  return local;
}
