import {
  atomicValues,
  BOOL,
  componentCount,
  constant,
  endsInJump,
  F32,
  filled,
  indexConstant,
  InstructionMap,
  isEndless,
  isGather,
  isHalf,
  isPrecise,
  pathOf,
  scalarOf,
  storedValue,
  textureOperands,
  U32,
  VEC4,
  vectorType,
  walk,
  type Apply,
  type Atomic,
  type Block,
  type Branch,
  type Instruction,
  type KernelInstruction,
  type Load,
  type Loop,
  type Memory,
  type Origin,
  type Parameter,
  type Read,
  type ShaderFunction,
  type SharedStorage,
  type Signature,
  type Store,
  type TextureOperands,
  type TextureRead,
  type Type,
  type Value,
  type Variable,
  type Write,
} from '@mordant/ir';
import { FLIP_Y } from '../binary.js';
import {
  ATOMIC_OPCODES,
  Control,
  Decoration,
  DEVICE_SCOPE,
  ImageOperand,
  Op,
  Semantics,
  StorageClass,
  WORKGROUP_SCOPE,
} from '../grammar.js';
import { EXTENDED, operationOf } from '../spellings.js';
import { storageClassOf, type Declarations } from './declarations.js';
import { Section } from './section.js';

const TEXTURE_OPCODES: Record<TextureRead['mode'], number> = {
  implicit: Op.ImageSampleImplicitLod,
  bias: Op.ImageSampleImplicitLod,
  level: Op.ImageSampleExplicitLod,
  gradient: Op.ImageSampleExplicitLod,
  compare: Op.ImageSampleDrefExplicitLod,
  gather: Op.ImageGather,
  gatherCompare: Op.ImageDrefGather,
  fetch: Op.ImageFetch,
  size: Op.ImageQuerySizeLod,
  levels: Op.ImageQueryLevels,
};

export class FunctionWriter {
  readonly code = new Section();
  /** By word offset within `code`. */
  readonly origins: [number, readonly Origin[]][] = [];
  private readonly results = new InstructionMap<number>();
  private readonly ids = new Map<Parameter | Signature, number>();
  /** Locals, and the counter behind each loop's index. */
  private readonly pointers = new Map<Variable | Memory | Parameter, number>();
  private readonly loops: { readonly break: number; readonly continue: number }[] = [];

  constructor(
    private readonly declarations: Declarations,
    private readonly extendedSet: number,
    private readonly options: { readonly flipsY: boolean; readonly shared: SharedStorage },
  ) {}

  write({ signature, body }: ShaderFunction): number {
    const { declarations, code } = this;
    const types = [signature.result, ...signature.parameters.map((parameter) => parameter.type)].map((type) =>
      declarations.type(type),
    );
    const id = declarations.newId(signature.name);
    this.ids.set(signature, id);
    code.add(Op.Function, [types[0]!, id, Control.None, declarations.structural(Op.TypeFunction, types)]);
    for (const parameter of signature.parameters) {
      this.ids.set(parameter, this.result(Op.FunctionParameter, parameter.type, [], parameter.name));
    }
    code.add(Op.Label, [declarations.newId()]);
    this.declareLocals(body);
    this.block(body, Op.Return);
    code.add(Op.FunctionEnd, []);
    return id;
  }

  private declareLocals(body: Block): void {
    const declare = (local: Variable | Parameter): void => {
      const pointer = this.declarations.pointer(StorageClass.Function, this.declarations.type(local.type));
      this.pointers.set(local, this.result(Op.Variable, pointer, [StorageClass.Function], local.name));
    };
    walk(body, (instruction) => {
      if (instruction.op === 'loop' && !isEndless(instruction)) declare(instruction.index);
      if (instruction.op !== 'store' || instruction.variable.space !== 'local') return;
      if (!this.pointers.has(instruction.variable)) declare(instruction.variable);
    });
  }

