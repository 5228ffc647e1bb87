/**
 * Describes a graph of plain data exactly: every field, and which objects are the same object. It knows nothing of the
 * IR, so a field that the IR gains is part of the cache's key without anyone adding it.
 */

import type { Site } from '@mordant/ir';

/** A cryptographic hash of the parts, one after the other. */
export type Digest = (...parts: readonly (string | Uint8Array)[]) => string;

/** The graph holds something whose behaviour its fields do not determine, such as a function. */
export class OpaqueValue extends Error {}

/** A shader's own methods. Their behaviour shows in what they record, or is no part of a variant's result. */
const SHADER_METHODS = new Set([
  'record',
  'read',
  'check',
  'findUnreadFields',
  'siteOfParameter',
  'withMasks',
  'hostedBy',
]);

const Tag = { null: 0, undefined: 1, boolean: 2, number: 3, string: 4, list: 5, object: 6, site: 7, seen: 8, end: 9 };
const TAG_COUNT = 10;

const isSite = (value: object): value is Site => typeof (value as Partial<Site>).position === 'function';

export class Fingerprint {
  /** The sites in the order in which they were met. Positions are left out, so code that only moves keeps its key. */
  readonly sites: Site[] = [];
  private readonly objects = new Map<object, number>();
  private readonly strings = new Map<string, number>();
  private readonly tokens: number[] = [];
  private readonly numbers: number[] = [];

  /** Continues `earlier`, which must be finished, without describing its objects again. */
  constructor(private readonly earlier?: Fingerprint) {}

  add(value: unknown): this {
    if (typeof value === 'string') this.push(Tag.string, this.numberOf(value));
    else if (typeof value === 'number') this.push(Tag.number, this.numbers.push(value));
    else if (typeof value === 'boolean') this.push(Tag.boolean, Number(value));
    else if (value === undefined) this.push(Tag.undefined);
    else if (value === null) this.push(Tag.null);
    else if (Array.isArray(value)) this.addList(value);
    else if (typeof value === 'object') this.addObject(value);
    else throw new OpaqueValue();
    return this;
  }

  /** The digest of all that has been added to this fingerprint so far. */
  digest(digest: Digest): string {
    const { tokens, numbers, strings } = this;
    return digest(
      JSON.stringify([tokens.length, numbers.length, ...strings.keys()]),
      new Uint8Array(new Uint32Array(tokens).buffer),
      new Uint8Array(new Float64Array(numbers).buffer),
    );
  }

  private addList(items: readonly unknown[]): void {
    this.push(Tag.list, items.length);
    for (const item of items) this.add(item);
  }

  private addObject(object: object): void {
    const known = this.objects.get(object) ?? this.earlier?.objects.get(object);
    if (known !== undefined) return this.push(Tag.seen, known);
    this.objects.set(object, this.objects.size + (this.earlier?.objects.size ?? 0));
    if (isSite(object)) return this.push(Tag.site, this.sites.push(object));
    this.push(Tag.object);
    if (Object.getPrototypeOf(object) === Object.prototype) this.addFields(object as Record<string, unknown>);
    else if (object instanceof Map || object instanceof Set) this.addList([...object]);
    else throw new OpaqueValue();
    this.push(Tag.end);
  }

  private addFields(object: Readonly<Record<string, unknown>>): void {
    for (const name in object) {
      const field = object[name];
      if (field === undefined || (typeof field === 'function' && SHADER_METHODS.has(name))) continue;
      this.push(Tag.string, this.numberOf(name));
      this.add(field);
    }
  }

  private numberOf(text: string): number {
    let number = this.strings.get(text);
    if (number === undefined) this.strings.set(text, (number = this.strings.size));
    return number;
  }

  private push(tag: number, payload = 0): void {
    this.tokens.push(payload * TAG_COUNT + tag);
  }
}
