/** A render target's texture cannot be copied with other settings, so it takes the declared ones for one draw. */

import type { PassManifest, SamplerState } from '@mordant/format';
import * as three from 'three';
import { WRAPS } from './declared-texture.js';
import type { Host } from './draw.js';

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

type Key = keyof typeof PARAMETERS;
type Settings = Partial<Pick<three.Texture, Key>>;

export function withDeclaredSamplers(
  host: Host,
  pass: PassManifest,
  given: ReadonlyMap<string, three.Texture>,
  draw: () => void,
): void {
  const changed: [three.Texture, Key[]][] = [];
  for (const { name, dimension, sampler } of pass.textures) {
    const texture = given.get(name);
    if (!texture?.isRenderTargetTexture || dimension !== '2d') continue;
    const state = pass.samplers.find((candidate) => candidate.name === sampler)?.state;
    const wanted = state ? settingsFor(state) : {};
    const keys = (Object.keys(wanted) as Key[]).filter((key) => wanted[key] !== texture[key]);
    apply(host, texture, keys, wanted);
    changed.push([texture, keys]);
  }
  draw();
  for (const [texture, keys] of changed) apply(host, texture, keys, texture);
}

/** A target that is not filtered stays so, since its format may not allow it. */
const settingsFor = ({ wrap, filter }: SamplerState): Settings => ({
  wrapS: WRAPS[wrap[0]],
  wrapT: WRAPS[wrap[1]],
  ...(filter === 'nearest' && { magFilter: three.NearestFilter, minFilter: three.NearestFilter }),
});

function apply({ renderer, gl }: Host, texture: three.Texture, keys: readonly Key[], settings: Settings): void {
  const handle = Reflect.get(renderer.properties.get(texture) as object, '__webglTexture') as WebGLTexture | undefined;
  // A target that nothing has drawn into has no texture yet.
  if (!handle || keys.length === 0) return;
  renderer.state.bindTexture(gl.TEXTURE_2D, handle);
  for (const key of keys) gl.texParameteri(gl.TEXTURE_2D, gl[PARAMETERS[key]], gl[VALUES[settings[key]!]]);
}
