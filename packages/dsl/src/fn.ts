import { MAX_PARAMETERS, VOID, type Owner, type Parameter, type ShaderFunction, type Signature } from '@mordant/ir';
import { checkKeys, checkName } from './declarations.js';
import { blaming, fail } from './errors.js';
import { HEADING, type Heading } from './function-alone.js';
import { full } from './half.js';
import { noteMade } from './javascript/state.js';
import { toType } from './recording/operands.js';
import { requireRecorder, type Recorder } from './recording/recorder.js';
import { captureSite } from './site.js';
import { wrap } from './values/objects.js';
import {
  typeOfSchema,
  type InputsOf,
  type Schema,
  type Schemas,
  type ShapeIn,
  type ValuesOf,
} from './values/schema.js';
import type { Input, RateOf, ValueOf } from './values/types.js';

export const SIGNATURE: unique symbol = Symbol('signature');

/** What `fn` takes. */
export interface FunctionDefinition<Params extends Schemas, Returns extends Schema | undefined> {
  readonly params: Params;
  readonly returns?: Returns;
  /** Receives the arguments by name. */
  body(args: ValuesOf<Params>): Returns extends Schema ? Input<ShapeIn<Returns>> : void;
}

/** A function that `fn` made. It takes its arguments by name, and its result has their rate. */
export interface ShaderFn<Params extends Schemas, Returns extends Schema | undefined> {
  <Args extends InputsOf<Params>>(
    ...args: keyof Params extends never ? [args?: Args] : [args: Args]
  ): Returns extends Schema ? ValueOf<ShapeIn<Returns>, RateOf<Args[keyof Args]>> : void;
  readonly [SIGNATURE]: Signature;
}

/**
 * Declares a real shader function, which keeps its name in the generated code. One that samples, reads a uniform or an
 * input, takes a derivative or discards is inlined instead, so that the compiler can merge and count its work.
 */
export function fn<Params extends Schemas, Returns extends Schema | undefined = undefined>(
  name: string,
  definition: FunctionDefinition<Params, Returns>,
): ShaderFn<Params, Returns> {
  checkName('a function', name);
  checkKeys('`fn`', definition, ['params', 'returns', 'body'], ['params', 'body']);
  const parameters = Object.entries(definition.params).map(([key, type]): Parameter => ({
    op: 'parameter',
    name: key,
    type: typeOfSchema(type, `Parameter \`${key}\``),
  }));
  if (parameters.length > MAX_PARAMETERS)
    fail('too-large', `\`${name}\` has more than ${MAX_PARAMETERS} parameters.`, 'Pass an array or a struct.');
  const result = definition.returns === undefined ? VOID : typeOfSchema(definition.returns, '`returns`');
  const signature: Signature = { name, parameters, result };
  const owner: Owner = { kind: 'function', name, site: captureSite() };
  const names = parameters.map((parameter) => parameter.name);
  let recording = false;

  function recordOnce(recorder: Recorder): void {
    if (recorder.functions.has(signature)) return;
    if (recording)
      fail(
        'recursion',
        `\`${name}\` calls itself, which no GPU can do.`,
        'Use a `loop`, or a plain JavaScript function that stops at a depth known at build time.',
      );
    recording = true;
    try {
      recorder.functions.set(
        signature,
        recordFunction(recorder, signature, owner, definition.body as (args: object) => unknown),
      );
    } finally {
      recording = false;
    }
  }

  function call(args: Record<string, unknown> = {}): unknown {
    const recorder = requireRecorder(`\`${name}\``);
    checkKeys(`\`${name}\``, args, names, names);
    const operands = parameters.map((parameter) =>
      toType(args[parameter.name], parameter.type, `Argument \`${parameter.name}\``),
    );
    recordOnce(recorder);
    const value = recorder.withOrigin(recorder.newOrigin(), () => recorder.call(signature, operands));
    return result === VOID ? undefined : wrap(value);
  }

  const heading: Heading = { name, site: owner.site, parameters };
  return Object.assign(call, { [SIGNATURE]: signature, [HEADING]: heading }) as ShaderFn<Params, Returns>;
}

function recordFunction(
  recorder: Recorder,
  signature: Signature,
  owner: Owner,
  body: (args: object) => unknown,
): ShaderFunction {
  const recordBody = (): void => {
    const args = Object.fromEntries(signature.parameters.map((parameter) => [parameter.name, wrap(parameter)]));
    // It is recorded once for all its callers, so it cannot take the precision of the first.
    const returned = recorder.runAs(owner, () => full(() => body(noteMade(args))));
    if (signature.result === VOID) return;
    recorder.jump(
      'return',
      blaming(owner.site, () => toType(returned, signature.result, `The result of \`${signature.name}\``)),
    );
  };
  return { signature, body: recorder.record('fn', owner.site, recordBody, { isBody: true }) };
}
