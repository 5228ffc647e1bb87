/** What lies behind a material that reads the scene, as the default engine's two textures. */

import { linearToSrgb, srgbToLinear } from '@mordant/format';
import type { Framebuffer } from '../pipeline/framebuffer.js';
import type { Size } from '../pipeline/rasteriser.js';
import type { Bindings } from '../resources.js';
import { createImage, solidImage, type ImageData, type Level } from '../textures/image.js';
import { inverse, transform, type CameraMatrices } from './camera.js';

export const SCENE_TEXTURES = { color: 'sceneColorMap', depth: 'sceneDepthMap' } as const;

/** How far behind the origin the studio's wall is, at the top and bottom of the picture. It clears every model. */
const WALL = { top: 3, bottom: 1.2 };
const [WALL_ROWS, TILES] = [256, 8];

/** Cool above and warm below, so that a picture which is turned over shows it. */
// prettier-ignore
const PAINTS = { top: [0.25, 0.45, 0.75], bottom: [0.9, 0.68, 0.4] } as const;

/** A chequered wall that fills the picture, with square tiles. */
export function wallColor(picture: Size): ImageData {
  const [width, height] = [Math.min(Math.ceil((WALL_ROWS * picture.width) / picture.height), 2048), WALL_ROWS];
  const paints = [PAINTS.top, PAINTS.bottom].map((paint) => paint.map((value) => srgbToLinear(value)));
  const data = new Float32Array(4 * width * height).fill(1);
  for (let row = 0; row < height; row++) {
    const paint = paints[0]!.map((top, channel) => top + ((paints[1]![channel]! - top) * row) / height);
    for (let column = 0; column < width; column++) {
      const tile = Math.floor(((column - width / 2) / height) * TILES) + Math.floor((row / height) * TILES);
      for (let channel = 0; channel < 3; channel++)
        data[4 * (row * width + column) + channel] = paint[channel]! * (tile % 2 === 0 ? 1 : 0.35);
    }
  }
  return { width, height, data, mipmaps: [] };
}

/** The wall leans away from the camera. It is flat, so what a depth buffer holds of it changes evenly down the picture. */
export function wallDepth({ viewMatrix, inverseProjection }: CameraMatrices): ImageData {
  const projection = inverse(inverseProjection);
  const depthAt = (behindOrigin: number): number => {
    const [, , z, w] = transform(projection, [0, 0, Math.min(viewMatrix[14]!, 0) - behindOrigin, 1]);
    return Math.min(Math.max(z! / w!, 0), 1);
  };
  const [top, bottom] = [depthAt(WALL.top), depthAt(WALL.bottom)];
  const data = Float32Array.from(
    { length: 4 * WALL_ROWS },
    (_, index) => top + ((bottom - top) * ((index >> 2) + 0.5)) / WALL_ROWS,
  );
  return { width: 1, height: WALL_ROWS, data, mipmaps: [] };
}

type Given = NonNullable<Bindings['textures']>[string];

const texelsOf = (image: Given, colorSpace: 'srgb' | 'linear'): Level =>
  ('data' in image ? createImage({ ...image, mipmaps: [] }, '2d', colorSpace) : solidImage('2d', image)).levels[0]!;

/** What a picture holds before the material is drawn into it. */
export class Backdrop {
  private readonly color: Level | undefined;
  private readonly depth: Level | undefined;

  constructor(color: Given | undefined, depth: Given | undefined) {
    this.color = color && texelsOf(color, 'srgb');
    this.depth = depth && texelsOf(depth, 'linear');
  }

  /** `shift` is that of the triangles, so images that are finer than the picture are antialiased as they are. */
  paint({ width, height, colors, depths }: Framebuffer, [right, up]: readonly [number, number] = [0, 0]): void {
    const { color, depth } = this;
    if (!color && !depth) return;
    for (let pixel = 0; pixel < width * height; pixel++) {
      const [u, v] = [((pixel % width) + 0.5 - right) / width, (Math.floor(pixel / width) + 0.5 + up) / height];
      if (depth) depths[pixel] = depth.texels[nearest(depth, u, v)]!;
      if (!color) continue;
      const start = nearest(color, u, v);
      for (let channel = 0; channel < 3; channel++)
        colors[4 * pixel + channel] = linearToSrgb(Math.min(color.texels[start + channel]!, 1));
      colors[4 * pixel + 3] = color.texels[start + 3]!;
    }
  }
}

const nearest = ({ width, height }: Level, u: number, v: number): number =>
  4 * (Math.floor(v * height) * width + Math.floor(u * width));
