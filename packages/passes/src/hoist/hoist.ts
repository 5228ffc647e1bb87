/** Uniform hoisting: the packing program computes what depends only on parameters, and the shader reads a uniform. */

import {
  arrayType,
  capitalised,
  componentCount,
  concatMap,
  filled,
  indexConstant,
  InstructionMap,
  isInstruction,
  memberNameOf,
  Ranges,
  rewrite,
  scalarOf,
  sizeOf,
  structType,
  tightOrder,
  times,
  vectorType,
  walk,
  withDistinctNames,
  type Block,
  type Builder,
  type Hoisted,
  type Instruction,
  type Load,
  type Member,
  type ParameterBlock,
  type Slot,
  type Type,
  type Value,
} from '@mordant/ir';
import { costOf, ParameterRates } from '../analyses/parameter-rates.js';
import { declaredRanges, slotsReadBy } from '../analyses/parameter-reads.js';
import { Formulas } from './formulas.js';
import { groupIntoRows } from './table-rows.js';

/** The smallest platform's limit on a block. */
const MAX_BLOCK_BYTES = 16_384;

/** A hoisted value costs a load and a register, so it must save at least one instruction for each 16 bytes. */
const MAX_BYTES_PER_INSTRUCTION = 16;

/** The most instructions that one variant may ask the host to run, counting each iteration of a loop. */
const MAX_HOST_WORK = 50_000;

/** Works on all the bodies of one variant, which share a block. */
export class Hoister {
  readonly hoisted: Hoisted[] = [];
  private bytesLeft: number;
  private workLeft = MAX_HOST_WORK;

  constructor(private readonly declared: ParameterBlock) {
    // Assume that every parameter stays in the block, and leave some room for alignment.
    this.bytesLeft = MAX_BLOCK_BYTES - sizeOf(declared.variable.type) - 16;
  }

  hoist(body: Block): Block {
    const rates = new ParameterRates(this.declared, body);
    const replacements = new InstructionMap<(builder: Builder) => Value>();
    let ranges: Ranges | undefined;
    const formulas = new Formulas(this.declared);
    const frontier = frontierOf(body, rates);
    for (const index of new Set(frontier.map((value) => rates.of(value)!.index))) {
      const values = frontier.filter((value) => rates.of(value)!.index === index);
      const worthwhile = values.filter((value) => pays(value, rates));
      if (worthwhile.length === 0) continue;
      ranges ??= new Ranges(body, declaredRanges(this.declared));
      const context = { rates, ranges, replacements };
      // Plain reads of a list move into its table too. One address then serves all reads, and the list is unused.
      if (index)
        this.addTable(
          values.filter((value) => pays(value, rates) || savingOf(value, rates) === 0),
          index,
          context,
        );
      else
        for (const value of worthwhile.toSorted((a, b) => savingOf(b, rates) - savingOf(a, rates)))
          this.addValue(value, formulas, context);
    }
    if (replacements.size === 0) return body;
    return rewrite(
      body,
      (instruction, rewriter, original) => replacements.get(original)?.(rewriter) ?? rewriter.keep(instruction),
    );
  }

  private addValue(value: Instruction, formulas: Formulas, { rates, ranges, replacements }: Context): void {
    const member = { name: nameOf(value), type: storedType(value.type) };
    if (!this.afford(member.type, this.workOf([value], rates))) return;
    const { variable } = this.add(member, slotsOf(value, formulas, ranges), [value]);
    replacements.set(value, (builder) => fromStored(builder, builder.load(variable, [indexConstant(0)]), value.type));
  }

  private addTable(values: readonly Instruction[], index: Value, { rates, ranges, replacements }: Context): void {
    const iterations = ranges.of(index)[1] + 1;
    const unordered = groupIntoRows(values.map((value) => ({ name: nameOf(value), type: storedType(value.type) })));
    const rows = tightOrder(unordered).map((position) => unordered[position]!);
    const name = `${values[0]!.origins[0]?.owner.name ?? ''}Rows`;
    const element = structType(
      capitalised(name.slice(0, -1)),
      withDistinctNames(rows.map((row) => ({ name: row.name, type: row.type }))),
    );
    if (iterations * sizeOf(element) > this.bytesLeft) return;
    const type = arrayType(element, iterations);
    if (!this.afford(type, iterations * this.workOf(values, rates))) return;
    const inOrder = concatMap(rows, ({ fields }) => fields.map(({ position }) => values[position]!));
    const slots = concatMap(
      times(iterations, (iteration) => new Formulas(this.declared, iteration)),
      (formulas) => concatMap(inOrder, (value) => slotsOf(value, formulas, ranges)),
    );
    const { variable } = this.add({ name, type }, slots, values);
    rows.forEach(({ fields }, row) => {
      for (const { position, components } of fields) {
        const value = values[position]!;
        replacements.set(value, (builder) => {
          const stored = builder.load(variable, [indexConstant(0), index, indexConstant(row)]);
          return fields.length === 1 ? fromStored(builder, stored, value.type) : builder.swizzle(stored, components);
        });
      }
    });
  }

