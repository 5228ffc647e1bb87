/** The code for each instruction that computes or stores a value. */

import {
  componentCount,
  componentsOfPart,
  expandBuiltin,
  findOverload,
  firstComponentOf,
  getOrInsert,
  isGather,
  isHalf,
  isQuery,
  needsDerivatives,
  offsetOfPart,
  partCount,
  pathOf,
  roundToHalf,
  scalarLayout,
  storedValue,
  textureOperands,
  times,
  typeAtPath,
  type Apply,
  type Instruction,
  type Load,
  type ScalarMath,
  type Store,
  type TextureRead,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import type { Resources } from '../resources.js';
import { sourceMath } from './arithmetic.js';
import { register, type Source } from './source.js';

export class ValueWriter {
  private readonly math: ScalarMath<string>;
  private readonly variables = new Map<Variable, number>();

  constructor(
    private readonly source: Source,
    readonly resources: Resources,
  ) {
    this.math = sourceMath(source);
  }

  /** The first register of a local, an input or an output. As many again follow it, for its committed copy. */
  registerOf(variable: Variable): number {
    return getOrInsert(this.variables, variable, () => this.source.allocate(2 * componentCount(variable.type)));
  }

  /** Where lanes may be inactive, only the active ones also write the committed copy. */
  store(store: Store, isMasked: boolean): string {
    const first = this.address(store, this.registerOf(store.variable), firstComponentOf);
    const components = this.source.read(storedValue(store));
    const write = (start: number): string =>
      components.map((component, index) => `${register(`${first} + ${start + index}`)} = ${component};`).join(' ');
    return isMasked ? `${write(0)} if (on) { ${write(componentCount(store.variable.type))} }` : write(0);
  }

  commit(variables: readonly Variable[]): string {
    return this.copy(variables, 0, 1);
  }

  revert(variables: readonly Variable[]): string {
    return this.copy(variables, 1, 0);
  }

  private copy(variables: readonly Variable[], fromHalf: number, toHalf: number): string {
    const statements = variables.flatMap((variable) => {
      const [first, count] = [this.registerOf(variable), componentCount(variable.type)];
      return times(
        count,
        (index) => `${register(first + toHalf * count + index)} = ${register(first + fromHalf * count + index)};`,
      );
    });
    return statements.join(' ');
  }

  compute(instruction: Instruction): readonly string[] {
    const { source } = this;
    // The neighbours' operands must be in their registers before any lane goes on.
    const shared = needsDerivatives(instruction) ? source.registerOf(instruction.operands[0]!) : undefined;
    if (shared !== undefined) source.endSegment();
    const [whole = [], position] =
      instruction.op === 'load' ? [] : instruction.operands.slice(0, 2).map((operand) => source.read(operand));
    switch (instruction.op) {
      case 'apply':
        return shared === undefined ? this.apply(instruction) : this.derivative(instruction, shared);
      case 'construct':
        return instruction.operands.flatMap((operand) => source.read(operand));
      case 'extract':
        return componentsOfPart(instruction.operands[0]!.type, instruction.index, whole);
      case 'swizzle':
        return instruction.components.map((index) => whole[index]!);
      case 'pick':
        return [
          source.temporary(
            whole.reduceRight((later, component, index) => `${position![0]} <= ${index} ? ${component} : ${later}`),
          ),
        ];
      case 'load':
        return this.load(instruction);
      case 'texture':
        return this.texture(instruction, shared);
      default:
        throw new Error(`${instruction.op} is not a value.`);
    }
  }

  private apply(instruction: Apply): string[] {
    const { builtin, operands } = instruction;
    const overload = findOverload(builtin, operands)!;
    const inputs = operands.map((operand) => this.source.read(operand));
    if (!this.resources.bindings.half || !isHalf(instruction))
      return expandBuiltin(this.math, builtin, overload, inputs);
    const round = (number: string): string => this.source.temporary(`${this.source.capture(roundToHalf)}(${number})`);
    const halfMath: ScalarMath<string> = { ...this.math, apply: (...args) => round(this.math.apply(...args)) };
    return expandBuiltin(
      halfMath,
      builtin,
      overload,
      inputs.map((components) => components.map(round)),
    );
  }

  /** Lanes 0 and 1 are the upper row. Each pixel takes the differences along its own row and column. */
  private derivative({ builtin, type }: Apply, first: number): string[] {
    return times(componentCount(type), (index) => {
      const across = (bit: number): string =>
        `Math.fround(R[(l | ${bit}) * N + ${first + index}] - R[(l & ${~bit}) * N + ${first + index}])`;
      if (builtin === 'fwidth')
        return this.source.temporary(`Math.fround(Math.abs(${across(1)}) + Math.abs(${across(2)}))`);
      return this.source.temporary(across(builtin === 'dFdx' ? 1 : 2));
    });
  }

  private load(load: Load): string[] {
    const { source } = this;
    const { variable, type } = load;
    if (variable.space !== 'uniform') {
      const first = this.address(load, this.registerOf(variable), firstComponentOf);
      return times(componentCount(type), (index) => source.temporary(register(`${first} + ${index}`)));
    }
    const views = this.resources.block(variable);
    const first = this.address(load, 0, (whole, index) => offsetOfPart(whole, index) / 4);
    return scalarLayout(type).map(({ offset, scalar }) =>
      source.temporary(`${source.capture(views[scalar])}[${first} + ${offset / 4}]`),
    );
  }

  /** Where a path leads, given where each part of a type begins. Computed indices are clamped, as on every target. */
  private address(access: Load | Store, base: number, startOf: (whole: Type, index: number) => number): string {
    let [fixed, computed, type] = [base, '', access.variable.type];
    for (const index of pathOf(access)) {
      const last = partCount(type) - 1;
      if (index.op === 'constant') fixed += startOf(type, index.components[0]!);
      else
        computed += ` + ${last > 0 ? startOf(type, 1) : 0} * (Math.min(Math.max(${this.source.read(index)[0]}, 0), ${last}) | 0)`;
      type = typeAtPath(type, [index]);
    }
    return computed === '' ? String(fixed) : this.source.temporary(fixed + computed);
  }

  private texture(read: TextureRead, sharedCoordinates: number | undefined): string[] {
    const { source } = this;
    const unit = source.capture(this.resources.textureUnit(read));
    const { coordinates, layer, bias, level, dx, dy, reference, component } = textureOperands(read);
    const scalar = (value: Value | undefined): string => (value ? source.read(value)[0]! : '0');
    const triple = (components: readonly string[], third = '0'): string =>
      [...components, third].slice(0, 3).join(', ');
    const where = coordinates ? source.read(coordinates) : [];
    const offset = read.offset ? source.capture(read.offset) : 'undefined';
    const place = `${triple(where)}, ${scalar(layer)}`;

    if (read.mode === 'levels') source.line(`${unit}.levels();`);
    else if (isGather(read.mode))
      source.line(`${unit}.gather(${place}, ${scalar(component)}, ${scalar(reference)}, ${offset});`);
    else if (read.mode === 'size') source.line(`${unit}.size(${scalar(level)});`);
    else if (read.mode === 'fetch') source.line(`${unit}.fetch(${triple(where, scalar(layer))}, ${scalar(level)});`);
    else {
      // As on most GPUs, a whole quad takes its mip level from its top left pixel's differences.
      const towards = (lane: number): string[] =>
        where.map((_, index) => `R[${lane} * N + ${sharedCoordinates! + index}] - R[${sharedCoordinates! + index}]`);
      const steps =
        dx && dy
          ? [source.read(dx), source.read(dy)]
          : sharedCoordinates === undefined
            ? undefined
            : [towards(1), towards(2)];
      const detail = steps
        ? `${unit}.levelOfDetail(${[where, ...steps].map((vector) => `[${triple(vector)}]`).join(', ')}) + ${scalar(bias)}`
        : scalar(level);
      source.line(`${unit}.sample(${place}, ${detail}, ${scalar(reference)}, ${offset});`);
    }
    if (!isQuery(read.mode)) source.line('Q.samples[l] += on & ~(Q.discarded >> l);');
    return times(componentCount(read.type), (channel) => source.temporary(`${unit}.texel[${channel}]`));
  }
}
