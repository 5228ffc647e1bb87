import {
  componentCount,
  InstructionMap,
  isFilledWith,
  isInstruction,
  isScalar,
  partCount,
  Ranges,
  rewrite,
  scalarOf,
  storedValue,
  times,
  vectorType,
  walk,
  type Block,
  type Builder,
  type Instruction,
  type LocalVariable,
  type Loop,
  type RangeOfLoad,
  type Value,
  type Variable,
} from '@mordant/ir';

/** Past this length, shifting the registers in each iteration costs more than selecting among them. */
const MAX_LENGTH = 8;

/**
 * Register rotation. Where a loop reads element `i` of a few per-pixel numbers, such as masks, this keeps them in a
 * queue that shifts once in each iteration. GPUs cannot index registers, so each read would otherwise be a chain of
 * comparisons or a memory access.
 */
export function rotateTables(body: Block, rangeOfLoad: RangeOfLoad): Block {
  const reads = findReads(body);
  if (reads.size === 0) return body;
  const ranges = new Ranges(body, rangeOfLoad);
  const heads = new InstructionMap<Value>();
  return rewrite(body, (instruction, rewriter, original) => {
    const tables = original.op === 'loop' ? reads.get(original) : undefined;
    if (instruction.op !== 'loop' || !tables) return heads.get(original) ?? rewriter.keep(instruction);
    const iterations = ranges.of(instruction.index)[1] + 1;
    const queues = [...tables]
      .map(([table, readers]) => ({
        table: rewriter.resolve(table),
        readers,
        length: Math.min(partCount(table.type), iterations),
      }))
      .filter(({ length }) => length <= MAX_LENGTH)
      .map(({ table, readers, length }) => ({ queue: new Queue(rewriter, table, length), readers }));
    if (queues.length === 0) return rewriter.keep(instruction);
    return rewriter.keepBlocks(instruction, (iteration) =>
      rewriter.nested(() => {
        for (const { queue, readers } of queues) {
          const head = queue.advance();
          for (const reader of readers) heads.set(reader, head);
        }
        rewriter.splice(iteration);
      }),
    );
  });
}

/** For each loop, the vectors and arrays from before it that it reads at its index, each with those reads. */
function findReads(body: Block): Map<Instruction, Map<Value, Instruction[]>> {
  const positions = new InstructionMap<number>();
  const loops = new Map<Value, Loop>();
  const contents = new Map<Variable, Instruction | undefined>();
  const candidates: Instruction[] = [];
  walk(body, (instruction) => {
    positions.set(instruction, positions.size);
    if (instruction.op === 'loop') loops.set(instruction.index, instruction);
    if (instruction.op === 'store')
      contents.set(instruction.variable, contents.has(instruction.variable) ? undefined : instruction);
    if (
      instruction.op === 'pick' ||
      (instruction.op === 'load' && instruction.operands.length === 1 && isScalar(instruction.type))
    )
      candidates.push(instruction);
  });

  const reads = new Map<Instruction, Map<Value, Instruction[]>>();
  for (const read of candidates) {
    const store = read.op === 'load' ? contents.get(read.variable) : undefined;
    const table = store?.op === 'store' ? storedValue(store) : read.op === 'pick' ? read.operands[0] : undefined;
    const loop = table && loops.get(withoutClamp(read.operands.at(-1)!, partCount(table.type) - 1));
    if (!table || !loop || !isInstruction(table) || positions.get(store ?? table)! > positions.get(loop)!) continue;
    const tables = reads.get(loop) ?? new Map<Value, Instruction[]>();
    reads.set(loop, tables.set(table, [...(tables.get(table) ?? []), read]));
  }
  return reads;
}

/** The queue keeps its last element, which is what a clamped index would read. */
function withoutClamp(index: Value, last: number): Value {
  const isClamp =
    index.op === 'apply' &&
    index.builtin === 'clamp' &&
    isFilledWith(index.operands[1]!, 0) &&
    isFilledWith(index.operands[2]!, last);
  return isClamp ? index.operands[0]! : index;
}

class Queue {
  private readonly chunks: LocalVariable[];

  constructor(
    private readonly builder: Builder,
    table: Value,
    length: number,
  ) {
    const elements = times(length, (index) => builder.extract(table, index));
    const name = (isInstruction(table) && table.name) || 'queue';
    const scalar = scalarOf(elements[0]!.type);
    this.chunks = times(Math.ceil(length / 4), (chunk) => ({
      space: 'local',
      name,
      type: vectorType(scalar, Math.min(length - 4 * chunk, 4)),
    }));
    this.store(elements);
  }

  /** Gives the first element, and moves the rest up. */
  advance(): Value {
    const loaded = this.chunks.map((chunk) => this.builder.load(chunk));
    const elements = loaded.flatMap((chunk) => (isScalar(chunk.type) ? [chunk] : this.builder.parts(chunk)));
    this.store([...elements.slice(1), elements.at(-1)!]);
    return elements[0]!;
  }

  private store(elements: readonly Value[]): void {
    this.chunks.forEach((chunk, index) => {
      const parts = elements.slice(4 * index, 4 * index + componentCount(chunk.type));
      this.builder.store(chunk, parts.length === 1 ? parts[0]! : this.builder.construct(chunk.type, parts));
    });
  }
}
