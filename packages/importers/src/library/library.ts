import {
  checkKeys,
  HEADING,
  importHooks,
  type Heading,
  type Evaluable,
  type Plain,
  type Input,
  type Rate,
  type RateOf,
  type Schema,
  type ShapeIn,
  type ValueOf,
} from '@mordant/dsl';
import { changesMemory, contains, Numbering, ShaderError, VOID, type ShaderFunction, type Value } from '@mordant/ir';
import { closest } from 'fastest-levenshtein';
import {
  faultsOf,
  isResource,
  type ForeignFunction,
  type FrontEnd,
  type Resource,
  type ResourceShape,
} from './front-end.js';
import { instantiate } from './instance.js';
import { resourceFor, standIn } from './resources.js';
import {
  findMismatch,
  inputsOf,
  mayBeDeclared,
  spellDeclaration,
  typeOfDeclared,
  type Declared,
  type ResourceKind,
} from './signatures.js';

type Inputs = { readonly [name: string]: Schema | ResourceKind };
type Outputs = { readonly [name: string]: Schema };
type Nothing = Record<never, never>;

/** The signature of an imported function, as the DSL sees it. */
export interface Declaration<
  Params extends Inputs,
  Written extends Outputs,
  Returns extends Schema | undefined,
  Optional extends Outputs = Nothing,
> {
  /** Its `in` and `inout` parameters, and the uniforms that it reads. One with a default may be left out. */
  readonly params?: Params;
  /** Parameters with a default, which each call may give or leave out. */
  readonly optional?: Optional;
  /** Its `out` and `inout` parameters. */
  readonly outputs?: Written;
  readonly returns?: Returns;
}

type ArgumentsOf<Params> = {
  readonly [Name in keyof Params]: Params[Name] extends Schema
    ? Input<ShapeIn<Params[Name]>>
    : Params[Name] extends (name: string) => infer Texture
      ? Texture
      : // The type of its contents is not in the declaration, so the build checks it.
        { readonly name: string };
};

type ResultOf<Written, Returns, R extends Rate> = keyof Written extends never
  ? Returns extends Schema
    ? ValueOf<ShapeIn<Returns>, R>
    : void
  : { readonly [Name in keyof Written]: ValueOf<ShapeIn<Written[Name]>, R> } & (Returns extends Schema
      ? { readonly returned: ValueOf<ShapeIn<Returns>, R> }
      : unknown);

/** For `evaluate`. A texture is given as its declaration, and its texels come with the bindings. */
type PlainOf<Fields> = {
  -readonly [Name in keyof Fields]: Fields[Name] extends Schema
    ? Plain<ShapeIn<Fields[Name]>>
    : ArgumentsOf<Fields>[Name];
};

type PlainResultOf<Written, Returns> = keyof Written extends never
  ? Plain<ShapeIn<Returns>>
  : PlainOf<Returns extends Schema ? Written & { returned: Returns } : Written>;

/** An imported function. Arguments go by name. With outputs, the result has each of them, and `returned`. */
export type ImportedFn<Params, Written, Returns, Optional = Nothing> = Evaluable<
  PlainOf<Params> & Partial<PlainOf<Optional>>,
  PlainResultOf<Written, Returns>
> &
  (<Args extends ArgumentsOf<Params> & Partial<ArgumentsOf<Optional>>>(
    ...args: keyof Params extends never ? [args?: Args] : [args: Args]
  ) => ResultOf<Written, Returns, Params[keyof Params] extends Schema ? RateOf<Args[keyof Args]> : Rate>);

/** The functions of one source. */
export interface Library {
  /** Imports one function into the DSL. The declaration is checked against the source, and selects the overload. */
  fn<
    Params extends Inputs = Nothing,
    Written extends Outputs = Nothing,
    Returns extends Schema | undefined = undefined,
    Optional extends Outputs = Nothing,
  >(
    name: string,
    declaration: Declaration<Params, Written, Returns, Optional>,
  ): ImportedFn<Params, Written, Returns, Optional>;
}

export function libraryOf(frontEnd: FrontEnd): Library {
  function fn(name: string, declaration: Declaration<Inputs, Outputs, Schema | undefined, Outputs>): unknown {
    checkKeys('`fn`', declaration, ['params', 'optional', 'outputs', 'returns']);
    const typesOf = (fields: Inputs = {}): Declared['params'] =>
      new Map(Object.entries(fields).map(([key, type]) => [key, typeOfDeclared(type, `\`${key}\``)]));
    const declared = {
      params: typesOf({ ...declaration.params, ...declaration.optional }),
      optional: Object.keys(declaration.optional ?? {}),
      outputs: typesOf(declaration.outputs),
      returns: declaration.returns === undefined ? VOID : importHooks.typeOfSchema(declaration.returns, '`returns`'),
    };
    return callerOf(chooseOverload(frontEnd, name, declared), declared);
  }
  return { fn } as Library;
}