  /** Writes the instructions, and then `terminator` if control can reach their end. */
  private block(block: Block, terminator: number, ...operands: number[]): void {
    for (const instruction of block) {
      if (instruction.origins !== this.origins.at(-1)?.[1])
        this.origins.push([this.code.words.length, instruction.origins]);
      const id = this.instruction(instruction);
      if (id === undefined) continue;
      this.results.set(instruction, id);
      if (isHalf(instruction)) this.declarations.decorate(id, Decoration.RelaxedPrecision);
      if (isPrecise(instruction)) this.declarations.decorate(id, Decoration.NoContraction);
    }
    if (!endsInJump(block)) this.code.add(terminator, operands);
    else if (block.at(-1)?.op === 'if') this.code.add(Op.Unreachable, []);
  }

  private instruction(instruction: Instruction): number | void {
    const { type, name, operands } = instruction;
    switch (instruction.op) {
      case 'apply':
        return this.apply(instruction);
      case 'construct':
        return this.result(Op.CompositeConstruct, type, this.idsOf(operands), name);
      case 'extract':
        return this.result(Op.CompositeExtract, type, [this.id(operands[0]!), instruction.index], name);
      case 'swizzle':
        return this.result(
          Op.VectorShuffle,
          type,
          [this.id(operands[0]!), this.id(operands[0]!), ...instruction.components],
          name,
        );
      case 'pick':
        return this.result(Op.VectorExtractDynamic, type, this.idsOf(operands), name);
      case 'load':
        return this.result(Op.Load, type, [this.pointerTo(instruction, type)], name);
      case 'store':
        return this.store(instruction);
      case 'texture':
        return this.texture(instruction);
      case 'read':
      case 'write':
      case 'atomic':
      case 'extent':
      case 'barrier':
        return this.inKernel(instruction);
      case 'call':
        return this.result(Op.FunctionCall, type, [this.ids.get(instruction.callee)!, ...this.idsOf(operands)], name);
      case 'if':
        return this.branch(instruction);
      case 'loop':
        return this.loop(instruction);
      case 'break':
      case 'continue':
        return this.code.add(Op.Branch, [this.loops.at(-1)![instruction.op]]);
      case 'discard':
        return this.code.add(Op.Kill, []);
      case 'return':
        return this.code.add(Op.ReturnValue, this.idsOf(operands));
    }
  }

  private apply({ builtin, operands, type, name }: Apply): number {
    const operation = operationOf(
      builtin,
      operands.map((operand) => operand.type),
    );
    const ids = this.idsOf(operands);
    if (operation < EXTENDED) return this.result(operation, type, ids, name);
    return this.result(Op.ExtInst, type, [this.extendedSet, operation - EXTENDED, ...ids], name);
  }

  private store(store: Store): void {
    const value = storedValue(store);
    const isFlipped = this.options.flipsY && store.variable.space === 'output' && store.variable.slot === 'position';
    const id = isFlipped ? this.result(Op.FMul, value.type, [this.id(value), this.id(FLIP_Y)]) : this.id(value);
    this.code.add(Op.Store, [this.pointerTo(store, value.type), id]);
  }

  private inKernel(instruction: KernelInstruction): number | void {
    const { declarations, code } = this;
    const { type, name } = instruction;
    if (instruction.op === 'barrier') {
      const semantics =
        Semantics.AcquireRelease |
        Semantics.WorkgroupMemory |
        (this.options.shared.buffers ? Semantics.UniformMemory : 0) |
        (this.options.shared.textures ? Semantics.ImageMemory : 0);
      return code.add(
        Op.ControlBarrier,
        [WORKGROUP_SCOPE, WORKGROUP_SCOPE, semantics].map((word) => this.id(filled(U32, word))),
      );
    }
    if (instruction.op === 'atomic') return this.atomic(instruction);
    const { memory } = instruction;
    if (memory.space !== 'image') {
      if (instruction.op === 'read') return this.result(Op.Load, type, [this.pointerTo(instruction, type)], name);
      if (instruction.op === 'extent') return this.result(Op.ArrayLength, type, [declarations.global(memory), 0], name);
      const value = storedValue(instruction);
      return code.add(Op.Store, [this.pointerTo(instruction, value.type), this.id(value)]);
    }
    const image = this.result(Op.Load, declarations.storageImage(memory), [declarations.global(memory)]);
    if (instruction.op === 'extent') return this.result(Op.ImageQuerySize, type, [image], name);
    const [coordinates, layer] = pathOf(instruction);
    const where = layer ? this.withLayer(coordinates!, layer) : this.id(coordinates!);
    if (instruction.op === 'read') return this.result(Op.ImageRead, type, [image, where], name);
    return code.add(Op.ImageWrite, [image, where, this.id(storedValue(instruction))]);
  }

