import { checkImage, checkInteger, checkKeys, postPass, vec2, vec4 } from '@mordant/dsl/public';
import type { PostImage, PostPassOptions, Vec4 } from '@mordant/dsl/public';

/** The options of `blur`. */
export interface BlurOptions extends Omit<PostPassOptions, 'switchable'> {
  /** Its passes are `NAMEX` and `NAMEY`. Default: `blur`. */
  readonly name?: string | undefined;
  /** The radius in pixels of the blurred image, from 1 to 32. Default: 4, which takes five samples each way. */
  readonly radius?: number | undefined;
}

interface Tap {
  readonly offset: number;
  readonly weight: number;
}

/** One side of a Gaussian. Two neighbours make one tap, placed between them so that the filter weighs each rightly. */
function gaussianTaps(radius: number): { readonly centre: number; readonly taps: Tap[] } {
  const sigma = radius / 2;
  const heightAt = (offset: number): number => (offset > radius ? 0 : Math.exp(-0.5 * (offset / sigma) ** 2));
  const pairs = Array.from({ length: Math.ceil(radius / 2) }, (_, pair): Tap => {
    const near = 2 * pair + 1;
    const weight = heightAt(near) + heightAt(near + 1);
    return { offset: near + heightAt(near + 1) / weight, weight };
  });
  const total = pairs.reduce((sum, { weight }) => sum + 2 * weight, 1);
  return { centre: 1 / total, taps: pairs.map(({ offset, weight }) => ({ offset, weight: weight / total })) };
}

/** A Gaussian blur in two passes: across, and then down. */
export function blur(image: PostImage, options: BlurOptions = {}): PostImage {
  checkImage('What `blur` is given', image);
  checkKeys('`blur`', options, ['name', 'radius', 'scale', 'format']);
  const { name = 'blur', radius = 4, scale, format } = options;
  const { centre, taps } = gaussianTaps(checkInteger('`radius`', radius, 1, 32));
  const along = (source: PostImage, axis: 'X' | 'Y'): PostImage =>
    postPass(name + axis, {
      inputs: { source },
      scale,
      format,
      fragment({ inputs, uv, size }) {
        const pixel = vec2(1).div(size).named('pixel');
        const at = (offset: number): Vec4 =>
          inputs.source.sample(vec2(uv + pixel * (axis === 'X' ? vec2(offset, 0) : vec2(0, offset))));
        return taps.reduce<Vec4>(
          (sum, { offset, weight }) => vec4(sum + (at(offset) + at(-offset)) * weight),
          vec4(inputs.source.color * centre),
        );
      },
    });
  return along(along(image, 'X'), 'Y');
}
