/** A bake as a kernel, with one invocation for each texel. */

import type { BakeManifest } from '@mordant/format';
import type { Owner, Program, RecordRequest } from '@mordant/ir';
import { max, min, pow } from '../builtins.js';
import { recordKernel } from '../compute/kernel.js';
import { storageTexture2d, storageTexture2dArray, storageTexture3d } from '../compute/storage-texture.js';
import type { IVec3, Vec4 } from '../values/types.js';
import { i32, ivec3, vec2, vec4 } from '../values/constructors.js';
import { levelOnGpu, type Whereabouts } from './texel.js';

export const KERNEL_PASS = 'kernel';

/** Within the 128 invocations that every platform runs together. */
const WORKGROUP_SIZE = [8, 8, 1];

const TARGET = 'bakeTarget';

type Store = (texel: IVec3, color: Vec4) => void;

function declareTarget({ dimension, format: wanted }: BakeManifest): Store {
  const options = { format: wanted === 'rgba8unorm-srgb' ? 'rgba8unorm' : wanted } as const;
  if (dimension === '3d') return storageTexture3d(TARGET, options).store;
  if (dimension === '2d') {
    const image = storageTexture2d(TARGET, options);
    return (texel, color) => image.store(texel.xy, color);
  }
  const layers = storageTexture2dArray(TARGET, options);
  return (texel, color) => layers.store(texel.xy, texel.z, color);
}

/** What the hardware does when it draws into an sRGB format, which a kernel cannot write. */
function encoded({ rgb, a: alpha }: Vec4): Vec4 {
  const curve = pow(max(rgb, 0.0031308), 1 / 2.4);
  return vec4(min(rgb.mul(12.92), curve.mul(1.055).sub(0.055)), alpha);
}

/** It needs no test for the edge, since a store outside the texture is dropped. */
export function kernelOf(
  owner: Owner,
  layout: BakeManifest,
  colorAt: (texel: Whereabouts) => Vec4,
): (request: RecordRequest) => Program {
  const store = declareTarget(layout);
  return (request) =>
    recordKernel(owner, WORKGROUP_SIZE, request, ({ globalId }) => {
      const texel = ivec3(globalId);
      const layer = layout.layers > 1 ? texel.z : i32(0);
      const color = colorAt({ position: vec2(texel.xy), layer, level: levelOnGpu(layout) });
      store(texel, layout.format === 'rgba8unorm-srgb' ? encoded(color) : color);
    });
}
