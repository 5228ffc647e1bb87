/**
 * IR functions take and return values, and share no variables. So a function that takes a texture, writes through a
 * pointer or touches a global is inlined at each call. The others stay functions.
 */

import {
  completeBody,
  contains,
  MAX_PARAMETERS,
  VOID,
  type LocalVariable,
  type Parameter,
  type ShaderFunction,
  type Value,
} from '@mordant/ir';
import { Op, StorageClass } from '../grammar.js';
import { refuse, type RawFunction, type RawInstruction } from '../read/stream.js';
import type { Globals } from './globals.js';
import type { ForeignOperations } from './operations.js';
import { Location } from './pointers.js';
import { ForeignStructure } from './structure.js';

interface Standalone extends ShaderFunction {
  /** For each parameter, whether it is a pointer that the function writes through. */
  readonly writes: readonly boolean[];
}

export class Calls {
  /** Each function comes after those that it calls. Some may no longer be called. */
  readonly functions: ShaderFunction[] = [];
  private readonly standalone = new Map<RawFunction, Standalone | undefined>();
  private readonly open: RawFunction[] = [];
  private readonly reads = new Map<RawFunction, Map<number, number>>();

  /** Calls that are fewer than `inlinedDepth` functions deep are always inlined. */
  constructor(
    private readonly raw: ReadonlyMap<number | undefined, RawFunction>,
    private readonly operations: ForeignOperations,
    private readonly globals: Globals,
    private readonly inlinedDepth: number,
  ) {}

  call({ operands: [, , id, ...args], origins }: RawInstruction): Value | undefined {
    const { operations } = this;
    const { builder } = operations;
    const callee = this.raw.get(id) ?? refuse(`%${id} is not a function`);
    if (args.length !== callee.parameters.length) refuse('a call has the wrong number of arguments');
    if (!this.standalone.has(callee) && this.open.length >= this.inlinedDepth)
      this.standalone.set(callee, this.readStandalone(callee));
    builder.origins = origins;
    const found = this.standalone.get(callee);
    if (!found || found.writes.some((isWritten, index) => isWritten && !this.isScratch(args[index]!))) {
      callee.parameters.forEach((parameter, index) => this.bind(parameter, args[index]));
      return this.inline(callee);
    }
    const values = args.map((argument, index) =>
      this.isPointer(callee.parameters[index]!.type)
        ? operations.pointer(argument).load(builder)
        : operations.value(argument),
    );
    const result = builder.call(found.signature, values);
    return result.type === VOID ? undefined : result;
  }

  /** The callee's parameters must already be bound. */
  inline(callee: RawFunction): Value | undefined {
    const { operations } = this;
    if (this.open.includes(callee)) refuse('a function calls itself');
    for (const { id } of [callee, ...callee.parameters]) operations.throwFaultOf(id);
    this.open.push(callee);
    const { origins } = operations.builder;
    const result = operations.builder.routine(operations.type(callee.result), (leave) =>
      new ForeignStructure(callee.code, operations, leave).read(),
    );
    operations.builder.origins = origins;
    this.open.pop();
    return result;
  }

  private isPointer(type: number): boolean {
    return this.operations.declarations.types.pointers.find(type) !== undefined;
  }

  private bind({ type, id }: RawFunction['parameters'][number], argument: number | undefined): void {
    const { operations } = this;
    const { handles, pointers, values } = operations.declarations;
    const handle = operations.findHandle(argument);
    if (handle) handles.set(id, handle);
    else if (this.isPointer(type)) pointers.set(id, operations.pointer(argument));
    else values.set(id, operations.value(argument));
  }

  private readStandalone(callee: RawFunction): Standalone | undefined {
    const { builder, declarations } = this.operations;
    const { types, annotations } = declarations;
    const isPlain = ({ type }: RawFunction['parameters'][number]): boolean =>
      !types.handles.find(type) &&
      (types.pointers.find(type)?.storageClass ?? StorageClass.Function) === StorageClass.Function;
    if (!callee.parameters.every(isPlain) || callee.parameters.length > MAX_PARAMETERS) return undefined;

    const parameters = callee.parameters.map(({ type, id }): Parameter => ({
      op: 'parameter',
      name: annotations.names.find(id) ?? 'parameter',
      type: this.isPointer(type) ? types.pointeeOf(type) : types.values.get(type),
    }));
    const copies = parameters.map(({ name, type }): LocalVariable => ({ space: 'local', name, type }));
    const start = builder.nested(() => copies.forEach((copy, index) => builder.store(copy, parameters[index]!)));
    callee.parameters.forEach(({ type, id }, index) =>
      this.isPointer(type)
        ? declarations.pointers.set(id, new Location(copies[index]!))
        : declarations.values.set(id, parameters[index]!),
    );
    const body = builder.nested(() => {
      const result = this.inline(callee);
      if (result) builder.jump('return', result);
    });
    if (
      contains(
        body,
        (access) => (access.op === 'load' || access.op === 'store') && this.globals.isShared(access.variable),
      )
    )
      return undefined;

    const signature = {
      name: annotations.names.find(callee.id) ?? 'function',
      parameters,
      result: types.values.get(callee.result),
    };
    const read = { signature, body: completeBody([...start, ...body]) };
    this.functions.push(read);
    return {
      ...read,
      writes: copies.map((copy) => contains(body, (store) => store.op === 'store' && store.variable === copy)),
    };
  }

  /** glslang passes an `in` parameter through a variable that it has just filled, and never reads again. */
  private isScratch(id: number): boolean {
    const caller = this.open.at(-1)!;
    if (!this.reads.has(caller)) this.reads.set(caller, countReads(caller));
    if (
      this.reads.get(caller)!.get(id) !== 1 ||
      !caller.code.some(({ opcode, operands }) => opcode === Op.Variable && operands[1] === id)
    )
      return false;
    const { variable } = this.operations.pointer(id);
    return (
      this.operations.builder.instructions.findLast((store) => store.op === 'store' && store.variable === variable) !==
      undefined
    );
  }
}

/** How often each number is an operand, other than as a new variable or the place of a store. Literals count too. */
function countReads({ code }: RawFunction): Map<number, number> {
  const counts = new Map<number, number>();
  for (const { opcode, operands } of code) {
    for (const operand of opcode === Op.Variable || opcode === Op.Store ? [] : operands)
      counts.set(operand, (counts.get(operand) ?? 0) + 1);
  }
  return counts;
}
