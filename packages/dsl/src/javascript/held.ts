/** Which objects are an author's, and not the private state of a library. */

const held = new WeakSet<object>();
let hasLibraries = false;

export const isObject = (value: unknown): value is object =>
  typeof value === 'function' || (typeof value === 'object' && value !== null);

export const isHeld = (value: unknown): boolean => held.has(value as object);

/** Until a library has made an object, none can lie inside an author's, so no time goes into looking. */
export function noteLibraryAtWork(): void {
  hasLibraries = true;
}

/** Whoever holds a matrix also holds the array of its elements. */
export function noteHeld<T>(value: T): T {
  const pending: unknown[] = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (!isObject(next) || held.has(next)) continue;
    held.add(next);
    if (!hasLibraries || typeof next === 'function' || ArrayBuffer.isView(next)) continue;
    // By descriptor, since a getter may do anything.
    for (const key of Object.keys(next)) pending.push(Object.getOwnPropertyDescriptor(next, key)?.value);
  }
  return value;
}
