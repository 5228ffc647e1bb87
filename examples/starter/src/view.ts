import type { BakeJob, CompiledShader, Material, ShaderTypes, Target, TextureImage } from 'mordant/runtime';
import type { Shaders } from './satin.mordant.js';

export type Bake = Pick<BakeJob<ShaderTypes, TextureImage, object>, 'attach' | 'update' | 'finish' | 'setTexture'>;

/** The material on one back end, and a way to draw a frame with it. */
export interface View {
  readonly target: Target;
  readonly material: Material<Shaders['satin'], TextureImage>;
  createBake(this: void, shader: CompiledShader): Promise<Bake>;
  draw(this: void): void;
}
