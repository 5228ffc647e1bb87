/** Filtering and mip selection as in OpenGL ES 3.0, sections 3.8.10 and 3.8.15. Anisotropy is left out. */

import type { SamplerState, Wrap } from '@mordant/format';
import { isCube } from '@mordant/ir';
import { COMPARISONS } from '../pipeline/comparison.js';
import { directionOf, faceOf, inFace, type Vector3 } from './cube.js';
import type { Image, Level } from './image.js';

const NO_OFFSET: readonly number[] = [0, 0, 0];

function wrap(index: number, size: number, mode: Wrap): number {
  if (index >= 0 && index < size) return index;
  if (mode === 'clamp-to-edge') return index < 0 ? 0 : size - 1;
  const period = mode === 'repeat' ? size : 2 * size;
  const within = ((index % period) + period) % period;
  return (within < size ? within : period - 1 - within) | 0;
}

const clamp = (value: number, last: number): number => (value > 0 ? Math.min(value, last) : 0);

// prettier-ignore
const GATHERED = [[0, 1], [1, 1], [1, 0], [0, 0]] as const;

/** Where a direction meets one of an image's cubes: a place in texels, and the layer that holds the face. */
function onFace(
  { width, height, layers }: Level,
  direction: Vector3,
  cube: number,
): [x: number, y: number, layer: number] {
  const face = faceOf(direction);
  const [s, t, major] = inFace(face, direction);
  return [((s / major + 1) / 2) * width, ((t / major + 1) / 2) * height, 6 * clamp(cube, layers / 6 - 1) + face];
}

/** An image with its sampler. Each read leaves its result in `texel`, so that none allocates. */
export class TextureUnit {
  /** A double holds any float or integer of a texel exactly. */
  readonly texel = new Float64Array(4);
  private readonly sum = new Float64Array(4);
  private readonly isCube: boolean;
  private reference = 0;

  constructor(
    private readonly image: Image,
    private readonly state: SamplerState | undefined,
  ) {
    this.isCube = isCube(image.dimension);
  }

  size(level: number): void {
    const { width, height, layers } = this.levelAt(level);
    this.texel.set([width, height, this.isCube ? layers / 6 : layers]);
  }

  levels(): void {
    this.texel[0] = this.image.levels.length;
  }

  fetch(x: number, y: number, z: number, level: number): void {
    const { width, height, layers, texels } = this.levelAt(level);
    const start = ((clamp(z, layers - 1) * height + clamp(y, height - 1)) * width + clamp(x, width - 1)) * 4;
    this.texel.set(texels.subarray(start, start + 4));
  }

  /** The mip level for coordinates that change by `dx` and `dy` from one pixel to the next. */
  levelOfDetail(coordinates: Vector3, dx: Vector3, dy: Vector3): number {
    return Math.log2(Math.max(this.footprint(coordinates, dx), this.footprint(coordinates, dy))) / 2;
  }

  sample(
    u: number,
    v: number,
    w: number,
    layer: number,
    levelOfDetail: number,
    reference: number,
    offset = NO_OFFSET,
  ): void {
    const { mipmap } = this.state!;
    const level = mipmap === 'none' ? 0 : clamp(levelOfDetail, this.image.levels.length - 1);
    const first = mipmap === 'linear' ? Math.floor(level) : Math.ceil(level + 0.5) - 1;
    const share = mipmap === 'linear' ? level - first : 0;
    this.reference = reference;
    this.sum.fill(0);
    this.addLevel(this.levelAt(first), u, v, w, layer, offset, 1 - share);
    if (share > 0) this.addLevel(this.levelAt(first + 1), u, v, w, layer, offset, share);
    for (let channel = 0; channel < 4; channel++) this.texel[channel] = Math.fround(this.sum[channel]!);
  }

  /** The order is that of Vulkan's "Texel Gathering". */
  gather(u: number, v: number, w: number, layer: number, channel: number, reference: number, offset = NO_OFFSET): void {
    const level = this.levelAt(0);
    const [x, y, ownLayer] = this.isCube
      ? onFace(level, [u, v, w], layer)
      : [u * level.width + offset[0]!, v * level.height + offset[1]!, clamp(layer, level.layers - 1)];
    this.reference = reference;
    GATHERED.forEach(([right, down], index) => {
      this.sum.fill(0);
      this.addTexel(level, Math.floor(x - 0.5) + right, Math.floor(y - 0.5) + down, ownLayer, 1);
      this.texel[index] = this.image.isInteger ? this.sum[channel]! : Math.fround(this.sum[channel]!);
    });
  }

