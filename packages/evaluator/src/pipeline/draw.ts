import type { Mesh, RenderState } from '@mordant/format';
import type { Drawn, Module } from '@mordant/ir';
import { Quad } from '../quad.js';
import type { Resources } from '../resources.js';
import type { Framebuffer } from './framebuffer.js';
import { Rasteriser, type Size } from './rasteriser.js';
import { counted, invocationCount, readVertexOutputs, writeVertexInputs, type ShadedVertex } from './vertices.js';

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
  const { vertices, samples } = shadeVertices(new Quad(program.vertex, resources), mesh);
  const quad = new Quad(program.fragment, resources);
  const rasteriser = new Rasteriser(target, state, quad, quad.registers, (footprint) => {
    quad.run();
    target.merge(footprint, state, quad, quad);
  });
  rasteriser.drawTriangles(shift ? vertices.map((vertex) => shifted(vertex, shift, target)) : vertices);
  return samples;
}

function shifted(vertex: ShadedVertex, [right, up]: readonly [number, number], { width, height }: Size): ShadedVertex {
  const [x, y, z, w] = vertex.get('position') as [number, number, number, number];
  return new Map(vertex).set('position', [x + (2 * right * w) / width, y + (2 * up * w) / height, z, w]);
}

function shadeVertices(quad: Quad, given: Mesh): { vertices: ShadedVertex[]; samples: number } {
  const mesh = counted(given, quad);
  const vertices: ShadedVertex[] = [];
  const count = invocationCount(mesh);
  let samples = 0;
  for (let first = 0; first < count; first += 4) {
    const lanes = [0, 1, 2, 3].slice(0, count - first);
    for (const lane of lanes) writeVertexInputs(quad, mesh, first + lane, quad.registers, lane * quad.stride);
    quad.run();
    for (const lane of lanes) {
      vertices.push(readVertexOutputs(quad, quad.registers, lane * quad.stride));
      samples += quad.samples[lane]!;
    }
  }
  return { vertices, samples };
}
