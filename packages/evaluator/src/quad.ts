import { inlineFunctions, interfaceOf, type Module, type StageVariable } from '@mordant/ir';
import { ControlWriter } from './codegen/control.js';
import { Source } from './codegen/source.js';
import { ValueWriter } from './codegen/values.js';
import type { Resources } from './resources.js';

/** An input or output, and the first of its registers in each lane. */
export interface Port {
  readonly variable: StageVariable;
  readonly register: number;
}

/** Where a stage's inputs and outputs lie in the registers of its four lanes. */
export interface Ports {
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  /** Registers in each lane. */
  readonly stride: number;
  readonly earlyFragmentTests?: boolean | undefined;
}

/** Four invocations of a stage: the pixels of a 2×2 square, left to right and then down, or any four vertices. */
export interface Lanes {
  /** A double holds any f32, i32 or u32 exactly. */
  readonly registers: Float64Array;
  /** One bit for each lane. */
  readonly discarded: number;
  /** How many samples each lane took. */
  readonly samples: ArrayLike<number>;
}

/** A module, compiled to JavaScript. Write its inputs, call `run`, and read its outputs. */
export class Quad implements Ports, Lanes {
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  readonly stride: number;
  readonly earlyFragmentTests: boolean | undefined;
  readonly registers: Float64Array;
  readonly samples = new Uint32Array(4);
  discarded = 0;
  /** For the generated code: the lanes that are running, and those that have left the innermost loop. */
  active = 0;
  exited = 0;
  private readonly code: () => void;

  constructor(original: Module, resources: Resources) {
    const module = inlineFunctions(original, () => true);
    const source = new Source(4);
    const values = new ValueWriter(source, resources);
    const portOf = (variable: StageVariable): Port => ({ variable, register: values.registerOf(variable) });
    this.inputs = interfaceOf(module).inputs.map(portOf);
    this.outputs = interfaceOf(module).outputs.map(portOf);
    new ControlWriter(source, values).quadBlock(module.body);
    this.earlyFragmentTests = module.earlyFragmentTests;
    this.stride = source.registerCount;
    this.registers = new Float64Array(4 * this.stride);
    this.code = source.compile(this, this.registers);
  }

  run(): void {
    this.active = 0b1111;
    this.discarded = 0;
    this.samples.fill(0);
    this.code();
  }
}
