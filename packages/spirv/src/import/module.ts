/** Reads SPIR-V from any compiler. */

import type { Stage } from '@mordant/format';
import {
  completeBody,
  FlowBuilder,
  interfaceOf,
  InvalidModuleError,
  MAX_INSTRUCTIONS,
  ShaderError,
  validate,
  type Block,
  type Module,
  type Note,
  type Origin,
  type Owner,
  type ShaderFunction,
  type SourcePosition,
} from '@mordant/ir';
import { decodeString } from '../binary.js';
import { Capability, Decoration, EXTENDED_SET, MAGIC, Op, StorageClass } from '../grammar.js';
import { Annotations } from '../read/annotations.js';
import { Declarations } from '../read/declarations.js';
import { fixForFeature } from '../read/features.js';
import {
  refuse,
  SpirvError,
  splitFunctions,
  splitInstructions,
  unsupported,
  type RawFunction,
  type RawInstruction,
} from '../read/stream.js';
import { Calls } from './calls.js';
import { Globals } from './globals.js';
import {
  checkEntryPoint,
  entryPointsIn,
  hasEarlyTests,
  interfaceIds,
  readHead,
  typesOfValues,
  workgroupSizeOf,
  type EntryPoint,
  type Specialisation,
} from './head.js';
import { ForeignOperations } from './operations.js';
import type { Outside } from './outside.js';
import { checkOrdering, settleResources } from './settle.js';

export type { Outside };

export interface ImportOptions {
  readonly owner: Owner;
  /** The place that an `OpLine` stands for. */
  readonly locate?: ((line: number) => SourcePosition | undefined) | undefined;
  /** Undoes what a front end did to the author's names. */
  readonly rename?: ((name: string) => string) | undefined;
  readonly constants?: Specialisation | undefined;
  /** The bindings after that of an array of textures are free for its elements. */
  readonly spreadsArrays?: boolean | undefined;
  /** The source says `precise` somewhere. glslang does not pass that on to `fma`, so any of those may be meant. */
  readonly saysPrecise?: boolean | undefined;
}

const [DXC, NAGA] = [14, 28];

/** Functions that are inlined are read twice or more. */
const MAX_READ_INSTRUCTIONS = 4 * MAX_INSTRUCTIONS;

/** A file's words, in either byte order. */
export function wordsOf(bytes: Uint8Array): Uint32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return guarded(undefined, () => {
    if (bytes.length < 4 || ![true, false].some((order) => view.getUint32(0, order) === MAGIC))
      refuse('it does not start with a SPIR-V header');
    if (bytes.length % 4 !== 0) refuse('it is cut short');
    const isLittleEndian = view.getUint32(0, true) === MAGIC;
    return Uint32Array.from({ length: bytes.length / 4 }, (_, index) => view.getUint32(4 * index, isLittleEndian));
  });
}

/** The entry points of a module. Each is read when it is asked for, and throws a `ShaderError` if it cannot be. */
export function importSpirv(
  words: Uint32Array,
  options: ImportOptions,
): { name: string; stage: Stage | undefined; read(): Module }[] {
  const routine = new SpirvRoutine(words, options);
  return routine.entryPoints.map((entry) => ({ ...entry, read: () => routine.asStage(entry) }));
}

/** A module whose entry point can be read as a stage, or into the middle of other code. */
export class SpirvRoutine {
  readonly entryPoints: readonly EntryPoint[];
  private readonly head: readonly RawInstruction[];
  private readonly functions: ReadonlyMap<number | undefined, RawFunction>;

  constructor(
    private readonly words: Uint32Array,
    private readonly options: ImportOptions,
  ) {
    const { head, functions } = guarded(undefined, () =>
      splitFunctions(this.withOrigins(splitInstructions({ words, origins: new Map() }))),
    );
    this.head = head;
    this.functions = new Map(functions.map((raw) => [raw.id, raw]));
    this.entryPoints = entryPointsIn(head);
    if (this.entryPoints.length === 0) guarded(undefined, () => refuse('it has no entry point'));
  }

  asStage(entry: EntryPoint): Module {
    const builder = new FlowBuilder({ instructions: MAX_READ_INSTRUCTIONS });
    return guarded({ builder, head: this.head }, () => {
      const read = this.read(entry, builder, undefined);
      const module = settleResources({ ...read, body: completeBody(read.body) });
      validate(module);
      const hasPosition = interfaceOf(module).outputs.some(({ slot }) => slot === 'position');
      return read.stage === 'vertex' && !hasPosition ? unsupported('a vertex stage that writes no position') : module;
    });
  }

  /** Emits the first entry point, and in place the functions that it calls itself. Returns the functions that those call. */
  emit(builder: FlowBuilder, outside: Outside): readonly ShaderFunction[] {
    return guarded({ builder, head: this.head }, () => {
      const { functions, body } = this.read(this.entryPoints[0]!, builder, outside);
      builder.append(body);
      return functions;
    });
  }

