/** The code that reads, writes and measures storage and workgroup memory. */

import {
  atomicValues,
  componentCount,
  firstComponentOf,
  partCount,
  pathOf,
  scalarOf,
  storedValue,
  times,
  typeAtPath,
  UNSIZED,
  type Atomic,
  type AtomicOperation,
  type Measure,
  type Read,
  type Type,
  type Value,
  type WordMemory,
  type Write,
} from '@mordant/ir';
import type { Storage } from '../storage.js';
import type { Source } from './source.js';

const UPDATES: Record<Exclude<AtomicOperation, 'load'>, (old: string, value: string, second: string) => string> = {
  store: (_, value) => value,
  exchange: (_, value) => value,
  add: (old, value) => `${old} + ${value}`,
  sub: (old, value) => `${old} - ${value}`,
  min: (old, value) => `Math.min(${old}, ${value})`,
  max: (old, value) => `Math.max(${old}, ${value})`,
  and: (old, value) => `${old} & ${value}`,
  or: (old, value) => `${old} | ${value}`,
  xor: (old, value) => `${old} ^ ${value}`,
  compareExchange: (old, expected, value) => `${old} === ${expected} ? ${value} : ${old}`,
};

export class MemoryWriter {
  constructor(
    private readonly source: Source,
    private readonly storage: Storage,
  ) {}

  compute(instruction: Read | Atomic | Measure): string[] {
    const { source, storage } = this;
    const { memory, type } = instruction;
    if (memory.space === 'image') {
      const image = storage.image(memory);
      if (instruction.op === 'extent')
        return [image.width, image.height, image.layers].slice(0, componentCount(type)).map(String);
      const [x, y, layer = 0] = instruction.operands.flatMap((operand) => source.read(operand));
      const texel = source.temporary(`${source.capture(image)}.read(${x}, ${y}, ${layer})`);
      return times(4, (channel) => `${texel}[${channel}]`);
    }
    if (instruction.op === 'atomic' && instruction.operation !== 'load')
      return [this.update(instruction, UPDATES[instruction.operation])];
    if (instruction.op === 'extent') return [String(this.lengthOf(memory))];
    const { first } = this.address(memory, pathOf(instruction));
    const cells = source.capture(storage.cells(memory));
    return times(componentCount(type), (index) => source.temporary(`${cells}[${first} + ${index}]`));
  }

  write(write: Write): string {
    const { source, storage } = this;
    const { memory } = write;
    const components = source.read(storedValue(write));
    if (memory.space === 'image') {
      const [x, y, layer = 0] = pathOf(write).flatMap((operand) => source.read(operand));
      return `${source.capture(storage.image(memory))}.write(${x}, ${y}, ${layer}, [${components.join(', ')}]);`;
    }
    const { first, isInside } = this.address(memory, pathOf(write));
    const cells = source.capture(storage.cells(memory));
    return `if (${isInside}) { ${components.map((component, index) => `${cells}[${first} + ${index}] = ${component};`).join(' ')} }`;
  }

  /** Lanes take turns, so nothing can come between the read and the write. */
  private update(atomic: Atomic, change: (typeof UPDATES)['add']): string {
    const { source } = this;
    const { first, isInside } = this.address(atomic.memory, pathOf(atomic));
    const cell = `${source.capture(this.storage.cells(atomic.memory))}[${first}]`;
    const values = atomicValues(atomic);
    const [value, second = ''] = values.flatMap((operand) => source.read(operand));
    const old = source.temporary(`${isInside} ? ${cell} : 0`);
    const wrap = scalarOf(values[0]!.type) === 'u32' ? '>>> 0' : '| 0';
    const changed = source.temporary(change(old, value!, second));
    // Memory that nothing has written stays NaN, so that a read of it shows.
    const keeps = atomic.operation === 'store' || atomic.operation === 'exchange' ? '' : `${old} !== ${old} ? NaN : `;
    source.line(`if (${isInside}) ${cell} = ${keeps}${changed} ${wrap};`);
    return old;
  }

  private lengthOf(memory: WordMemory): number {
    const { type } = memory;
    if (type.kind !== 'array' || type.length !== UNSIZED) return partCount(type);
    return Math.floor(this.storage.cells(memory).length / componentCount(type.element));
  }

  /** The address that a path gives with its indices clamped, and whether they were in range. */
  private address(memory: WordMemory, path: readonly Value[]): { first: string; isInside: string } {
    const [terms, tests] = [['0'], ['true']];
    let type: Type = memory.type;
    for (const [depth, index] of path.entries()) {
      const [position] = this.source.read(index);
      const last = (depth === 0 ? this.lengthOf(memory) : partCount(type)) - 1;
      const part = typeAtPath(type, [index]);
      if (type.kind === 'struct') terms.push(String(firstComponentOf(type, Number(position))));
      else terms.push(`${componentCount(part)} * (Math.min(Math.max(${position}, 0), ${last}) | 0)`);
      tests.push(`${position} >= 0 && ${position} <= ${last}`);
      type = part;
    }
    return { first: this.source.temporary(terms.join(' + ')), isInside: tests.join(' && ') };
  }
}
