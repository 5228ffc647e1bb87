import { componentCount } from '@mordant/ir';
import { EvaluationError } from '../plain-values.js';
import type { Ports } from '../quad.js';

/** A list of triangles, without indices. */
export interface Mesh {
  readonly vertexCount: number;
  readonly instanceCount?: number | undefined;
  /** By name, with all of one vertex's components together. */
  readonly attributes?: Readonly<Record<string, ArrayLike<number>>> | undefined;
}

/** What the vertex stage wrote, by location or built-in name. */
export type ShadedVertex = ReadonlyMap<number | string, readonly number[]>;

export const invocationCount = ({ vertexCount, instanceCount = 1 }: Mesh): number => vertexCount * instanceCount;

/** Fills one lane with the inputs of the `invocation`th vertex, counted across instances. */
export function writeVertexInputs(
  { inputs }: Ports,
  mesh: Mesh,
  invocation: number,
  registers: Float64Array,
  start: number,
): void {
  const vertexIndex = invocation % mesh.vertexCount;
  for (const {
    variable: { name, slot, type },
    register,
  } of inputs) {
    if (typeof slot !== 'number') {
      registers[start + register] = slot === 'vertexIndex' ? vertexIndex : Math.floor(invocation / mesh.vertexCount);
      continue;
    }
    const count = componentCount(type);
    const data = mesh.attributes?.[name];
    if (data?.length !== count * mesh.vertexCount)
      throw new EvaluationError(`The mesh has no attribute ${name} of type ${type.name}.`);
    for (let index = 0; index < count; index++)
      registers[start + register + index] = data[vertexIndex * count + index]!;
  }
}

export function readVertexOutputs({ outputs }: Ports, registers: Float64Array, start: number): ShadedVertex {
  return new Map(
    outputs.map(({ variable: { slot, type }, register }) => [
      slot,
      [...registers.subarray(start + register, start + register + componentCount(type))],
    ]),
  );
}
