import type { Mesh, RenderState } from '@mordant/format';
import type { Drawn, Module } from '@mordant/ir';
import { Quad } from '../quad.js';
import type { Resources } from '../resources.js';
import type { Framebuffer } from './framebuffer.js';
import { Rasteriser, type Size } from './rasteriser.js';
import {
  counted,
  invocationCount,
  readVertexOutputs,
  writeVertexInputs,
  type CountedMesh,
  type ShadedVertex,
} from './vertices.js';

export interface DrawCall {
  readonly program: Drawn<Module>;
  readonly state: RenderState;
  readonly resources: Resources;
  readonly mesh: Mesh;
  /** Moves the triangles on the screen, in pixels. Pictures with different shifts average to a smooth one. */
  readonly shift?: readonly [number, number] | undefined;
}

/** Draws on the CPU. Returns how many samples the vertex stage took; the framebuffer counts those of each pixel. */
export function draw(target: Framebuffer, { program, state, resources, mesh, shift }: DrawCall): number {
  const place = (vertex: ShadedVertex): ShadedVertex => (shift ? shifted(vertex, shift, target) : vertex);
  const { vertices, samples } = shadeVertices(new Quad(program.vertex, resources), mesh, place);
  const quad = new Quad(program.fragment, resources);
  const rasteriser = new Rasteriser(target, state, quad, quad.registers, (footprint) => {
    quad.run();
    target.merge(footprint, state, quad, quad);
  });
  rasteriser.drawTriangles(vertices);
  return samples;
}

function shifted(vertex: ShadedVertex, [right, up]: readonly [number, number], { width, height }: Size): ShadedVertex {
  const [x, y, z, w] = vertex.get('position') as [number, number, number, number];
  return new Map(vertex).set('position', [x + (2 * right * w) / width, y + (2 * up * w) / height, z, w]);
}

/** A vertex that several triangles share is shaded once, as on a GPU. */
function shadeVertices(
  quad: Quad,
  given: Mesh,
  place: (vertex: ShadedVertex) => ShadedVertex,
): { vertices: ShadedVertex[]; samples: number } {
  const mesh = counted(given, quad);
  const sources = firstUses(mesh);
  const distinct = sources.filter((source, invocation) => source === invocation);
  const shaded = new Map<number, ShadedVertex>();
  let samples = 0;
  for (let first = 0; first < distinct.length; first += 4) {
    const lanes = distinct.slice(first, first + 4);
    lanes.forEach((invocation, lane) => writeVertexInputs(quad, mesh, invocation, quad.registers, lane * quad.stride));
    quad.run();
    lanes.forEach((invocation, lane) => {
      shaded.set(invocation, place(readVertexOutputs(quad, quad.registers, lane * quad.stride)));
      samples += quad.samples[lane]!;
    });
  }
  return { vertices: sources.map((source) => shaded.get(source)!), samples };
}

/** For each invocation, the first of its instance that has the same index. */
function firstUses(mesh: CountedMesh): number[] {
  const firstCorners = new Map<number, number>();
  return Array.from({ length: invocationCount(mesh) }, (_, invocation) => {
    const corner = invocation % mesh.vertexCount;
    const index = mesh.indices?.[corner] ?? corner;
    if (!firstCorners.has(index)) firstCorners.set(index, corner);
    return invocation - corner + firstCorners.get(index)!;
  });
}
