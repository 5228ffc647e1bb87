/** Properties that are computed each time they are read. */

import { fail } from '../errors.js';

export function failWrite(subject: string): never {
  return fail(
    'read-only',
    `${subject} cannot be assigned to: shader values, inputs and uniforms never change.`,
    'Assign a whole vector, as in `vertex.position += vec3(0, lift, 0)`. Or copy the value into a `variable`, whose `value` and `.at(index).value` can change.',
  );
}

/** The same object, but to assign to a field is an error that says what to do instead. */
export const unassignable = <T extends object>(name: string, object: T, fix: string): T =>
  new Proxy(object, {
    set: (_, key) => fail('read-only', `\`${name}.${String(key)}\` cannot be assigned to here.`, fix),
  });

/** Were `length` merely undefined, a JavaScript loop up to it would run no iteration. */
export function failLength(
  subject: string,
  fix = 'Use `length(value)` for its magnitude, or a number for its size.',
): never {
  return fail('not-an-array', `${subject} has no \`length\` in JavaScript.`, fix);
}

function failIndex(): never {
  return fail(
    'not-an-array',
    'A shader value is not a JavaScript array, so `[index]` gives nothing.',
    'Use `.at(index)`.',
  );
}

/** For the same reason, the first few indices are errors too. */
export const NO_INDICES: PropertyDescriptorMap = Object.fromEntries(
  [0, 1, 2, 3].map((index) => [index, { get: failIndex, set: failIndex }]),
);

/** Assigning to it is an error in words that fit shaders, where JavaScript's own would speak of a missing setter. */
export function readOnly<T>(name: string, get: (this: T) => unknown): PropertyDescriptor {
  return { get, set: failWrite.bind(undefined, `\`${name}\``), enumerable: true };
}

const SOURCE = Symbol('source');

/**
 * Makes objects whose fields are read from a source. They share their getters: V8 keeps a getter with the object's shape,
 * in its old generation, so one that held a source would keep a whole recording alive.
 */
export function lazyRecord<Source>(
  fields: readonly (readonly [string, (source: Source) => unknown])[],
): (source: Source) => object {
  const properties = fields.map(([name, read]) => {
    const get = function (this: { [SOURCE]: Source }): unknown {
      return read(this[SOURCE]);
    };
    return [name, readOnly(name, get)] as const;
  });
  return (source) => {
    const record = Object.defineProperty({}, SOURCE, { value: source });
    for (const [name, property] of properties) Object.defineProperty(record, name, property);
    return record;
  };
}
