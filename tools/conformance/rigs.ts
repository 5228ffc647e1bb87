import { BrowserRig } from './browser.js';
import { drawRecorded, drawShipped } from './cpu.js';
import { drawWithVkd3d } from './direct3d/rig.js';
import { drawOnMesa } from './egl/draw.js';
import { withComparisonsInCode } from './metal/comparisons.js';
import { drawWithClang } from './metal/rig.js';
import { prepareWithSpirvCross } from './metal/spirv-cross.js';
import { prepareScene, type Picture, type PreparedScene, type Scene } from './scene.js';
import { drawOnVulkan } from './vulkan/rig.js';
import { OUR_SPIRV } from './vulkan/spirv.js';

export const RIG_NAMES = ['evaluator', 'unoptimised', 'webgl2', 'webgpu', 'msl', 'spirv-cross', 'hlsl'] as const;

/** Native GL ES, which takes no meshes, and our own SPIR-V on Vulkan. They draw only the cases that ask for them. */
export const NATIVE_RIGS = ['llvmpipe', 'vulkan'] as const;

export type RigName = (typeof RIG_NAMES)[number] | (typeof NATIVE_RIGS)[number];

/** These draw through a GPU's driver, whose filters and transcendental functions are less exact than the evaluator's. */
export const isGpu = (name: RigName): boolean => ['webgl2', 'webgpu', 'llvmpipe', 'vulkan', 'hlsl'].includes(name);

/** A picture, or why there is none. */
export type Result = Picture | Error;

const settled = (work: Promise<Picture>): Promise<Result> => work.catch((error: unknown) => error as Error);

async function inTurn(scenes: readonly Scene[], draw: (scene: Scene) => Promise<Picture>): Promise<Result[]> {
  const results: Result[] = [];
  for (const scene of scenes) results.push(await settled(draw(scene)));
  return results;
}

/** One bad shader spoils a whole batch, so a batch that fails is halved until the culprits stand alone. */
async function inBatches(
  scenes: readonly Scene[],
  draw: (batch: readonly Scene[]) => Promise<Picture[]>,
): Promise<Result[]> {
  try {
    return await draw(scenes);
  } catch (error) {
    if (scenes.length <= 1) return [error as Error];
    const middle = scenes.length >> 1;
    return [...(await inBatches(scenes.slice(0, middle), draw)), ...(await inBatches(scenes.slice(middle), draw))];
  }
}

async function prepareOurMsl(scene: Scene): Promise<PreparedScene> {
  const prepared = await prepareScene(scene, 'msl');
  const draws = prepared.draws.map((draw, index) =>
    scene.draws[index]!.shader.kind === 'foreign' ? withComparisonsInCode(draw) : draw,
  );
  return { ...prepared, draws };
}

/** Every way that we have of running a shader. */
export class Rigs {
  private constructor(readonly browser: BrowserRig) {}

  static async start(): Promise<Rigs> {
    return new Rigs(await BrowserRig.launch());
  }

  /** For each scene, each rig's result. */
  async draw(
    scenes: readonly Scene[],
    names: readonly RigName[] = RIG_NAMES,
  ): Promise<Partial<Record<RigName, Result>>[]> {
    // The page can draw only one scene at a time, but clang can work meanwhile.
    const onClang = Promise.all(
      names.map((name) => (name === 'msl' || name === 'spirv-cross' ? this.drawOn(name, scenes) : undefined)),
    );
    const results: (Result[] | undefined)[] = [];
    for (const name of names)
      results.push(name === 'msl' || name === 'spirv-cross' ? undefined : await this.drawOn(name, scenes));
    const compiled = await onClang;
    return scenes.map((_, index) =>
      Object.fromEntries(names.map((name, rig) => [name, (results[rig] ?? compiled[rig])![index]])),
    );
  }

  close(): Promise<void> {
    return this.browser.close();
  }

  private drawOn(name: RigName, scenes: readonly Scene[]): Promise<Result[]> {
    if (name === 'evaluator') return inTurn(scenes, drawShipped);
    if (name === 'unoptimised') return inTurn(scenes, drawRecorded);
    if (name === 'llvmpipe') return inTurn(scenes, drawOnMesa);
    if (name === 'vulkan')
      return inTurn(scenes, async (scene) => drawOnVulkan(await prepareScene(scene, 'spirv'), OUR_SPIRV));
    if (name === 'hlsl') return inTurn(scenes, async (scene) => drawWithVkd3d(await prepareScene(scene, 'hlsl')));
    if (name === 'webgl2' || name === 'webgpu') return inTurn(scenes, (scene) => this.browser[name](scene));
    const prepare = name === 'msl' ? prepareOurMsl : prepareWithSpirvCross;
    return inBatches(scenes, async (batch) => {
      const prepared = [];
      for (const scene of batch) prepared.push(await prepare(scene));
      return drawWithClang(prepared, name === 'msl' ? 'traps' : 'wraps');
    });
  }
}

export interface Tolerance {
  /** Allowed, times the larger of 1 and the expected value's size. Default: 0. */
  readonly error?: number;
  /** The share of values that may be off by more, along edges and where a mip level is chosen. Default: 0. */
  readonly outliers?: number;
}

/** Says how a result differs from what is expected, or gives undefined if it is close enough. */
export function findDifference(
  result: Result,
  expected: ArrayLike<number>,
  { width }: Scene,
  { error = 0, outliers = 0 }: Tolerance,
): string | undefined {
  if (result instanceof Error) return result.message;
  if (result.length !== expected.length) return `It has ${result.length} values, not ${expected.length}.`;
  const isOff = (index: number): boolean =>
    !(Math.abs(result[index]! - expected[index]!) <= error * Math.max(1, Math.abs(expected[index]!)));
  const off = Array.from(result.keys()).filter(isOff);
  if (off.length <= outliers * result.length) return undefined;
  const shown = off
    .slice(0, 4)
    .map(
      (index) =>
        `(${(index >> 2) % width}, ${Math.floor(index / 4 / width)}).${'rgba'[index % 4]} is ${result[index]}, not ${expected[index]}`,
    );
  return `${off.length} of ${result.length} values are off: ${shown.join('; ')}`;
}
