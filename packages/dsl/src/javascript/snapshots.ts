/** Saves one piece of JavaScript state, so that it can be put back. */

/** Reads the state, and returns the function that puts it back. */
export type Save = () => () => void;

/** One level deep: what the object refers to is saved when that changes in turn. */
export function saveObject(object: object): ReturnType<Save> {
  if (ArrayBuffer.isView(object)) {
    const bytes = new Uint8Array(object.buffer, object.byteOffset, object.byteLength);
    const saved = bytes.slice();
    return () => bytes.set(saved);
  }
  const restoreProperties = saveProperties(object);
  const restoreContents = saveContents(object);
  return () => {
    restoreProperties();
    restoreContents?.();
  };
}

function saveProperties(object: object): ReturnType<Save> {
  const saved = Object.getOwnPropertyDescriptors(object);
  return () => {
    for (const key of Reflect.ownKeys(object)) if (!Object.hasOwn(saved, key)) Reflect.deleteProperty(object, key);
    for (const key of Reflect.ownKeys(saved)) Reflect.defineProperty(object, key, Reflect.get(saved, key));
  };
}

function saveContents(object: object): ReturnType<Save> | undefined {
  if (object instanceof Date) return Date.prototype.setTime.bind(object, object.getTime());
  if (!(object instanceof Map || object instanceof Set)) return undefined;
  const entries = [...object.entries()];
  return () => {
    object.clear();
    for (const [key, value] of entries) put(object, key, value);
  };
}

/** A weak collection cannot be listed, so each of its entries is saved alone. */
export function saveEntry(collection: WeakMap<object, unknown> | WeakSet<object>, key: object): ReturnType<Save> {
  if (!collection.has(key)) return () => collection.delete(key);
  const value = collection instanceof WeakMap ? collection.get(key) : undefined;
  return () => put(collection, key, value);
}

function put(collection: WeakMap<object, unknown> | WeakSet<object>, key: object, value: unknown): void {
  if ('set' in collection) collection.set(key, value);
  else collection.add(key);
}
