import { afterAll, beforeAll, expect, test } from 'vitest';
import { BrowserRig } from '../../tools/conformance/browser.js';
import { KERNEL_RIGS } from '../../tools/conformance/kernels/rigs.js';
import { imported } from '../support/foreign.js';

let browser;
beforeAll(async () => void (browser = await BrowserRig.launch()));
afterAll(() => browser.close());

const OUTSIDE = `#version 450
layout(local_size_x = 1) in;
layout(binding = 0, std430) buffer Items { int items[]; };
layout(binding = 1, std430) buffer Results { int results[6]; };
layout(binding = 2) uniform sampler2D image;
void main() {
  int far = items[0];
  results[0] = items[far];
  items[far] = 1;
  results[1] = atomicAdd(items[far], 1);
  results[2] = int(255.0 * texelFetch(image, ivec2(0), far).r + 0.5);
  results[3] = int(255.0 * texelFetch(image, ivec2(0), far - 9).r + 0.5);
  results[4] = textureSize(image, far - 20).x;
}`;

// The recording has none of these definitions yet.
const RIGS = Object.keys(KERNEL_RIGS).filter((rig) => rig !== 'unoptimised');

test.each(RIGS)("a foreign kernel past its buffer's end and its texture's levels, on %s", async (rig) => {
  const run = {
    shader: imported('outside.comp', OUTSIDE),
    workgroups: [1, 1, 1],
    buffers: { Items: Uint32Array.of(9, 5, 7), Results: new Uint32Array(6).fill(99) },
    textures: { image: { width: 2, height: 2, levels: [new Uint8Array(16).fill(40)] } },
  };
  const { Items, Results } = await KERNEL_RIGS[rig](run, browser);
  expect([[...Items], [...Results]]).toEqual([
    [9, 5, 7],
    [7, 0, 0, 40, 2, 99],
  ]);
});
