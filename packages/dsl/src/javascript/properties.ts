/** Changes to an object's properties, by any syntax. */

import { isShaderValue, refuseTest } from './decisions.js';
import { saveObject } from './snapshots.js';
import { isObject } from './held.js';
import { checkChange, isWatched, type Writer } from './state.js';

export function checkObject(object: unknown, title: string, writer: Writer): void {
  if (isObject(object) && isWatched(object))
    checkChange({ owner: object, title, save: () => saveObject(object) }, writer);
}

/** The setters that the keyword `accessor` makes, which have no code to instrument. */
const storingSetters = new WeakSet<object>();

function setterOf(object: object, key: PropertyKey): object | undefined {
  for (let holder: object | null = object; holder; holder = Object.getPrototypeOf(holder)) {
    const property = Object.getOwnPropertyDescriptor(holder, key);
    if (property) return Reflect.get(property, 'set');
  }
  return undefined;
}

export function noteAccessor(holder: object, key: PropertyKey): void {
  const setter = setterOf(holder, key);
  if (setter) storingSetters.add(setter);
}

/** Any other setter holds no state: what its code changes is checked there. */
export function checkProperty(object: unknown, key: PropertyKey, writer: Writer): void {
  if (!isObject(object) || !isWatched(object)) return;
  const title = Array.isArray(object) ? 'an array' : `the property \`${String(key)}\` of an object`;
  const setter = setterOf(object, key);
  if (!setter) return checkObject(object, title, writer);
  const save = (): (() => void) => Reflect.set.bind(undefined, object, key, Reflect.get(object, key));
  if (storingSetters.has(setter)) checkChange({ owner: object, part: key, title, save }, writer);
}

/**
 * What an assignment, an update or a `delete` acts on in place of the object. A stand-in leaves the syntax as it is,
 * however the key is computed and whether or not the operator writes in the end. `isTested` is for `||=` and `&&=`.
 */
export function targetOf<T>(value: T, writer: Writer, isTested: boolean): T {
  if (!isObject(value) || !(isTested || (isWatched(value) && !isShaderValue(value)))) return value;
  const object = value as Record<PropertyKey, unknown>;
  return new Proxy(
    {},
    {
      get: (_, key) => (isTested ? refuseTest(object[key]) : object[key]),
      set(_, key, assigned) {
        checkProperty(object, key, writer);
        object[key] = assigned;
        return true;
      },
      deleteProperty(_, key) {
        checkObject(object, `the property \`${String(key)}\` of an object`, writer);
        return delete object[key];
      },
    },
  ) as T;
}
