import { SCENE_TEXTURES, wallColor, wallDepth, type Size } from '@mordant/evaluator';
import type { Texels } from '@mordant/runtime';

type CameraMatrices = Parameters<typeof wallDepth>[0];

/** What the studio gives a material to refract. An image is uploaded once, so each is kept until it would differ. */
export class Wall {
  private color: { readonly aspect: number; readonly image: Texels } | undefined;
  private depth: Texels | undefined;

  texturesFor(picture: Size, camera: CameraMatrices): Record<string, Texels> {
    const aspect = picture.width / picture.height;
    if (this.color?.aspect !== aspect) this.color = { aspect, image: wallColor(picture) };
    const depth = wallDepth(camera);
    // As the camera circles, its distance changes only by rounding.
    const isNear = (index: number): boolean => Math.abs(depth.data[index]! - this.depth!.data[index]!) < 1e-5;
    if (!this.depth || ![0, depth.data.length - 1].every(isNear)) this.depth = depth;
    return { [SCENE_TEXTURES.color]: this.color.image, [SCENE_TEXTURES.depth]: this.depth };
  }
}