  /** For an index that comes from a parameter, the host compares the index with every position in the list. */
  private workOf(values: readonly Instruction[], rates: ParameterRates): number {
    const readWork = (load: Load): number =>
      2 * slotsReadBy(load, this.declared, (index) => (rates.of(index)!.readsParameter ? undefined : [0])).length - 1;
    return [...coneOf(values)].reduce((sum, value) => sum + (value.op === 'load' ? readWork(value) : costOf(value)), 0);
  }

  private afford(type: Type, work: number): boolean {
    const bytes = sizeOf(type) === 12 ? 16 : sizeOf(type);
    if (bytes > this.bytesLeft || work > this.workLeft) return false;
    this.bytesLeft -= bytes;
    this.workLeft -= work;
    return true;
  }

  private add(member: Member, slots: readonly Slot[], values: readonly Instruction[]): ParameterBlock {
    const { variable } = this.declared;
    const block = { variable: { ...variable, type: structType(variable.type.name, [member]) }, slots: [slots] };
    const saved = [...coneOf(values)].reduce((sum, value) => sum + costOf(value), 0);
    this.hoisted.push({ block, owner: values[0]!.origins[0]?.owner, saved });
    return block;
  }
}

interface Context {
  readonly rates: ParameterRates;
  readonly ranges: Ranges;
  readonly replacements: InstructionMap<(builder: Builder) => Value>;
}

/** The largest expressions that the host can compute: those used by an instruction that it cannot compute. */
function frontierOf(body: Block, rates: ParameterRates): Instruction[] {
  const used = new Set<Value>();
  walk(body, (instruction) => {
    if (!rates.of(instruction)) for (const operand of instruction.operands) used.add(operand);
  });
  const frontier: Instruction[] = [];
  for (const value of used) {
    if (!isInstruction(value) || !rates.of(value)) continue;
    // A constructor is free on the GPU, and storing its result could waste space on a repeated scalar or a constant.
    const isStorable = value.op !== 'construct' && (value.type.kind === 'vector' || value.type.kind === 'matrix');
    if (isStorable && rates.isHoistable(value)) frontier.push(value);
    else for (const operand of value.operands) used.add(operand);
  }
  return frontier;
}

/** A bool is stored as a number, and testing that is an instruction too. */
const savingOf = (value: Instruction, rates: ParameterRates): number =>
  rates.of(value)!.cost - (scalarOf(value.type) === 'bool' ? componentCount(value.type) : 0);

const pays = (value: Instruction, rates: ParameterRates): boolean =>
  sizeOf(value.type) <= MAX_BYTES_PER_INSTRUCTION * savingOf(value, rates);

function coneOf(values: readonly Instruction[]): Set<Instruction> {
  const cone = new Set(values);
  for (const value of cone) for (const operand of value.operands) if (isInstruction(operand)) cone.add(operand);
  return cone;
}

const storedType = (type: Type): Type =>
  type.kind === 'vector' && type.scalar === 'bool' ? vectorType('u32', type.size) : type;

const fromStored = (builder: Builder, stored: Value, type: Type): Value =>
  stored.type === type ? stored : builder.apply('ne', stored, filled(stored.type, 0));

function slotsOf(value: Instruction, formulas: Formulas, ranges: Ranges): Slot[] {
  const range = ranges.of(value);
  return formulas.of(value).map((formula) => ({ formula, range }));
}

/** The author's name for the value, or else the name of the first parameter that it comes from. */
function nameOf(value: Instruction): string {
  const isPart = (part: Value): part is Instruction => part.op === 'extract' || part.op === 'swizzle';
  const whole = isPart(value) && value.name === undefined ? (value.operands[0] as Instruction) : value;
  if (whole.name !== undefined) return whole.name;
  const read = [...coneOf([value])].find((part) => part.op === 'load')!;
  const parameter = memberNameOf(read);
  return read === whole ? parameter : `from${capitalised(parameter)}`;
}
