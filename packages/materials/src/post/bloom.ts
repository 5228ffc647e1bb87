import { checkChoice, checkImage, checkKeys, max, param, postPass, vec2, vec4 } from '@mordant/dsl/public';
import type { ImageReader, PostImage, PostPassOptions, Vec2, Vec4 } from '@mordant/dsl/public';
import { largestChannel } from '../functions/color.js';
import { blur } from './blur.js';

/** The options of `bloom`. */
export interface BloomOptions extends Omit<PostPassOptions, 'scale'> {
  /** The name of the last pass. The others are `NAMEBright`, `NAMEBlurX` and `NAMEBlurY`. Default: `bloom`. */
  readonly name?: string;
  /** Resolution of the glow, as a fraction of the image's. Default: 1/4. */
  readonly scale?: number;
  /** Radius of the blur, in pixels of the glow. */
  readonly radius?: number;
}

/**
 * The mean of the pixels that one smaller pixel covers, at four to a filtered tap. Skipping any would make a thin
 * highlight flicker as it moves.
 */
function reduced(source: ImageReader, uv: Vec2, size: Vec2, scale: number): Vec4 {
  const across = 1 / (2 * scale);
  if (across <= 1) return source.color;
  const offsets = Array.from({ length: across }, (_, index) => (index + 0.5) / across - 0.5);
  const pixel = vec2(1).div(size).named('pixel');
  const taps = offsets.flatMap((y) => offsets.map((x) => source.sample(vec2(uv + vec2(x, y) * pixel))));
  return taps.reduce((sum, tap) => sum.add(tap)).div(taps.length);
}

/** Spreads light above a threshold to its neighbours. It takes and gives linear light. */
export function bloom(image: PostImage, options: BloomOptions = {}): PostImage {
  checkImage('What `bloom` is given', image);
  checkKeys('`bloom`', options, ['name', 'scale', 'radius', 'format', 'switchable']);
  const { name = 'bloom', scale = 1 / 4, radius, format, switchable } = options;
  checkChoice("A bloom's `scale`", scale, [1, 1 / 2, 1 / 4, 1 / 8]);
  const bright = postPass(`${name}Bright`, {
    inputs: { image },
    scale: image.scale * scale,
    format,
    params: { threshold: param.float(1, { min: 0 }) },
    fragment({ inputs, params, uv, size }) {
      const light = max(reduced(inputs.image, uv, size, scale).rgb, 0).named('light');
      // All channels fall by one share, which keeps the hue.
      const peak = max(largestChannel(light), 1e-4).named('peak');
      return vec4(light * (max(peak - params.threshold, 0) / peak), 1);
    },
  });
  return postPass(name, {
    inputs: { image, glow: blur(bright, { name: `${name}Blur`, radius, format }) },
    format,
    switchable,
    params: { strength: param.float(0.5, { min: 0 }) },
    fragment: ({ inputs: { image: sharp, glow }, params }) =>
      vec4(sharp.color.rgb + glow.color.rgb * params.strength, sharp.color.a),
  });
}
