/** The code that reads, writes and measures a kernel's memory. */

import {
  componentCount,
  firstComponentOf,
  partCount,
  pathOf,
  storedValue,
  times,
  typeAtPath,
  UNSIZED,
  type Measure,
  type Read,
  type Type,
  type Value,
  type Write,
} from '@mordant/ir';
import type { Storage } from '../storage.js';
import type { Source } from './source.js';

export class MemoryWriter {
  constructor(
    private readonly source: Source,
    private readonly storage: Storage,
  ) {}

  compute(instruction: Read | Measure): string[] {
    const { source, storage } = this;
    const { memory, type } = instruction;
    if (memory.space === 'image') {
      const { width, height, layers } = storage.image(memory);
      return [width, height, layers].slice(0, componentCount(type)).map(String);
    }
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

  private lengthOf(memory: Read['memory']): number {
    const { type } = memory;
    if (type.kind !== 'array' || type.length !== UNSIZED) return partCount(type);
    return Math.floor(this.storage.cells(memory).length / componentCount(type.element));
  }

  /** The address that a path gives with its indices clamped, and whether they were in range. */
  private address(memory: Read['memory'], path: readonly Value[]): { first: string; isInside: string } {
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
