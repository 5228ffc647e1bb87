/** Changes to an object's properties, by any syntax. */

import { isShaderValue, refuseTest } from './decisions.js';
import { saveObject } from './snapshots.js';
import { checkChange, isObject, isWatched, type Writer } from './state.js';

export function checkObject(object: unknown, title: string, writer: Writer): void {
  if (isObject(object) && isWatched(object))
    checkChange({ owner: object, title, save: () => saveObject(object) }, writer);
}

/** A setter holds no state. What its code changes is checked there. */
function hasSetter(object: object, key: PropertyKey): boolean {
  for (let holder: object | null = object; holder; holder = Object.getPrototypeOf(holder)) {
    const property = Object.getOwnPropertyDescriptor(holder, key);
    if (property) return property.set !== undefined;
  }
  return false;
}

export function checkProperty(object: unknown, key: PropertyKey, writer: Writer): void {
  if (!isObject(object) || hasSetter(object, key)) return;
  checkObject(object, Array.isArray(object) ? 'an array' : `the property \`${String(key)}\` of an object`, writer);
}

/**
 * What an assignment, an update or a `delete` acts on in place of the object. A stand-in leaves the syntax as it is,
 * however the key is computed and whether or not the operator writes in the end. `isTested` is for `||=` and `&&=`.
 */
export function targetOf<T>(value: T, writer: Writer, isTested: boolean): T {
  if (!isObject(value) || !(isTested || isWatched(value)) || isShaderValue(value)) return value;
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
