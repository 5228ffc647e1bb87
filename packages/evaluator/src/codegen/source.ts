/**
 * The JavaScript that a module becomes. Its lanes run together: the four pixels of a quad, or a workgroup.
 *
 * A *segment* is a stretch of the shader that a lane can run alone, as ordinary scalar code. It ends where a lane needs
 * its neighbours' values. Values that outlive their segment, and all variables, are kept in registers.
 */

import type { Value } from '@mordant/ir';

/** JavaScript engines stop optimising a function that grows too large. */
const MAX_SEGMENT_LINES = 600;

/** A line that can still be added to. */
interface Line {
  text: string;
}

interface Definition {
  readonly components: readonly string[];
  readonly segment: Line[] | undefined;
  readonly line: Line;
  register?: number;
}

/** `active` and `discarded` have a bit for each lane, or all bits alike. */
interface LaneState {
  readonly active: number;
  readonly discarded: number;
  readonly samples: Uint32Array;
}

export const literal = (value: number): string =>
  Object.is(value, -0) ? '(-0)' : value < 0 ? `(${value})` : String(value);

/** In a segment, `R[b + n]` is the running lane's register `n`. */
export const register = (index: number | string): string => `R[b + ${index}]`;

export class Source {
  registerCount = 0;
  /** The JavaScript values that the code refers to, as `$0`, `$1` and so on. */
  private readonly captures: unknown[] = [];
  private readonly segments: Line[][] = [];
  /** The code that runs once for the quad, and calls the segments. */
  private readonly driver: string[] = [];
  private readonly definitions = new Map<Value, Definition>();
  private segment: Line[] | undefined;
  private nameCount = 0;

  constructor(readonly laneCount: number) {}

  capture(value: unknown): string {
    const index = this.captures.indexOf(value);
    return `$${index === -1 ? this.captures.push(value) - 1 : index}`;
  }

  newName(prefix: string): string {
    return `${prefix}${this.nameCount++}`;
  }

  allocate(count: number): number {
    this.registerCount += count;
    return this.registerCount - count;
  }

  /** Adds a line for each lane to run. `on` says whether the lane is active, and `l` is its number. */
  line(text: string): Line {
    if (!this.segment) this.driver.push(`segment${this.segments.push((this.segment = [])) - 1}();`);
    const line = { text };
    this.segment.push(line);
    return line;
  }

  temporary(expression: string): string {
    const name = this.newName('v');
    this.line(`const ${name} = ${expression};`);
    return name;
  }

  /** Adds a line that runs once, when every lane has finished what came before. */
  quadLine(text: string): void {
    this.endSegment();
    this.driver.push(text);
  }

  endSegment(): void {
    this.segment = undefined;
  }

  endSegmentIfLong(): void {
    if (this.segment && this.segment.length > MAX_SEGMENT_LINES) this.endSegment();
  }

  define(value: Value, components: readonly string[]): void {
    const line = this.line('');
    this.definitions.set(value, { components, segment: this.segment, line });
  }

  /** A value's components, for use in the current segment. */
  read(value: Value): readonly string[] {
    if (value.op === 'constant') return value.components.map(literal);
    const definition = this.definitions.get(value)!;
    if (definition.segment === this.segment && this.segment) return definition.components;
    const first = this.registerOf(value);
    return definition.components.map((_, index) => register(first + index));
  }

  /** Where a value's first component is kept for other segments and other lanes. */
  registerOf(value: Value): number {
    if (!this.definitions.has(value)) this.define(value, this.read(value));
    const definition = this.definitions.get(value)!;
    if (definition.register === undefined) {
      const first = (definition.register = this.allocate(definition.components.length));
      definition.line.text = definition.components
        .map((component, index) => `${register(first + index)} = ${component};`)
        .join(' ');
    }
    return definition.register;
  }

  /** The code knows `state` as `Q` and `registers` as `R`. */
  compile(state: LaneState, registers: Float64Array): () => void {
    // The source is made of numbers and names of its own. No text of the author's is in it.
    return new Function('Q', 'R', 'captures', this.text())(state, registers, this.captures) as () => void;
  }

  private text(): string {
    const segments = this.segments.map(
      (lines, index) =>
        `function segment${index}() {\nfor (let l = 0, b = 0; l < ${this.laneCount}; l++, b += N) {\nlet on = (Q.active >> l) & 1;\n${lines.map(({ text }) => text).join('\n')}\n}\n}`,
    );
    const captures = this.captures.map((_, index) => `const $${index} = captures[${index}];`);
    return [
      `'use strict';\nconst N = ${this.registerCount};`,
      ...captures,
      ...segments,
      `return () => {\n${this.driver.join('\n')}\n};`,
    ].join('\n');
  }
}