  private levelAt(index: number): Level {
    return this.image.levels[clamp(index, this.image.levels.length - 1)]!;
  }

  /** The square of a step's length in texels. */
  private footprint(coordinates: Vector3, step: Vector3): number {
    const { width, height, layers } = this.image.levels[0]!;
    if (!this.isCube) return (step[0] * width) ** 2 + (step[1] * height) ** 2 + (step[2] * layers) ** 2;
    const face = faceOf(coordinates);
    const [[s, t, major], [ds, dt, dMajor]] = [inFace(face, coordinates), inFace(face, step)];
    return ((ds * major - s * dMajor) ** 2 + (dt * major - t * dMajor) ** 2) * (width / 2 / major ** 2) ** 2;
  }

  private addLevel(
    level: Level,
    u: number,
    v: number,
    w: number,
    layer: number,
    offset: readonly number[],
    weight: number,
  ): void {
    const { dimension } = this.image;
    if (this.isCube) return this.addLayer(level, ...onFace(level, [u, v, w], layer), weight);
    const x = u * level.width + offset[0]!;
    const y = v * level.height + offset[1]!;
    if (dimension !== '3d') return this.addLayer(level, x, y, clamp(layer, level.layers - 1), weight);
    const { filter, wrap: modes } = this.state!;
    const z = w * level.layers + offset[2]! - (filter === 'linear' ? 0.5 : 0);
    const share = filter === 'linear' ? z - Math.floor(z) : 0;
    this.addLayer(level, x, y, wrap(Math.floor(z), level.layers, modes[2]), weight * (1 - share));
    if (share > 0) this.addLayer(level, x, y, wrap(Math.floor(z) + 1, level.layers, modes[2]), weight * share);
  }

  private addLayer(level: Level, x: number, y: number, layer: number, weight: number): void {
    if (this.state!.filter === 'nearest') return this.addTexel(level, Math.floor(x), Math.floor(y), layer, weight);
    const left = Math.floor(x - 0.5);
    const top = Math.floor(y - 0.5);
    const right = x - 0.5 - left;
    const down = y - 0.5 - top;
    this.addTexel(level, left, top, layer, weight * (1 - right) * (1 - down));
    this.addTexel(level, left + 1, top, layer, weight * right * (1 - down));
    this.addTexel(level, left, top + 1, layer, weight * (1 - right) * down);
    this.addTexel(level, left + 1, top + 1, layer, weight * right * down);
  }

  private addTexel(level: Level, x: number, y: number, layer: number, weight: number): void {
    const { width, height, texels } = level;
    if (this.isCube && (x < 0 || y < 0 || x >= width || y >= height))
      return this.addAcrossEdge(level, x, y, layer, weight);
    const { wrap: modes, compare } = this.state!;
    const start = ((layer * height + wrap(y, height, modes[1])) * width + wrap(x, width, modes[0])) * 4;
    if (compare) this.sum[0]! += COMPARISONS[compare](clamp(this.reference, 1), texels[start]!) ? weight : 0;
    else for (let channel = 0; channel < 4; channel++) this.sum[channel]! += weight * texels[start + channel]!;
  }

  /** A cube filters across its edges. The texel that a corner lacks is the mean of the three that meet there. */
  private addAcrossEdge(level: Level, x: number, y: number, layer: number, weight: number): void {
    const [size, face] = [level.width, layer % 6];
    const [innerX, innerY] = [clamp(x, size - 1), clamp(y, size - 1)];
    if (x !== innerX && y !== innerY) {
      for (const [column, row] of [
        [innerX, innerY],
        [x, innerY],
        [innerX, y],
      ] as const)
        this.addTexel(level, column, row, layer, weight / 3);
      return;
    }
    const centre = (index: number): number =>
      index < 0 || index >= size ? Math.sign(index) * (1 + 1e-9) : (2 * index + 1) / size - 1;
    const direction = directionOf(face, centre(x), centre(y));
    const neighbour = faceOf(direction);
    const [s, t, major] = inFace(neighbour, direction);
    const index = (along: number): number => clamp(Math.floor(((along / major + 1) / 2) * size), size - 1);
    this.addTexel(level, index(s), index(t), layer - face + neighbour, weight);
  }
}
