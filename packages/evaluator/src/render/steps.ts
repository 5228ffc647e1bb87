import { scaledSide, SCREEN, SCREEN_BLOCK, type PostPlan } from '@mordant/format';
import type { BuiltVariant } from '@mordant/ir';
import { draw } from '../pipeline/draw.js';
import { Framebuffer } from '../pipeline/framebuffer.js';
import type { Size } from '../pipeline/rasteriser.js';
import { EvaluationError } from '../plain-values.js';
import type { Bindings } from '../resources.js';
import type { ImageData } from '../textures/image.js';
import { neutralTexturesOf } from './resources.js';
import { drawCallOf, type Rendering, type RenderOptions } from './scene.js';

/** Runs a chain's plan on the CPU. Targets hold floats, clamped to their format's range but not rounded to it. */
export function drawSteps(built: BuiltVariant, plan: PostPlan, options: RenderOptions, size: Size): Rendering {
  const { half, params } = options;
  const used = new Set(built.passes.flatMap(({ resources }) => resources.textures.map(({ name }) => name)));
  const given = options.textures ?? {};
  checkInputs(
    plan.targets.filter(({ name, role }) => role === 'input' && used.has(name)).map(({ name }) => name),
    given,
    size,
  );
  const uniforms = { ...options.uniforms, [SCREEN_BLOCK]: { size: [size.width, size.height], encodeSrgb: 1 } };
  const drawn = new Map<string, ImageData & { readonly data: Float32Array }>();
  plan.steps.forEach(({ reads, target }, index) => {
    const { scale } = plan.targets.find(({ name }) => name === target)!;
    const [width, height] = [scaledSide(size.width, scale), scaledSide(size.height, scale)];
    const images = reads.flatMap((read) => (drawn.has(read.target) ? [[read.texture, drawn.get(read.target)!]] : []));
    const textures = { ...given, ...Object.fromEntries(images) };
    const framebuffer = new Framebuffer(width, height, 'float');
    draw(framebuffer, drawCallOf(built, built.passes[index]!, params, { half, textures, uniforms }, SCREEN));
    drawn.set(target, { width, height, data: framebuffer.colors, mipmaps: [] });
  });
  const isDrawn = (name: string): boolean => plan.steps.some(({ pass }) => pass === name);
  const neutralTextures = neutralTexturesOf(built.passes, given).filter((name) => !isDrawn(name));
  const { name: output } = plan.targets.find(({ role }) => role === 'output')!;
  return { ...size, pixels: drawn.get(output)!.data, neutralTextures };
}

function checkInputs(names: readonly string[], given: NonNullable<Bindings['textures']>, size: Size): void {
  for (const name of names) {
    const image: unknown = given[name];
    if (image === undefined) throw new EvaluationError(`A post chain needs an image as its texture ${name}.`);
    const { width, height } = image as Size;
    if (width === size.width && height === size.height) continue;
    throw new EvaluationError(
      `Texture ${name} is ${width}x${height}, but a post chain's input must have the picture's size, ${size.width}x${size.height}.`,
    );
  }
}
