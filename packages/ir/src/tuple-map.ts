/** Finds things by their structure, without spelling that out as text. */

/** Numbers things in the order in which they are met, so that they can stand in a tuple. */
export class Numbering {
  private readonly numbers = new Map<unknown, number>();

  of(thing: unknown): number {
    let number = this.numbers.get(thing);
    if (number === undefined) this.numbers.set(thing, (number = this.numbers.size));
    return number;
  }
}

/** A tuple of 32-bit integers. One fraction would make the JavaScript engine convert every other tuple to doubles. */
type Tuple = readonly number[];

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** Appends the bits of any numbers, so that 0 and -0 differ. */
export function appendBits(tuple: number[], numbers: readonly number[]): number[] {
  for (const number of numbers) {
    double[0] = number;
    tuple.push(halves[0]!, halves[1]!);
  }
  return tuple;
}

interface Link<T> {
  readonly key: Tuple;
  readonly entry: T;
  /** An earlier entry with the same hash. */
  readonly next: Link<T> | undefined;
}

export class TupleMap<T> {
  private readonly chains = new Map<number, Link<T>>();

  get(key: Tuple): T | undefined {
    return findIn(this.chains.get(hashOf(key)), key);
  }

  /** The entry that `key` has, which becomes `entry` if it has none. */
  intern(key: Tuple, entry: T): T {
    const hash = hashOf(key);
    const next = this.chains.get(hash);
    const known = findIn(next, key);
    if (known === undefined) this.chains.set(hash, { key, entry, next });
    return known ?? entry;
  }

  /** Keeps `key`, which must not change afterwards, and returns `entry`. */
  add(key: Tuple, entry: T): T {
    const hash = hashOf(key);
    this.chains.set(hash, { key, entry, next: this.chains.get(hash) });
    return entry;
  }
}

function findIn<T>(chain: Link<T> | undefined, key: Tuple): T | undefined {
  let link = chain;
  while (link && !sameNumbers(link.key, key)) link = link.next;
  return link?.entry;
}

function hashOf(key: Tuple): number {
  let hash = key.length;
  for (let index = 0; index < key.length; index++) {
    hash = Math.imul(hash ^ key[index]!, 0x9e3779b9);
    hash ^= hash >>> 15;
  }
  // Every JavaScript engine holds 30 bits without allocating.
  return hash >> 2;
}

function sameNumbers(a: Tuple, b: Tuple): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
