/** Counting an array texture's layers, and fetching from a layer that is not there. */

import { depthTexture2dArray, i32, ivec2, texture2dArray, vec2, vec4 } from 'mordant';
import { hlsl } from 'mordant/import';
import { sceneOf, testOnEveryRig } from '../support/conformance.js';
import { drawable, imported, throughTypeScript, throughWgsl } from '../support/foreign.js';
import { screen } from '../support/shaders.js';

/** Two by one texels in each of three layers, whose red is 0.2, 0.4 and 0.6. */
const RED = [51, 102, 153];
const textures = {
  stack: {
    width: 2,
    height: 1,
    layers: 3,
    levels: [Uint8Array.from(RED.flatMap((red) => [red, 0, 0, 255, red, 0, 0, 255]))],
  },
  cascades: { width: 1, height: 1, layers: 4, levels: [new Uint16Array(4).fill(0xffff)] },
};

/** Column 0 asks for layer -1, and column 4 for layer 3. */
const row = (name, shader, expected) => ({
  name,
  scene: sceneOf(shader, 5, 1, { textures }),
  expected,
  tolerance: { error: 1e-6 },
});

const clamped = (column) => RED[Math.min(Math.max(column - 1, 0), 2)] / 255;
const orZero = (column) => (RED[column - 1] ?? 0) / 255;

const [stack, cascades] = [texture2dArray('stack'), depthTexture2dArray('cascades')];

const glsl = imported(
  'a.frag',
  `#version 450
  layout(binding = 0) uniform sampler2DArray stack;
  layout(location = 0) out vec4 color;
  void main() { color = vec4(textureSize(stack, 0), texelFetch(stack, ivec3(1, 0, int(gl_FragCoord.x) - 1), 0).r); }`,
);

const measure = hlsl`
  float4 Measure(Texture2DArray stack, int layer) {
    float width, height, layers;
    stack.GetDimensions(width, height, layers);
    return float4(width, height, layers, stack.Load(int4(1, 0, layer, 0)).r);
  }
`.fn('Measure', { params: { stack: texture2dArray, layer: i32 }, returns: vec4 });

const layerAt = (fragCoord) => i32(fragCoord.x).sub(1);

testOnEveryRig([
  row(
    'the DSL counts layers, and clamps that of a fetch',
    screen(({ fragCoord }) => vec4(stack.size(), stack.layers(), stack.fetch(ivec2(1, 0), layerAt(fragCoord)).r)),
    (column) => [2, 1, 3, clamped(column)],
  ),
  row(
    'a depth array counts them too',
    screen(() => vec4(cascades.size(), cascades.layers(), cascades.sampleCompare(vec2(0.5), 3, 0.5))),
    () => [1, 1, 4, 1],
  ),
  row('GLSL reads zeros past them, and comes back from WGSL', drawable(await throughWgsl(glsl)), (column) => [
    2,
    1,
    3,
    orZero(column),
  ]),
  row('its TypeScript clamps, as the DSL does', await throughTypeScript(glsl), (column) => [2, 1, 3, clamped(column)]),
  row(
    'HLSL reads zeros past them',
    screen(({ fragCoord }) => measure({ stack, layer: layerAt(fragCoord) })),
    (column) => [2, 1, 3, orZero(column)],
  ),
]);
