import { ParameterError } from './parameters.js';

/** Maths libraries hand out typed arrays as often as plain ones. */
export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !isList(value);

export interface Named {
  readonly name: string;
}

export function named<T extends Named>(items: readonly T[], name: string | undefined): T | undefined {
  for (const item of items) if (item.name === name) return item;
  return undefined;
}

export const describeChoices = (kind: string, name: unknown, items: readonly Named[]): string =>
  `There is no ${kind} ${String(name)}. The choices are: ${[...new Set(items.map((item) => item.name))].join(', ') || 'none'}.`;

export function findNamed<T extends Named>(items: readonly T[], kind: string, name: string | undefined): T {
  const found = named(items, name);
  if (found) return found;
  throw new Error(describeChoices(kind, name, items));
}

/** Where a walk stands in a tree of a host's values. It becomes text only when a value is refused. */
export class ValuePath {
  readonly #kind: string;
  readonly #root: string;
  readonly #steps: (string | number)[] = [];
  #depth = 0;

  constructor(kind: string, root: string) {
    this.#kind = kind;
    this.#root = root;
  }

  clear(): void {
    this.#depth = 0;
  }

  /** Steps into a field or an element, and gives its value. */
  enter(parent: object, step: string | number): unknown {
    this.#steps[this.#depth++] = step;
    return Object.hasOwn(parent, step) ? (parent as Record<string | number, unknown>)[step] : undefined;
  }

  leave(): void {
    this.#depth--;
  }

  checkKeys(value: unknown, fields: readonly Named[]): asserts value is object {
    if (!isRecord(value)) this.refuse('an object', value);
    for (const key in value) {
      // In a preset file, these keys are not values.
      if (named(fields, key) || (this.#depth === 0 && /^\$(material|schema|textures)$/.test(key))) continue;
      this.enter(value, key);
      throw new ParameterError(describeChoices(this.#kind, this.#spell(), fields));
    }
  }

  refuse(expected: string, value: unknown): never {
    const shown = typeof value === 'object' || typeof value === 'string' ? JSON.stringify(value) : String(value);
    throw new ParameterError(`${this.#spell() || 'The value'} must be ${expected}, but is ${shown}.`);
  }

  #spell(): string {
    const steps = this.#steps
      .slice(0, this.#depth)
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
    return (this.#root + steps.join('')).replace(/^\./, '');
  }
}
