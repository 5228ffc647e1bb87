/** The entry for a key, which is made the first time that it is asked for. */
export function getOrInsert<Key, Entry>(
  map: Pick<Map<Key, Entry>, 'has' | 'get'> & { set(key: Key, entry: Entry): unknown },
  key: NoInfer<Key>,
  make: () => NoInfer<Entry>,
): Entry {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Entry;
}

/** Adds an item to the list that a map holds for a key. */
export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  getOrInsert(lists, key, () => []).push(item);
}
