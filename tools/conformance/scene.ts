/** What a rig draws, and the form in which it receives it. */

import type { PostChainShader, Shader } from 'mordant';
import { compile, type Bundle, type CompileOptions, type Target } from 'mordant/compiler';
import { pack, type BlockBinding, type PassManifest, type DrawStage } from 'mordant/runtime';

/** Rows run from the top. Colour is 8-bit RGBA, integers are 32-bit RGBA, and depth is 16-bit. */
export interface TextureData {
  readonly width: number;
  readonly height: number;
  /** Array layers, cube faces (six for each cube) or 3D slices. Default: 1. */
  readonly layers?: number;
  readonly levels: readonly (Uint8Array | Uint16Array | Uint32Array | Int32Array)[];
}

export type Profiles = NonNullable<CompileOptions['profiles']>;

export interface Draw {
  readonly shader: Exclude<Shader, PostChainShader>;
  readonly variant?: string;
  readonly pass?: string;
  readonly params?: object;
  /** The host's blocks by name: their bytes, or the floats of each member. */
  readonly blocks?: Readonly<Record<string, Uint8Array | Readonly<Record<string, readonly number[]>>>>;
  readonly attributes?: Readonly<Record<string, ArrayLike<number>>>;
  /** Of a triangle list. Default: 3. */
  readonly vertexCount?: number;
  readonly instanceCount?: number;
  /** Its first vertex and first instance. Default: 0 and 0. The evaluators and the browser always start there. */
  readonly bases?: readonly [number, number];
  /** Draws into an 8-bit texture of this name, for later draws to sample, and not into the picture. */
  readonly into?: string;
}

export interface Scene {
  readonly width: number;
  readonly height: number;
  /** `float` is RGBA32F. On WebGL2, `canvas` is the default framebuffer; elsewhere it is the same as `rgba8`. */
  readonly format?: 'float' | 'rgba8' | 'canvas';
  readonly textures?: Readonly<Record<string, TextureData>>;
  /** The words of each storage buffer. */
  readonly buffers?: Readonly<Record<string, Uint32Array>>;
  readonly profiles?: Profiles;
  readonly draws: readonly Draw[];
}

/** RGBA for each pixel, from the top left, of each colour target in turn. Targets start as 0, and depth as 1. */
export type Picture = Float32Array;

export interface PreparedDraw extends Required<Pick<Draw, 'vertexCount' | 'instanceCount' | 'bases'>> {
  readonly pass: PassManifest;
  readonly code: Readonly<Record<DrawStage, string | Uint8Array>>;
  readonly blocks: Readonly<Record<string, Uint8Array>>;
  readonly attributes: Readonly<Record<string, Float32Array | Int32Array | Uint32Array>>;
  readonly into: string | undefined;
  /** Its samples may stand under per-pixel control flow. */
  readonly mayDiverge?: boolean;
}

/** A scene as a host has it: from a bundle's manifest and files alone. */
export interface PreparedScene extends Required<Omit<Scene, 'draws'>> {
  readonly draws: readonly PreparedDraw[];
}

export async function buildBundle(shaders: readonly Shader[], target: Target, chosen: Profiles = {}): Promise<Bundle> {
  // The host of a foreign shader binds its comparison samplers, which A8 cannot do.
  const profiles: Profiles = { ...(shaders.some(({ kind }) => kind === 'foreign') && { msl: 'metal-a11' }), ...chosen };
  const { report, bundles } = await compile(shaders, { targets: [target], profiles, instrumented: true, verify: true });
  const bundle = bundles[target];
  if (!bundle) throw new Error(report.diagnostics.map(({ message, fix }) => `${message} ${fix}`).join('\n'));
  return bundle;
}

export async function prepareScene(scene: Scene, target: Target): Promise<PreparedScene> {
  const bundle = await buildBundle(
    scene.draws.map(({ shader }) => shader),
    target,
    scene.profiles,
  );
  return {
    format: 'float',
    textures: {},
    buffers: {},
    ...scene,
    profiles: scene.profiles ?? {},
    draws: scene.draws.map((draw) => prepareDraw(draw, bundle)),
  };
}

function prepareDraw(draw: Draw, { manifest, files }: Bundle): PreparedDraw {
  const { variants } = manifest.shaders.find(({ name }) => name === draw.shader.name)!;
  const variant = variants.find(({ name }) => name === (draw.variant ?? name))!;
  const pass = variant.passes.find(({ name }) => name === (draw.pass ?? 'main'))!;
  const bases = draw.bases ?? [0, 0];
  const givenFor = (name: string): NonNullable<Draw['blocks']>[string] | undefined =>
    name === 'MordantDrawBases' ? new Uint8Array(Uint32Array.of(...bases, 0, 0).buffer) : draw.blocks?.[name];
  const bytesOf = (block: BlockBinding): Uint8Array =>
    block.owner === 'material'
      ? new Uint8Array(pack(manifest, draw.shader.name, draw.params, variant.name))
      : hostBytes(block, givenFor(block.name));
  const arrayOf = (type: string) =>
    type.includes('f32') ? Float32Array : type.includes('i32') ? Int32Array : Uint32Array;
  return {
    pass,
    code: { vertex: files.get(pass.stages.vertex.file)!, fragment: files.get(pass.stages.fragment.file)! },
    blocks: Object.fromEntries(pass.blocks.map((block) => [block.name, bytesOf(block)])),
    attributes: Object.fromEntries(
      pass.attributes.map(({ name, type }) => [name, new (arrayOf(type))(draw.attributes![name]!)]),
    ),
    vertexCount: draw.vertexCount ?? 3,
    instanceCount: draw.instanceCount ?? 1,
    bases,
    into: draw.into,
    mayDiverge: draw.shader.kind === 'foreign',
  };
}

function hostBytes(
  { name, byteLength, members }: BlockBinding,
  given: NonNullable<Draw['blocks']>[string] | undefined,
): Uint8Array {
  if (!given) throw new Error(`The draw has no block ${name}.`);
  if (given instanceof Uint8Array) return given.slice(0, byteLength);
  const floats = new Float32Array(byteLength / 4);
  for (const member of members) floats.set(given[member.name] ?? [], member.offset / 4);
  return new Uint8Array(floats.buffer);
}
