import type { TextureDimension } from '@mordant/format';
import type { BakeShader } from '@mordant/ir';
import type { Table } from '../tabulate.js';
import type { BakedTextures } from './layout.js';
import type { BakeInputs } from './on-cpu.js';

/** A shader that fills a texture, and that texture. */
export interface Bake<D extends TextureDimension = TextureDimension> extends BakeShader {
  /** The result, for other shaders to sample. It has the bake's name. */
  readonly texture: BakedTextures[D];
  /** Bakes on the CPU, to linear floats that the format has not rounded. Bakes that it reads run first, unless given. */
  evaluate(inputs?: BakeInputs): Table;
}
