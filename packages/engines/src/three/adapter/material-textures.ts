import type { PassManifest, TextureBinding } from '@mordant/format';
import * as three from 'three';
import { declaredSettings, mismatchOf, neutralTexture } from './declared-texture.js';
import { isDrawn } from './row-order.js';

/** What is bound for one name, and the state of the given texture that it was chosen for. */
interface Bound {
  readonly texture: three.Texture | null;
  readonly given: three.Texture | undefined;
  version: number | undefined;
}

const IDENTITY = new three.Matrix3();

/** The textures of one material. It never changes or frees those that it is given. */
export class MaterialTextures {
  private readonly bound = new Map<string, Bound>();

  constructor(private readonly given: ReadonlyMap<string, three.Texture>) {}

  /** The given texture, a copy of it with the declared settings, or a neutral one. */
  resolve(binding: TextureBinding, pass: PassManifest): three.Texture | null {
    const candidate = this.given.get(binding.name);
    // A new build may have changed the kind of texture.
    const given = candidate && hasImage(candidate) && !mismatchOf(candidate, binding) ? candidate : undefined;
    let bound = this.bound.get(binding.name);
    if (!bound || bound.given !== given || (bound.version !== given?.version && !refresh(bound))) {
      if (bound) release(bound);
      const texture = given ? asDeclared(given, binding, pass) : neutralTexture(binding);
      this.bound.set(binding.name, (bound = { texture, given, version: given?.version }));
    }
    return bound.texture;
  }

  /** Those of the given textures that have one of these names. */
  among(names: readonly string[]): three.Texture[] {
    return names.flatMap((name) => this.given.get(name) ?? []);
  }

  dispose(): void {
    this.bound.forEach(release);
    this.bound.clear();
  }
}

/** The offset, repeat and rotation of the maps on `uv`. Undefined if they differ, as a vertex has only one. */
export function uvTransformOf(maps: readonly three.Texture[]): three.Matrix3 | undefined {
  let shared: three.Matrix3 | undefined;
  for (const texture of maps) {
    if (texture.channel !== 0) continue;
    if (texture.matrixAutoUpdate) texture.updateMatrix();
    if (!(shared ??= texture.matrix).equals(texture.matrix)) return undefined;
  }
  return shared ?? IDENTITY;
}

export const isTransformed = (texture: three.Texture): boolean => !uvTransformOf([texture])!.equals(IDENTITY);

/** The texels of these exist only on the GPU, so they cannot be copied. */
const isOnGpu = (texture: three.Texture): boolean => isDrawn(texture) || 'isExternalTexture' in texture;

/** A loader hands out a texture at once, and raises its version when the image has come. */
const hasImage = (texture: three.Texture): boolean =>
  texture.version > 0 || isOnGpu(texture) || 'isVideoTexture' in texture;

function asDeclared(given: three.Texture, binding: TextureBinding, { samplers }: PassManifest): three.Texture {
  // A compressed cube's own `clone` throws.
  if (isOnGpu(given) || 'isCompressedCubeTexture' in given) return given;
  const settings = declaredSettings(given, binding, samplers.find(({ name }) => name === binding.sampler)?.state);
  if (Object.entries(settings).every(([key, value]) => Reflect.get(given, key) === value)) return given;
  // Of two textures that share a source but not their settings, the renderer would update only one.
  const source = new three.TextureSource(given.image);
  return Object.assign(given.clone(), settings, { source, needsUpdate: true });
}

/** Uploads new texels of the same image, such as a canvas, without making a new copy. */
function refresh(bound: Bound): boolean {
  const { texture, given } = bound;
  if (!texture || !given || texture === given || texture.image !== given.image) return false;
  texture.flipY = given.flipY;
  texture.needsUpdate = true;
  bound.version = given.version;
  return true;
}

function release({ texture, given }: Bound): void {
  if (texture !== given) texture?.dispose();
}