  private atomic(atomic: Atomic): number | void {
    const { operation, memory, name } = atomic;
    const values = atomicValues(atomic);
    const { type } = values[0] ?? atomic;
    const [signed, unsigned = signed] = ATOMIC_OPCODES[operation];
    const scope = memory.space === 'workgroup' ? WORKGROUP_SCOPE : DEVICE_SCOPE;
    // A comparison has semantics for each outcome, and takes the replacement before the value that it expects.
    const orders = operation === 'compareExchange' ? [Semantics.Relaxed, Semantics.Relaxed] : [Semantics.Relaxed];
    const operands = [
      this.pointerTo(atomic, type),
      ...[scope, ...orders].map((word) => this.id(filled(U32, word))),
      ...this.idsOf(values.toReversed()),
    ];
    if (operation === 'store') return this.code.add(Op.AtomicStore, operands);
    return this.result(type === U32 ? unsigned : signed, type, operands, name);
  }

  private pointerTo(access: Load | Store | Read | Write | Atomic, pointee: Type): number {
    const variable = access.op === 'load' || access.op === 'store' ? access.variable : access.memory;
    const root = this.pointers.get(variable) ?? this.declarations.global(variable);
    const path = variable.space === 'buffer' ? [indexConstant(0), ...pathOf(access)] : pathOf(access);
    if (path.length === 0) return root;
    const pointer = this.declarations.pointer(storageClassOf(variable), this.declarations.type(pointee));
    return this.result(Op.AccessChain, pointer, [root, ...this.idsOf(path)]);
  }

  private texture(read: TextureRead): number {
    const operands = textureOperands(read);
    const { coordinates, layer } = operands;
    const image = this.image(read);
    if (this.declarations.isSubpassInput(read.texture))
      return this.result(Op.ImageRead, read.type, [image, this.id(filled(coordinates!.type, 0))], read.name);
    if (!coordinates)
      return this.result(TEXTURE_OPCODES[read.mode], read.type, [image, ...this.idsOf(read.operands)], read.name);
    const where = layer ? this.withLayer(coordinates, layer) : this.id(coordinates);
    const third = operands.reference ?? operands.component;
    const words = [image, where, ...(third ? [this.id(third)] : []), ...this.imageOperands(read, operands)];
    if (!read.texture.depth || read.mode === 'compare' || isGather(read.mode))
      return this.result(TEXTURE_OPCODES[read.mode], read.type, words, read.name);
    // SPIR-V reads a depth as the first of four components.
    return this.result(Op.CompositeExtract, F32, [this.result(TEXTURE_OPCODES[read.mode], VEC4, words), 0], read.name);
  }

  private image({ texture, sampler }: TextureRead): number {
    const { declarations } = this;
    const imageType = declarations.image(texture);
    const image = this.result(Op.Load, imageType, [declarations.global(texture)]);
    if (!sampler) return image;
    const loadedSampler = this.result(Op.Load, declarations.structural(Op.TypeSampler, []), [
      declarations.global(sampler),
    ]);
    return this.result(Op.SampledImage, declarations.structural(Op.TypeSampledImage, [imageType]), [
      image,
      loadedSampler,
    ]);
  }

