import { cellCountOf, CellWriter } from './cells.js';
import { Packer, type PackingProgram } from './packing.js';
import type { GroupParameter } from './parameters.js';

/** Bytes for a uniform buffer. */
export interface Uniforms {
  /** It changes whenever they do. */
  readonly version: number;
  readonly bytes: ArrayBuffer;
}

/** The current values of one material's parameters, and its block. */
export class ParameterValues<Values extends object = object> implements Uniforms {
  version = 0;
  declaration!: GroupParameter;
  /** @internal */
  current!: CellWriter;
  /** Takes each change first, so that one which is refused leaves no trace. */
  #draft!: CellWriter;
  #packer!: Packer;
  #packed: ArrayBuffer | undefined;

  constructor(parameters: GroupParameter, packing: PackingProgram) {
    this.adopt(parameters, packing);
  }

  /** What is left out stays as it is, but a list is replaced whole. A wrong value throws, and changes nothing. */
  set(values: Values): void {
    this.#change(values, true);
  }

  /** What is left out takes its default. */
  reset(values?: Values): void {
    this.#change(values, false);
  }

  /**
   * Moves to another tier, or to another build. If that declares other parameters, they start at their defaults.
   * @internal
   */
  adopt(parameters: GroupParameter, packing: PackingProgram): void {
    this.#packer = new Packer(packing, cellCountOf(parameters));
    this.#touch();
    if (JSON.stringify(parameters) === JSON.stringify(this.declaration)) return;
    this.declaration = parameters;
    this.current = new CellWriter(parameters);
    this.#draft = new CellWriter(parameters);
    this.current.write(undefined, false);
  }

  get bytes(): ArrayBuffer {
    return (this.#packed ??= this.#packer.run(this.current.cells));
  }

  #change(values: Values | undefined, merges: boolean): void {
    const current = this.current;
    const draft = this.#draft;
    draft.cells.set(current.cells);
    draft.given.set(current.given);
    draft.write(values, merges);
    this.current = draft;
    this.#draft = current;
    for (let index = 0; index < draft.cells.length; index++)
      if (draft.cells[index] !== current.cells[index]) return this.#touch();
  }

  #touch(): void {
    this.version++;
    this.#packed = undefined;
  }
}
