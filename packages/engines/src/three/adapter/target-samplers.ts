/** A render target's texture cannot be copied with other settings, so it takes the declared ones for one draw. */

import type { PassManifest, SamplerState, TextureBinding } from '@mordant/format';
import * as three from 'three';
import { dimensionOf, isUnfiltered, UNFILTERED, WRAPS } from './declared-texture.js';
import type { Host } from './draw.js';
import { isDrawn } from './row-order.js';

const PARAMETERS = {
  wrapS: 'TEXTURE_WRAP_S',
  wrapT: 'TEXTURE_WRAP_T',
  magFilter: 'TEXTURE_MAG_FILTER',
  minFilter: 'TEXTURE_MIN_FILTER',
} as const;

const VALUES = {
  [three.RepeatWrapping]: 'REPEAT',
  [three.ClampToEdgeWrapping]: 'CLAMP_TO_EDGE',
  [three.MirroredRepeatWrapping]: 'MIRRORED_REPEAT',
  [three.NearestFilter]: 'NEAREST',
  [three.NearestMipmapNearestFilter]: 'NEAREST_MIPMAP_NEAREST',
  [three.NearestMipmapLinearFilter]: 'NEAREST_MIPMAP_LINEAR',
  [three.LinearFilter]: 'LINEAR',
  [three.LinearMipmapNearestFilter]: 'LINEAR_MIPMAP_NEAREST',
  [three.LinearMipmapLinearFilter]: 'LINEAR_MIPMAP_LINEAR',
} as const;

const TARGETS = {
  '2d': 'TEXTURE_2D',
  '2d-array': 'TEXTURE_2D_ARRAY',
  '3d': 'TEXTURE_3D',
  cube: 'TEXTURE_CUBE_MAP',
} as const;

type Key = keyof typeof PARAMETERS;
type Settings = Partial<Pick<three.Texture, Key>> & { compareFunction?: three.TextureComparisonFunction | null };

export function withDeclaredSamplers(
  host: Host,
  pass: PassManifest,
  given: ReadonlyMap<string, three.Texture>,
  draw: () => void,
): void {
  const changed: [three.Texture, (keyof Settings)[]][] = [];
  for (const binding of pass.textures) {
    const texture = given.get(binding.name);
    if (!texture || !isDrawn(texture)) continue;
    const state = pass.samplers.find(({ name }) => name === binding.sampler)?.state;
    const wanted = settingsFor(binding, state ?? (isUnfiltered(binding) ? UNFILTERED : undefined));
    const own: Settings = texture;
    const keys = (Object.keys(wanted) as (keyof Settings)[]).filter((key) => wanted[key] !== (own[key] ?? null));
    apply(host, texture, keys, wanted);
    changed.push([texture, keys]);
  }
  draw();
  for (const [texture, keys] of changed) apply(host, texture, keys, texture);
}

/** A target that is not filtered stays so, since its format may not allow it. A shadow map can be read raw too. */
function settingsFor({ rawDepth }: TextureBinding, state: SamplerState | undefined): Settings {
  if (!state) return {};
  return {
    wrapS: WRAPS[state.wrap[0]],
    wrapT: WRAPS[state.wrap[1]],
    ...(state.filter === 'nearest' && { magFilter: three.NearestFilter, minFilter: three.NearestFilter }),
    ...(rawDepth && { compareFunction: null }),
  };
}

function apply(
  { renderer, gl }: Host,
  texture: three.Texture,
  keys: readonly (keyof Settings)[],
  settings: Settings,
): void {
  const handle = Reflect.get(renderer.properties.get(texture) as object, '__webglTexture') as WebGLTexture | undefined;
  // A target that nothing has drawn into has no texture yet.
  if (!handle || keys.length === 0) return;
  const target = gl[TARGETS[dimensionOf(texture)]];
  renderer.state.bindTexture(target, handle);
  for (const key of keys) {
    if (key !== 'compareFunction') gl.texParameteri(target, gl[PARAMETERS[key]], gl[VALUES[settings[key]!]]);
    else gl.texParameteri(target, gl.TEXTURE_COMPARE_MODE, settings[key] ? gl.COMPARE_REF_TO_TEXTURE : gl.NONE);
  }
}