  private withLayer(coordinates: Value, layer: Value): number {
    const scalar = scalarOf(coordinates.type);
    const last = scalar === 'f32' ? this.result(Op.ConvertSToF, F32, [this.id(layer)]) : this.id(layer);
    return this.result(Op.CompositeConstruct, vectorType(scalar, componentCount(coordinates.type) + 1), [
      this.id(coordinates),
      last,
    ]);
  }

  private imageOperands({ mode, offset }: TextureRead, { bias, level, dx, dy }: TextureOperands): number[] {
    const lod = mode === 'compare' ? filled(F32, 0) : level;
    const shift = offset && constant(vectorType('i32', offset.length), offset);
    const mask =
      (bias ? ImageOperand.Bias : 0) |
      (lod ? ImageOperand.Lod : 0) |
      (dx ? ImageOperand.Grad : 0) |
      (shift ? ImageOperand.ConstOffset : 0);
    return mask === 0
      ? []
      : [mask, ...this.idsOf([bias, lod, dx, dy, shift].filter((operand) => operand !== undefined))];
  }

  private branch({ operands, blocks, uniform }: Branch): void {
    const merge = this.declarations.newId();
    const labels = blocks.map((arm, index) => (index > 0 && arm.length === 0 ? merge : this.declarations.newId()));
    this.code.add(Op.SelectionMerge, [merge, uniform ? Control.DontFlatten : Control.None]);
    this.code.add(Op.BranchConditional, [this.id(operands[0]!), ...labels]);
    labels.forEach((label, index) => {
      if (label === merge) return;
      this.code.add(Op.Label, [label]);
      this.block(blocks[index]!, Op.Branch, merge);
    });
    this.code.add(Op.Label, [merge]);
  }

  /** The shape that glslang gives a `for` loop, which is the one that drivers know best. An endless one has no counter. */
  private loop({ operands, index, blocks }: Loop): void {
    const { code, declarations } = this;
    const counter = this.pointers.get(index);
    const label = (): number => declarations.newId();
    const [header, test, body, step, merge] = [label(), label(), label(), label(), label()];
    if (counter) code.add(Op.Store, [counter, this.id(filled(index.type, 0))]);
    code.add(Op.Branch, [header]);

    code.add(Op.Label, [header]);
    code.add(Op.LoopMerge, [merge, step, Control.DontUnroll]);
    code.add(Op.Branch, [counter ? test : body]);

    if (counter) {
      code.add(Op.Label, [test]);
      this.ids.set(index, this.result(Op.Load, index.type, [counter]));
      const below = this.result(operationOf('lt', [index.type]), BOOL, [this.id(index), this.id(operands[0]!)]);
      code.add(Op.BranchConditional, [below, body, merge]);
    }

    code.add(Op.Label, [body]);
    this.loops.push({ break: merge, continue: step });
    this.block(blocks[0]!, Op.Branch, step);
    this.loops.pop();

    code.add(Op.Label, [step]);
    if (counter) {
      const current = this.result(Op.Load, index.type, [counter]);
      code.add(Op.Store, [counter, this.result(Op.IAdd, index.type, [current, this.id(filled(index.type, 1))])]);
    }
    code.add(Op.Branch, [header]);
    code.add(Op.Label, [merge]);
  }

  private result(opcode: number, type: Type | number, operands: readonly number[], name?: string): number {
    const typeId = typeof type === 'number' ? type : this.declarations.type(type);
    const id = this.declarations.newId(name);
    this.code.addResult(opcode, typeId, id, operands);
    return id;
  }

  private id(value: Value): number {
    if (value.op === 'constant') return this.declarations.constant(value);
    return value.op === 'parameter' ? this.ids.get(value)! : this.results.get(value)!;
  }

  private idsOf(values: readonly Value[]): number[] {
    return values.map((value) => this.id(value));
  }
}
