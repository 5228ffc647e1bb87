import type { BakeJob, CompiledShader, Material, ShaderTypes, Target, TextureImage } from 'mordant/runtime';
import type satin from './satin.mordant.js';

export type Bake = Pick<BakeJob<ShaderTypes, TextureImage, object>, 'attach' | 'update' | 'finish' | 'setTexture'>;

/** The names and types of a shader's parameters, textures and blocks. */
type TypesOf<Shader> = Shader extends CompiledShader<infer Types> ? Types : never;

/** The material on one back end, and a way to draw a frame with it. */
export interface View {
  readonly target: Target;
  readonly material: Material<TypesOf<typeof satin>, TextureImage>;
  createBake(this: void, shader: CompiledShader): Promise<Bake>;
  draw(this: void): void;
}