function chooseOverload(frontEnd: FrontEnd, name: string, declared: Declared): ForeignFunction {
  const { names } = frontEnd;
  if (!names.includes(name)) {
    const fix = names.length === 0 ? 'It defines none.' : `The nearest name is \`${closest(String(name), names)}\`.`;
    importHooks.fail('unknown-name', `The source has no function \`${name}\`.`, fix);
  }
  const { overloads, faulty } = frontEnd.overloadsOf(name);
  const matching = overloads.filter((overload) => !findMismatch(declared, overload));
  const chosen = matching.find((overload) => inputsOf(overload).length === declared.params.size) ?? matching[0];
  if (chosen) return chosen;
  const meant = mayBeDeclared(declared, faulty);
  if (meant.length > 0 || overloads.length === 0) throw new ShaderError(...faultsOf(meant.length > 0 ? meant : faulty));
  throw new ShaderError({
    code: 'signature-mismatch',
    message: `This declaration does not match \`${name}\` in the source.`,
    position: importHooks.captureSite().position(),
    notes: overloads.map((overload) => ({
      message: `Here ${findMismatch(declared, overload)}.`,
      position: overload.position,
    })),
    fix: `Declare it as ${overloads.map((overload) => `\`${spellDeclaration(overload)}\``).join(' or ')}.`,
  });
}

type Arguments = Readonly<Record<string, unknown>>;

function callerOf(foreign: ForeignFunction, { params, optional, outputs }: Declared): object {
  const names = [...params.keys()];
  const required = names.filter((name) => !optional.includes(name));
  const instances = new Map<string, ShaderFunction[]>();
  const numbering = new Numbering();
  const check = (args: Arguments): void => checkKeys(`\`${foreign.name}\``, args, names, required);

  function record(args: Arguments): Value | undefined {
    const given = new Map([...params].filter(([name]) => args[name] !== undefined));
    const resources = resourcesAmong(args, params, foreign);
    const stage = importHooks.stage();
    const key = [
      stage,
      ...given.keys(),
      ...[...resources.keys()].map((name) => numbering.of(args[name] as object)),
    ].join();
    if (!instances.has(key)) instances.set(key, instantiate(foreign, given, resources));
    const functions = instances.get(key)!;
    checkHasEffect(foreign, functions);
    const operands = functions
      .at(-1)!
      .signature.parameters.map(({ name, type }) => importHooks.toType(args[name], type, `Argument \`${name}\``));
    return importHooks.call(functions, operands);
  }

  function call(args: Arguments = {}): unknown {
    check(args);
    const result = record(args);
    const value = result && importHooks.wrap<object>(result);
    // Read at once, so that the outputs belong to the branch or loop of the call.
    return outputs.size === 0 ? value : Object.fromEntries(Object.entries(value!));
  }

  function callOnPlain(args: Arguments): Value {
    check(args);
    const members = [...params].flatMap(([name, type]) =>
      isResource(type) || args[name] === undefined ? [] : { name, type },
    );
    const plain = Object.fromEntries(members.map(({ name }) => [name, args[name]]));
    return (
      record({ ...args, ...importHooks.fromPlain(foreign.name, members, plain) }) ??
      importHooks.fail(
        'type-mismatch',
        `\`${foreign.name}\` has no result and no outputs to evaluate.`,
        'Evaluate a callback that calls it and returns a value.',
      )
    );
  }

  const heading: Heading = {
    name: foreign.name,
    site: { position: () => foreign.position },
    parameters: [...params].flatMap(([name, type]) => (isResource(type) ? [] : { name, type })),
    resources: () =>
      Object.fromEntries(
        foreign.parameters.flatMap(({ name, type }) => (isResource(type) ? [[name, standIn(name, type)]] : [])),
      ),
  };
  return Object.assign(call, { [importHooks.CALL_ON_PLAIN]: callOnPlain, [HEADING]: heading });
}

/** Such a call is meant to prepare a later one, which would not see what it has done. */
function checkHasEffect({ name, hasState }: ForeignFunction, functions: readonly ShaderFunction[]): void {
  const acts = ({ body }: ShaderFunction): boolean =>
    contains(body, (instruction) => instruction.op === 'discard' || changesMemory(instruction));
  if (hasState && functions.at(-1)!.signature.result === VOID && !functions.some(acts))
    importHooks.fail(
      'unsupported',
      `\`${name}\` only sets variables of its source, which are reset in each call from the DSL.`,
      'Write one function in the source that calls this one and then those that read the variables, and import that.',
    );
}

function resourcesAmong(
  args: Arguments,
  params: Declared['params'],
  { parameters }: ForeignFunction,
): Map<string, Resource> {
  const resources = new Map<string, Resource>();
  for (const { name, type } of parameters)
    if (isResource(type)) resources.set(name, resourceFor(name, args[name], params.get(name) as ResourceShape, type));
  return resources;
}
