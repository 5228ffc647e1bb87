import type { MaskChannel, ShaderManifest } from '@mordant/format';
import type { TextureImage } from '@mordant/runtime';
import type { Model } from '../models.js';

/** What can change from one frame to the next. */
export interface ViewInputs {
  readonly model: Model;
  readonly values: object;
  /** What the user last set while that bake was the subject. */
  valuesOfBake(this: void, bake: ShaderManifest): object;
  readonly uniforms: Readonly<Record<string, object>> | undefined;
  /** Shown in place of the material. */
  readonly mask: MaskChannel | undefined;
  /** `own` is the model's image of that name. */
  imageFor(this: void, texture: string, own: TextureImage | undefined): TextureImage | undefined;
}
