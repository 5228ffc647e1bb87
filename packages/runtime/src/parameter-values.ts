import { cellCountOf, CellWriter, toCells } from './cells.js';
import { Packer, type PackingProgram } from './packing.js';
import type { GroupParameter, Parameter } from './parameters.js';
import { isRecord } from './value-path.js';

/** Bytes for a uniform buffer. */
export interface Uniforms {
  /** It changes whenever they do. */
  readonly version: number;
  readonly bytes: ArrayBuffer;
}

/** The current values of one material's parameters, and its block. */
export class ParameterValues<Values extends object = object> implements Uniforms {
  version = 0;
  private parameters!: GroupParameter;
  private current!: CellWriter;
  /** Takes each change first, so that one which is refused leaves no trace. */
  private draft!: CellWriter;
  private packer!: Packer;
  private packed: ArrayBuffer | undefined;

  constructor(parameters: GroupParameter, packing: PackingProgram) {
    this.layOut(parameters, packing);
  }

  /** What is left out stays as it is, but a list is replaced whole. A wrong value throws, and changes nothing. */
  set(values: Values): void {
    this.change(values, true);
  }

  /** What is left out takes its default. */
  reset(values?: Values): void {
    this.change(values, false);
  }

  /** The values that have been set, as a preset. */
  get(): Values {
    return (givenValues(this.parameters, this.current, 0) ?? {}) as Values;
  }

  /** Moves to another tier or another build. Values that its declarations allow are kept. */
  adopt(parameters: GroupParameter, packing: PackingProgram): void {
    const values = this.get();
    this.layOut(parameters, packing);
    this.reset(allowedValues(parameters, values) as Values);
  }

  get bytes(): ArrayBuffer {
    return (this.packed ??= this.packer.run(this.current.cells));
  }

  private layOut(parameters: GroupParameter, packing: PackingProgram): void {
    this.packer = new Packer(packing, cellCountOf(parameters));
    this.parameters = parameters;
    this.current = new CellWriter(parameters, 'clamp');
    this.draft = new CellWriter(parameters, 'clamp');
    this.current.write(undefined, false);
    this.touch();
  }

  private change(values: Values | undefined, merges: boolean): void {
    const { current, draft } = this;
    draft.cells.set(current.cells);
    draft.given.set(current.given);
    draft.write(values, merges);
    this.current = draft;
    this.draft = current;
    for (let index = 0; index < draft.cells.length; index++)
      if (draft.cells[index] !== current.cells[index]) return this.touch();
  }

  private touch(): void {
    this.version++;
    this.packed = undefined;
  }
}

function givenValues(parameter: Parameter, writer: CellWriter, start: number): unknown {
  const { cells, given } = writer;
  const count = cellCountOf(parameter);
  if (!given.subarray(start, start + count).includes(1)) return undefined;
  if (parameter.kind === 'toggle') return cells[start] === 1;
  if (parameter.kind === 'list') {
    const { element } = parameter;
    const elementAt = (_: unknown, index: number): unknown =>
      givenValues(element, writer, start + 1 + index * cellCountOf(element)) ??
      (element.kind === 'group' ? {} : element.default);
    return Array.from({ length: cells[start]! }, elementAt);
  }
  if (parameter.kind !== 'group') return count === 1 ? cells[start] : Array.from(cells.subarray(start, start + count));
  let next = start;
  return mapFields(parameter, (field) => givenValues(field, writer, (next += cellCountOf(field)) - cellCountOf(field)));
}

/** Those of the values that a declaration allows. */
export function allowedValues(parameter: Parameter, value: unknown): unknown {
  if (parameter.kind === 'group' && isRecord(value))
    return mapFields(parameter, (field, name) =>
      allowedValues(field, Object.hasOwn(value, name) ? value[name] : undefined),
    );
  if (parameter.kind === 'list' && Array.isArray(value))
    return value.slice(0, parameter.max).map((item) => allowedValues(parameter.element, item));
  try {
    toCells(parameter, value);
    return value;
  } catch {
    return undefined;
  }
}

/** Fields that come out undefined are left out. */
function mapFields({ fields }: GroupParameter, valueOf: (field: Parameter, name: string) => unknown): object {
  const entries = fields.map(({ name, parameter }) => [name, valueOf(parameter, name)]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