  private read(entry: EntryPoint, builder: FlowBuilder, outside: Outside | undefined): Module {
    const { head, options } = this;
    const stage = checkEntryPoint(head, entry);
    const declarations = new Declarations(new Annotations((name) => this.authorsName(name)), { isLimited: true });
    const globals = new Globals(declarations, stage, outside);
    const operations = new ForeignOperations(declarations, builder, {
      globals,
      sets: instructionSetsIn(head),
      hasDivergentIndices: head.some(
        ({ opcode, operands }) => opcode === Op.Capability && operands[0] === Capability.ShaderNonUniform,
      ),
      typeOfValue: typesOfValues(head, [...this.functions.values()]),
      isFromNaga: this.isFromNaga,
      // DXC decorates every `mad`, precise or not.
      isFmaPrecise: options.saysPrecise || (this.words[2]! >>> 16 === DXC ? false : undefined),
      call: (instruction) => calls.call(instruction),
    });
    const calls: Calls = new Calls(this.functions, operations, globals, outside ? 2 : 0);
    const constants: Specialisation = options.constants ?? new Map();
    checkConstants(constants, new Set([...readHead(head, operations, constants), ...globals.sizeArrays(constants)]));
    if (!options.spreadsArrays) globals.placeArrays();

    builder.origins = [{ owner: options.owner, ...(options.owner.site && { site: options.owner.site }) }];
    const main = builder.nested(() => {
      calls.inline(this.functions.get(entry.id) ?? refuse('its entry point has no body'));
      // The next stage may read a varying that this one never writes.
      for (const id of stage === 'vertex' ? interfaceIds(head, entry) : []) {
        const isOutput = declarations.globals.get(id)?.storageClass === StorageClass.Output;
        if (isOutput && declarations.annotations.has([id], Decoration.Location)) operations.pointer(id);
      }
      globals.stageInterface.storeOutputs(builder);
    });
    checkOrdering(main, operations.deviceFence, head);
    const body: Block = [...builder.nested(() => globals.initialise(builder)), ...main];
    const size = stage === 'compute' && { workgroupSize: workgroupSizeOf(head, entry, declarations) };
    const tests = stage === 'fragment' && hasEarlyTests(head, entry) && { earlyFragmentTests: true };
    return { stage, ...size, ...tests, functions: calls.functions, body };
  }

  private get isFromNaga(): boolean {
    return this.words[2] === NAGA || this.words[2]! >>> 16 === NAGA;
  }

  /** glslang adds a function's parameters to its name, and naga a prefix to a struct that it lays out. */
  private authorsName(name: string): string {
    const plain = this.isFromNaga ? name.replace(/^std140_/, '') : name.replace(/\(.*/s, '');
    return this.options.rename?.(plain) ?? plain;
  }

  private withOrigins(instructions: readonly RawInstruction[]): RawInstruction[] {
    const { owner, locate } = this.options;
    const located: RawInstruction[] = [];
    let origins: readonly Origin[] = [{ owner }];
    for (const { opcode, operands } of instructions) {
      const position = opcode === Op.Line ? locate?.(operands[1] ?? 0) : undefined;
      if (position) origins = [{ owner, site: { position: () => position } }];
      if (opcode !== Op.Line && opcode !== Op.NoLine) located.push({ opcode, operands, origins });
    }
    return located;
  }
}

function instructionSetsIn(head: readonly RawInstruction[]): {
  standard: number | undefined;
  ignored: Set<number | undefined>;
} {
  const sets = head
    .filter(({ opcode }) => opcode === Op.ExtInstImport)
    .map(({ operands }) => ({ id: operands[0], name: decodeString(operands, 1) }));
  return {
    standard: sets.find(({ name }) => name === EXTENDED_SET)?.id,
    ignored: new Set(sets.filter(({ name }) => /^(?:NonSemantic\.|OpenCL\.DebugInfo)/.test(name)).map(({ id }) => id)),
  };
}

function checkConstants(given: Specialisation, used: ReadonlySet<string>): void {
  const stray = [...given].find(([key]) => !used.has(key));
  if (!stray) return;
  throw new ShaderError({
    code: 'bad-option',
    message: `The shader has no specialisation constant \`${stray[0]}\` that can be ${stray[1]}.`,
    fix: 'Give its name or its id, and a value of its type.',
  });
}

/** For a feature that we know only by its number. */
const notesOnExtensions = (head: readonly RawInstruction[]): Note[] =>
  head
    .filter(({ opcode }) => opcode === Op.Extension)
    .map(({ operands }) => ({
      message: `It may belong to \`${decodeString(operands, 0)}\`, which the module asks for.`,
    }));

/** The builder trusts its caller, so malformed SPIR-V may fail anywhere in it. */
function guarded<T>(reading: { builder: FlowBuilder; head: readonly RawInstruction[] } | undefined, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof ShaderError) throw error;
    const culprit = (error instanceof SpirvError && error.culprit) || reading?.builder;
    const position = culprit?.origins[0]?.site?.position();
    if (error instanceof SpirvError && error.feature !== undefined)
      throw new ShaderError({
        code: 'unsupported',
        message: error.message,
        position,
        notes: /\d$/.test(error.feature) ? notesOnExtensions(reading?.head ?? []) : [],
        fix: fixForFeature(error.feature),
      });
    const problem =
      error instanceof InvalidModuleError ? 'an instruction has the wrong operands' : 'an instruction is malformed';
    const message = error instanceof SpirvError ? error.message : `Cannot read this SPIR-V: ${problem}.`;
    throw new ShaderError({
      code: 'invalid-spirv',
      message,
      position,
      fix: 'Compile it again, and check it with `spirv-val`.',
    });
  }
}
