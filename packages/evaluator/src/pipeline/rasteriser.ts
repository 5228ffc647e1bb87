/** From triangles to quads of pixels, by WebGPU's rules. */

import type { RenderState } from '@mordant/format';
import { componentCount } from '@mordant/ir';
import type { Ports } from '../quad.js';
import { clip } from './clipping.js';
import type { ShadedVertex } from './vertices.js';

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A 2×2 square of which a triangle covers at least one pixel. */
export interface Footprint {
  /** The coordinates of its top left pixel. */
  readonly x: number;
  readonly y: number;
  /** One bit for each pixel. The others run only as helpers. */
  readonly covered: number;
  readonly depths: readonly number[];
  readonly frontFacing: boolean;
}

/** GPUs place vertices on a grid of 256 steps to the pixel, which also makes the edge tests exact. */
const SUBPIXELS = 256;

interface Corner {
  readonly x: number;
  readonly y: number;
  readonly depth: number;
  readonly inverseW: number;
  readonly vertex: ShadedVertex;
}

type Triple<T> = readonly [T, T, T];

export class Rasteriser {
  /** `visit` is called when `registers` holds a footprint's inputs. */
  constructor(
    private readonly size: Size,
    private readonly state: RenderState,
    private readonly ports: Ports,
    private readonly registers: Float64Array,
    private readonly visit: (footprint: Footprint) => void,
  ) {}

  drawTriangles(vertices: readonly ShadedVertex[]): void {
    for (let first = 0; first + 2 < vertices.length; first += 3) {
      const corners = clip(vertices.slice(first, first + 3)).map((vertex) => this.toScreen(vertex));
      for (let last = 2; last < corners.length; last++)
        this.drawTriangle([corners[0]!, corners[last - 1]!, corners[last]!], vertices[first]!);
    }
  }

  private toScreen(vertex: ShadedVertex): Corner {
    const [x, y, z, w] = vertex.get('position') as readonly [number, number, number, number];
    const snap = (share: number, size: number): number => Math.round(share * size * SUBPIXELS) / SUBPIXELS;
    return {
      x: snap((1 + x / w) / 2, this.size.width),
      y: snap((1 - y / w) / 2, this.size.height),
      depth: z / w,
      inverseW: 1 / w,
      vertex,
    };
  }

  private drawTriangle([a, b, c]: Triple<Corner>, provoking: ShadedVertex): void {
    const area = edge(a, b, c.x, c.y);
    // With rows counted downwards, counter-clockwise is a negative area.
    const frontFacing = area < 0;
    if (!(Math.abs(area) > 0) || this.state.cull === (frontFacing ? 'front' : 'back')) return;
    const corners: Triple<Corner> = frontFacing ? [a, c, b] : [a, b, c];
    const triangle = new Triangle(corners, this.state.depthBias);
    const writeInputs = this.interpolator(corners, provoking, frontFacing);
    const { width, height } = this.size;
    const [left, top] = [Math.min(a.x, b.x, c.x), Math.min(a.y, b.y, c.y)].map(
      (start) => Math.max(Math.floor(start), 0) & ~1,
    ) as [number, number];
    const [right, bottom] = [Math.min(Math.max(a.x, b.x, c.x), width), Math.min(Math.max(a.y, b.y, c.y), height)];
    for (let y = top; y < bottom; y += 2) {
      for (let x = left; x < right; x += 2) {
        let covered = 0;
        for (let lane = 0; lane < 4; lane++) {
          const [column, row] = [x + (lane & 1), y + (lane >> 1)];
          if (column < width && row < height && triangle.covers(column + 0.5, row + 0.5)) covered |= 1 << lane;
        }
        if (covered === 0) continue;
        const depths = [0, 1, 2, 3].map((lane) =>
          writeInputs(triangle, lane, x + (lane & 1) + 0.5, y + (lane >> 1) + 0.5),
        );
        this.visit({ x, y, covered, depths, frontFacing });
      }
    }
  }

  /** Returns a function that writes one lane's inputs and returns its depth. */
  private interpolator(
    corners: Triple<Corner>,
    provoking: ShadedVertex,
    frontFacing: boolean,
  ): (triangle: Triangle, lane: number, x: number, y: number) => number {
    const { registers, ports } = this;
    const smooth: { register: number; values: number[] }[] = [];
    const constant: [register: number, value: number][] = [];
    const fragCoord = ports.inputs.find(({ variable }) => variable.slot === 'fragCoord')?.register;
    for (const {
      variable: { slot, type, flat },
      register,
    } of ports.inputs) {
      if (slot === 'frontFacing') constant.push([register, Number(frontFacing)]);
      if (typeof slot !== 'number') continue;
      for (let index = 0; index < componentCount(type); index++) {
        if (flat) constant.push([register + index, provoking.get(slot)![index]!]);
        else
          smooth.push({
            register: register + index,
            values: corners.map(({ vertex, inverseW }) => vertex.get(slot)![index]! * inverseW),
          });
      }
    }
    return (triangle, lane, x, y) => {
      const start = lane * ports.stride;
      const [first, second, third] = triangle.weightsAt(x, y);
      const inverseW = first * corners[0].inverseW + second * corners[1].inverseW + third * corners[2].inverseW;
      const depth = Math.fround(
        first * corners[0].depth + second * corners[1].depth + third * corners[2].depth + triangle.bias,
      );
      for (const { register, values } of smooth)
        registers[start + register] = Math.fround(
          (first * values[0]! + second * values[1]! + third * values[2]!) / inverseW,
        );
      for (const [register, value] of constant) registers[start + register] = value;
      if (fragCoord !== undefined) registers.set([x, y, depth, Math.fround(inverseW)], start + fragCoord);
      return depth;
    };
  }
}

/** Twice the signed area of the triangle that a point makes with an edge. */
const edge = (from: Corner, to: Corner, x: number, y: number): number =>
  (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);

/** A pixel exactly on an edge belongs to the triangle below or to the right of it. */
const isInside = (from: Corner, to: Corner, x: number, y: number): boolean => {
  const side = edge(from, to, x, y);
  return side > 0 || (side === 0 && (to.y < from.y || (to.y === from.y && to.x > from.x)));
};

/** The step between 24-bit depths. */
const DEPTH_STEP = 2 ** -24;

/** A triangle whose corners run clockwise on the screen. */
class Triangle {
  readonly bias: number;
  private readonly area: number;

  constructor(
    private readonly corners: Triple<Corner>,
    { constant, slope }: RenderState['depthBias'],
  ) {
    this.area = edge(corners[0], corners[1], corners[2].x, corners[2].y);
    const depthAt = (x: number, y: number): number =>
      this.weightsAt(x, y).reduce((sum, weight, index) => sum + weight * corners[index]!.depth, 0);
    const steepest =
      slope === 0 ? 0 : Math.max(Math.abs(depthAt(1, 0) - depthAt(0, 0)), Math.abs(depthAt(0, 1) - depthAt(0, 0)));
    this.bias = constant * DEPTH_STEP + slope * steepest;
  }

  covers(x: number, y: number): boolean {
    const [a, b, c] = this.corners;
    return isInside(a, b, x, y) && isInside(b, c, x, y) && isInside(c, a, x, y);
  }

  weightsAt(x: number, y: number): Triple<number> {
    const [a, b, c] = this.corners;
    return [edge(b, c, x, y) / this.area, edge(c, a, x, y) / this.area, edge(a, b, x, y) / this.area];
  }
}
