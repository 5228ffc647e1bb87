import type { Material, TextureImage } from 'mordant/runtime';
import type { Shaders } from './satin.mordant.js';

/** The material on one back end, and a way to draw a frame with it. */
export interface View {
  readonly material: Material<Shaders['satin'], TextureImage>;
  draw(this: void): void;
}
