/**
 * Records one step of a chain. A pass that is inlined must give just what its target would have: so it runs only at the
 * centres of that target's pixels, its result is cut to the target's format, and any filtering comes after that.
 */

import { POST_FORMATS, SCREEN_BLOCK, type PostFormat } from '@mordant/format';
import { VEC2, VEC4, type StageVariable, type StepRequest, type Taps } from '@mordant/ir';
import { ceil, clamp, floor, max, mix, pow, step as stepAt } from '../builtins.js';
import { uniformIf } from '../control.js';
import { blaming } from '../errors.js';
import type { Params, ParamValues } from '../param.js';
import { toType } from '../recording/operands.js';
import type { Recorder, Scope } from '../recording/recorder.js';
import { uniformBlock } from '../uniform-block.js';
import { ivec2, u32, vec2, vec3, vec4 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import type { Bool, U32, Vec2, Vec4 } from '../values/types.js';
import { variable } from '../variable.js';
import type { PlacedImage } from './graph.js';
import type { ImageReader } from './pass.js';

export const declareScreen = (): { readonly size: Vec2<'uniform'>; readonly encodeSrgb: U32<'uniform'> } =>
  uniformBlock(SCREEN_BLOCK, { group: 0, binding: 0, fields: { size: vec2, encodeSrgb: u32 } });

export interface StepSources {
  readonly images: ReadonlyMap<string, PlacedImage>;
  readonly screen: ReturnType<typeof declareScreen>;
  /** Keyed by the pass. */
  readonly params: Readonly<Record<string, ParamValues<Params>>>;
}

/** The centre of one pixel, and what has been computed there. */
interface Pixel {
  readonly uv: Vec2;
  readonly colors: Map<string, { readonly color: Vec4; readonly scope: Scope }>;
}

export class StepRecorder {
  readonly taps = new Map<string, Taps>();
  private fetched: Vec4 | undefined;

  constructor(
    private readonly recorder: Recorder,
    private readonly sources: StepSources,
    private readonly step: StepRequest,
  ) {}

  record(uv: Vec2): void {
    const { recorder, step } = this;
    const attachment = (slot: number, name: string): StageVariable => ({ space: 'output', name, type: VEC4, slot });
    if (step.fetched !== undefined) {
      const previous = { ...attachment(0, 'fetchedColor'), fetched: true };
      this.fetched = wrap(recorder.load(previous)) as Vec4;
      // An attachment that is left unwritten may end up holding anything. Mesa 22 drops a plain copy, and then clears it.
      const kept = max(this.fetched, -POST_FORMATS.rgba16float.largest);
      recorder.store(previous, toType(kept, VEC4, 'The colour'));
    }
    const image = this.sources.images.get(step.draws)!;
    // Interpolation is not exact. Starting from the whole pixel gives a pass the same `uv`, fused or not.
    const color = this.run(image, this.pixelAt(image, floor(uv.mul(this.sizeOf(image)))));
    recorder.store(
      attachment(this.fetched ? 1 : 0, 'fragColor'),
      toType(this.written(image, color), VEC4, 'The colour'),
    );
  }

  /** An sRGB target encodes what it stores, but a canvas is none. So the host says whether the last step must. */
  private written(image: PlacedImage, color: Vec4): Vec4 {
    const { images, screen } = this.sources;
    if (image.node.format !== 'rgba8unorm-srgb' || image !== [...images.values()].at(-1)) return color;
    const result = variable(color);
    uniformIf(screen.encodeSrgb.ne(0), () => result.set(encodedAsSrgb(color)));
    return result.get();
  }

  private sizeOf({ node: { scale } }: PlacedImage): Vec2<'uniform'> {
    const size = max(this.sources.screen.size, 1);
    return scale === 1 ? size : ceil(size.mul(scale));
  }

  private pixelAt(image: PlacedImage, whole: Vec2): Pixel {
    // All the pixels of one size then share a division.
    return {
      uv: whole
        .add(0.5)
        .mul(vec2(1).div(this.sizeOf(image)))
        .named('uv'),
      colors: new Map(),
    };
  }

  private run(image: PlacedImage, pixel: Pixel): Vec4 {
    const { name, bypass, format } = image.node;
    const keepsAlpha = !this.step.opaque.includes(name);
    if (bypass === undefined) return stored(this.shade(image, pixel), format, keepsAlpha).named(name);
    const result = variable(this.readerOf(this.sources.images.get(bypass)!, image, pixel).color);
    uniformIf(this.sources.params[name]!['enabled'] as Bool<'uniform'>, () => result.set(this.shade(image, pixel)));
    return stored(result.get(), format, keepsAlpha).named(name);
  }

  private shade(image: PlacedImage, pixel: Pixel): Vec4 {
    const { images, params } = this.sources;
    const { name, site } = image.node;
    const readers = Object.entries(image.pass!.inputs).map(
      ([key, input]) => [key, this.readerOf(images.get(input.name)!, image, pixel)] as const,
    );
    const context = {
      inputs: Object.fromEntries(readers),
      params: Object.hasOwn(params, name) ? params[name]! : {},
      uv: pixel.uv,
      size: this.sizeOf(image),
    };
    const color = this.recorder.runAs({ kind: 'shader', name, site }, () => image.pass!.fragment(context));
    return wrap(blaming(site, () => toType(color, VEC4, `The result of pass \`${name}\``))) as Vec4;
  }

  private readerOf(image: PlacedImage, reader: PlacedImage, pixel: Pixel): ImageReader {
    const { scope } = this.recorder;
    const isAlike = image.node.scale === reader.node.scale;
    const own = (): Vec4 => this.ownColor(image, pixel, scope, isAlike);
    const checked = (method: string, uv: Vec2): Vec2 =>
      wrap(toType(uv, VEC2, `The coordinates of \`${method}\``)) as Vec2;
    return {
      get color() {
        return own();
      },
      size: this.sizeOf(image),
      sample: (uv) => (Object.is(uv, pixel.uv) ? own() : this.filtered(image, checked('sample', uv))),
      nearest: (uv) => (isAlike && Object.is(uv, pixel.uv) ? own() : this.nearest(image, checked('nearest', uv))),
    };
  }

  /** It is computed once, outside any branch or loop of the pass that asks. */
  private ownColor(image: PlacedImage, pixel: Pixel, scope: Scope, isAlike: boolean): Vec4 {
    const { name } = image.node;
    const known = pixel.colors.get(name);
    if (known?.scope.open) return known.color;
    const color = this.recorder.within(scope, () => {
      if (!isAlike) return this.filtered(image, pixel.uv);
      if (this.isInlined(image)) return this.run(image, pixel);
      this.count(image, 0);
      return name === this.step.fetched ? this.fetched! : image.texture.sampleLevel(pixel.uv, 0);
    });
    pixel.colors.set(name, { color, scope });
    return color;
  }

  private nearest(image: PlacedImage, uv: Vec2): Vec4 {
    const whole = this.inside(image, floor(uv.mul(this.sizeOf(image))));
    if (this.isInlined(image)) return this.run(image, this.pixelAt(image, whole));
    this.count(image, 1);
    return image.texture.fetch(ivec2(whole));
  }

  private filtered(image: PlacedImage, uv: Vec2): Vec4 {
    if (!this.isInlined(image)) {
      this.count(image, 4);
      return image.texture.sampleLevel(uv, 0);
    }
    const position = uv.mul(this.sizeOf(image)).sub(0.5);
    const corner = floor(position);
    const weights = position.sub(corner);
    const at = (x: number, y: number): Vec4 =>
      this.run(image, this.pixelAt(image, this.inside(image, corner.add(vec2(x, y)))));
    return mix(mix(at(0, 0), at(1, 0), weights.x), mix(at(0, 1), at(1, 1), weights.x), weights.y);
  }

  private inside(image: PlacedImage, whole: Vec2): Vec2 {
    return clamp(whole, vec2(0), this.sizeOf(image).sub(1));
  }

  private isInlined({ node }: PlacedImage): boolean {
    return this.step.inlined.includes(node.name);
  }

  /** No `texels` means the pixel's own. */
  private count({ node: { name } }: PlacedImage, texels: number): void {
    const before = this.taps.get(name) ?? { ownPixel: false, texels: 0 };
    const total = before.texels + (mayRepeat(this.recorder.scope) ? Infinity : texels);
    this.taps.set(name, texels === 0 ? { ...before, ownPixel: true } : { ...before, texels: total });
  }
}

const mayRepeat = (scope: Scope | undefined): boolean =>
  scope !== undefined && (scope.opener === 'loop' || scope.opener === 'fn' || mayRepeat(scope.parent));

/** IEC 61966-2-1. Alpha stays linear. */
function encodedAsSrgb({ rgb, a }: Vec4): Vec4 {
  const knee = vec3(0.0031308);
  const curve = pow(max(rgb, knee), vec3(1 / 2.4))
    .mul(1.055)
    .sub(0.055);
  return vec4(mix(rgb.mul(12.92), curve, stepAt(knee, rgb)), a);
}

/** What a target of this format gives back. A step that does store it cuts it too, since GPUs differ on an overflow. */
function stored(color: Vec4, format: PostFormat, keepsAlpha: boolean): Vec4 {
  const { channels, signed, largest } = POST_FORMATS[format];
  const cut = clamp(color, signed ? -largest : 0, largest);
  if (channels === 1) return vec4(cut.r, 0, 0, 1);
  return channels === 4 && keepsAlpha ? cut : vec4(cut.rgb, 1);
}
