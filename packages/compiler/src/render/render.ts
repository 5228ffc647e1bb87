import {
  draw,
  EvaluationError,
  Framebuffer,
  Resources,
  type Bindings,
  type DrawCall,
  type Mesh,
  type Size,
} from '@mordant/evaluator';
import { interfaceOf, mapStages, packingProgramOf, type Shader } from '@mordant/ir';
import { runPackingProgram, toCells } from '@mordant/runtime';
import { buildVariant, type BuiltPass, type BuiltVariant } from '../build-variant.js';
import { sphere, studioUniforms } from './sphere.js';

export interface RenderOptions extends Bindings, Partial<Size> {
  /** A tier, with any static options joined on by `-`. Default: the first. */
  readonly variant?: string | undefined;
  /** As for `pack`. */
  readonly params?: object | undefined;
  /** Default: every pass that writes a colour, in order. */
  readonly passes?: readonly string[] | undefined;
  /** Default: a sphere, or three vertices for a shader that has no attributes. */
  readonly mesh?: Mesh | undefined;
  readonly guarded?: boolean;
}

export interface Rendering extends Size {
  /** What the shader wrote, as RGBA with rows from the top. Where it wrote nothing, all four are 0. */
  readonly pixels: Float32Array;
  /** The textures for which no image was given. */
  readonly neutralTextures: readonly string[];
}

const DEFAULT_RENDER_SIZE = 512;
const MAX_RENDER_SIZE = 4096;

/**
 * Draws a shader on the CPU, from the SPIR-V that ships. It throws a `ShaderError` for a faulty shader, and another
 * error, which names the option, for a faulty option. Budgets and proofs play no part.
 */
export function render(shader: Shader, options: RenderOptions = {}): Rendering {
  const { width = DEFAULT_RENDER_SIZE, height = width, guarded = false, textures = {} } = options;
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_RENDER_SIZE)) {
    throw new EvaluationError(`A picture's sides must be from 1 to ${MAX_RENDER_SIZE}, not ${width} and ${height}.`);
  }
  const built = buildVariant(shader, choose('variant', shader.variants, options.variant ?? shader.variants[0]!.name), {
    guarded,
    without: [],
  });
  const named = built.passes.map((pass) => ({ ...pass, name: pass.pass.name }));
  const passes = options.passes?.map((name) => choose('pass', named, name)) ?? named.filter(writesColor);
  checkNames(shader, built, options);

  const target = new Framebuffer(width, height, 'float');
  const isFullscreen = passes.every(({ stages }) =>
    interfaceOf(stages.vertex.module).inputs.every(({ slot }) => typeof slot !== 'number'),
  );
  const mesh = options.mesh ?? (isFullscreen ? { vertexCount: 3 } : sphere());
  const bindings = { half: options.half, textures, uniforms: withStudioUniforms(built, options, target) };
  for (const pass of passes) draw(target, drawCallOf(built, pass, options.params, bindings, mesh));
  const used = new Set(passes.flatMap(({ resources }) => resources.textures.map(({ name }) => name)));
  return {
    width,
    height,
    pixels: target.colors,
    neutralTextures: [...used].filter((name) => !Object.hasOwn(textures, name)),
  };
}

export function drawCallOf(
  { shader, materialBlock }: BuiltVariant,
  { pass, stages, resources }: BuiltPass,
  params: object | undefined,
  bindings: Bindings,
  mesh: Mesh,
): DrawCall {
  const material = runPackingProgram(packingProgramOf(materialBlock), toCells(shader.parameters, params));
  const uniforms = { ...bindings.uniforms, [materialBlock.variable.type.name]: material };
  const declared = {
    textures: resources.textures.map(({ resource }) => resource),
    samplers: resources.samplers.map(({ resource }) => resource),
  };
  return {
    program: mapStages((stage) => stages[stage].module),
    state: pass.state,
    resources: new Resources({ ...bindings, uniforms }, declared),
    mesh,
  };
}

const writesColor = ({ stages }: BuiltPass): boolean =>
  interfaceOf(stages.fragment.module).outputs.some(({ slot }) => slot === 0);

function choose<T extends { readonly name: string }>(kind: string, items: readonly T[], name: string): T {
  const found = items.find((item) => item.name === name);
  if (found) return found;
  throw new EvaluationError(
    `There is no ${kind} ${name}. The choices are: ${[...new Set(items.map((item) => item.name))].join(', ') || 'none'}.`,
  );
}

/** A misspelt name would leave a neutral texture in the picture. One that only another variant uses is no fault. */
function checkNames(
  shader: Shader,
  built: BuiltVariant,
  { textures = {}, uniforms = {}, guarded = false }: RenderOptions,
): void {
  for (const [kind, label, names] of [
    ['textures', 'texture', Object.keys(textures)],
    ['blocks', 'uniform block', Object.keys(uniforms)],
  ] as const) {
    const usedBy = ({ passes }: BuiltVariant): { name: string }[] =>
      passes.flatMap(({ resources }) => [...resources[kind]]);
    const strays = names.filter((name) => !usedBy(built).some((used) => used.name === name));
    const everywhere =
      strays.length === 0
        ? []
        : shader.variants.flatMap((variant) => usedBy(buildVariant(shader, variant, { guarded, without: [] })));
    for (const name of strays) choose(label, everywhere, name);
  }
}

/** Any block's members that have the default engine's names get the studio's values, unless they are given. */
function withStudioUniforms(
  { passes }: BuiltVariant,
  { uniforms = {} }: RenderOptions,
  size: Size,
): Bindings['uniforms'] {
  const studio = Object.entries(studioUniforms(size));
  const blocks = passes
    .flatMap(({ resources }) => resources.blocks)
    .map(({ name, resource }) => {
      const known = studio.filter(([member]) => resource.type.members.some((candidate) => candidate.name === member));
      const given = uniforms[name];
      return [
        name,
        given instanceof ArrayBuffer || known.length === 0 ? given : { ...Object.fromEntries(known), ...given },
      ];
    });
  return Object.fromEntries(blocks);
}
