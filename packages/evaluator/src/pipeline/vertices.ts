import { countVertices, type Mesh } from '@mordant/format';
import { componentCount, locatedValuesOf } from '@mordant/ir';
import { EvaluationError } from '../plain-values.js';
import type { Ports } from '../quad.js';

/** A mesh that suits a vertex stage, with how many vertices or indices an instance takes. */
export type CountedMesh = Mesh & { readonly vertexCount: number };

/** It refuses the meshes that the web's renderers do. */
export function counted(mesh: Mesh, { inputs }: Ports): CountedMesh {
  const attributes = locatedValuesOf(inputs.map(({ variable }) => variable));
  try {
    return { ...mesh, vertexCount: countVertices(mesh, attributes) };
  } catch (error) {
    throw new EvaluationError((error as Error).message);
  }
}

/** What the vertex stage wrote, by location or built-in name. */
export type ShadedVertex = ReadonlyMap<number | string, readonly number[]>;

export const invocationCount = ({ vertexCount, instanceCount = 1 }: CountedMesh): number => vertexCount * instanceCount;

/** Fills one lane with the inputs of the `invocation`th vertex, counted across instances. */
export function writeVertexInputs(
  { inputs }: Ports,
  mesh: CountedMesh,
  invocation: number,
  registers: Float64Array,
  start: number,
): void {
  const corner = invocation % mesh.vertexCount;
  const vertexIndex = mesh.indices?.[corner] ?? corner;
  for (const {
    variable: { name, slot, type },
    register,
  } of inputs) {
    if (typeof slot !== 'number') {
      // A draw here starts at the first vertex and the first instance.
      const index = slot === 'instanceIndex' ? Math.floor(invocation / mesh.vertexCount) : 0;
      registers[start + register] = slot === 'vertexIndex' ? vertexIndex : index;
      continue;
    }
    const count = componentCount(type);
    const data = mesh.attributes![name]!;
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
