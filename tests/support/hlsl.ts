/** Calls HLSL with no declaration to write, for tests that are about something else. */

import { importHooks } from '@mordant/dsl';
import { constant, ShaderError } from '@mordant/ir';
import * as dsl from 'mordant';
import { compileHlsl } from '../../packages/importers/src/hlsl/compile.js';
import { libraryOf } from '../../packages/importers/src/library/library.js';
import { inputsOf, outputsOf, spellType } from '../../packages/importers/src/library/signatures.js';

export const frontEndOf = (text, options = {}) =>
  compileHlsl({ text, start: { file: '/test.hlsl', line: 1, column: 1 } }, options);

/** The overloads of `f`. It throws the errors of any that cannot be imported. */
export function overloadsIn(frontEnd) {
  const { overloads, faulty } = frontEnd.overloadsOf('f');
  if (faulty.length > 0) throw new ShaderError(...faulty.flatMap(({ faults }) => faults));
  return overloads;
}

function schemaOf(type) {
  if (type.kind === 'array') return dsl.arrayOf(schemaOf(type.element), type.length);
  return type.kind === 'struct' ? dsl.struct(type.name, schemasOf(type.members)) : dsl[spellType(type)];
}

const schemasOf = (fields) => Object.fromEntries(fields.map(({ name, type }) => [name, schemaOf(type)]));

/** `isGiven` chooses among the inputs. */
export function importAs(frontEnd, foreign, isGiven = () => true) {
  return libraryOf(frontEnd).fn(foreign.name, {
    params: schemasOf(inputsOf(foreign).filter(isGiven)),
    outputs: schemasOf(outputsOf(foreign)),
    returns: foreign.result.kind === 'void' ? undefined : schemaOf(foreign.result),
  });
}

/** The function `f` as one of the DSL. Its arguments may be flat lists of numbers. */
export function callerOf(source) {
  const frontEnd = frontEndOf(source);
  const [foreign] = overloadsIn(frontEnd);
  return (args = {}) => {
    const values = inputsOf(foreign)
      .filter(({ name }) => name in args)
      .map(({ name, type }) => [
        name,
        Array.isArray(args[name]) ? importHooks.wrap(constant(type, args[name].map(Math.fround))) : args[name],
      ]);
    return importAs(frontEnd, foreign, ({ name }) => name in args)(Object.fromEntries(values));
  };
}

export const run = (source, args, bindings) => dsl.evaluate(() => callerOf(source)(args), bindings);

/** Each as `line:column code: message`. */
export function faultsOf(action) {
  try {
    action();
    return [];
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    return error.diagnostics.map(
      ({ position, code, message }) => `${position.line}:${position.column} ${code}: ${message}`,
    );
  }
}

export const faultsIn = (source) => faultsOf(() => overloadsIn(frontEndOf(source)));

/** To four decimals, so that a table can state its values. */
export const rounded = (value) =>
  Array.isArray(value) ? value.map(rounded) : typeof value === 'number' ? Number(value.toFixed(4)) + 0 : value;
