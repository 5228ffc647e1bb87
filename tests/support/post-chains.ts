/** Chains in which careless fusion would show. */

import { dFdx, f32, floor, loop, param, postChain, postPass, variable, vec2, vec4, when } from 'mordant';
import { bloom, blur, chromaticAberration, grading, toneMapping, vignette } from 'mordant/materials';

export const map = (name, image, change, options = {}) =>
  postPass(name, { inputs: { image }, ...options, fragment: ({ inputs, ...rest }) => change(inputs.image, rest) });

/** Below 0, above 1 and far from linear, in alpha too. */
const wild = (image, options) =>
  map(
    'wild',
    image,
    ({ color }, { uv }) => color.mul(color).add(vec4(uv.mul(9).sub(3), -0.5, uv.y.mul(2).sub(1.5))),
    options,
  );

/** Brings all four channels into sight. */
const shown = (color) => color.div(color.mul(color).add(4)).mul(1.5).add(0.5);

const chain = (name, build) => postChain(name, { output: { alpha: true }, build });

const FORMATS = ['rgba16float', 'rg11b10ufloat', 'rgba8unorm', 'rgba8unorm-srgb', 'r16float', 'r8unorm'];

/** Each with the number of steps that full fusion leaves. */
export const TRICKY = [
  ...FORMATS.map((format) => [
    chain(`through-${format}`, ({ scene }) => map('show', wild(scene, { format }), ({ color }) => shown(color))),
    1,
  ]),
  [
    chain('filteredPastTheEdge', ({ scene }) =>
      map('zoom', wild(scene, { format: 'rgba8unorm' }), (image, { uv }) => shown(image.sample(uv.mul(1.37).sub(0.2)))),
    ),
    1,
  ],
  [
    // Half a pixel lands on the line between two, where a rounding error in `uv` would choose the other.
    chain('nearestTwice', ({ scene }) => {
      const shifted = map('shift', wild(scene), (image, { uv, size }) => image.nearest(uv.add(vec2(0.5, 2).div(size))));
      return map('mirror', shifted, (image, { uv }) => shown(image.nearest(uv.oneMinus().mul(1.21).sub(0.1))));
    }),
    1,
  ],
  [
    chain('diamond', ({ scene }) => {
      const source = wild(scene);
      const [left, right] = [
        map('left', source, ({ color }) => color.bgra),
        map('right', source, ({ color }) => color.neg()),
      ];
      return postPass('join', {
        inputs: { left, right },
        fragment({ inputs, uv }) {
          const color = variable(vec4(0));
          when(uv.x.lt(0.4), () => color.set(inputs.left.color));
          return shown(color.get().add(inputs.right.color).add(inputs.left.color));
        },
      });
    }),
    1,
  ],
  [
    chain('inALoop', ({ scene }) =>
      map('smear', wild(scene), (image, { uv }) => {
        const sum = variable(vec4(0));
        loop(3, (i) => sum.set(sum.get().add(image.nearest(uv.add(f32(i).mul(0.031))))));
        return shown(sum.get());
      }),
    ),
    2,
  ],
  [
    chain('derivatives', ({ scene }) => {
      const slope = map('slope', scene, ({ color }, { uv }) => color.add(dFdx(uv.x.mul(uv.x)).mul(30)));
      return map('blocks', slope, (image, { uv }) => shown(image.nearest(floor(uv.mul(7)).add(0.3).div(7))));
    }),
    2,
  ],
  [
    // At an odd width, the last pixel's neighbour is past the edge, where a stored image repeats.
    chain('slopeOfAnInput', ({ scene }) => {
      const ramp = map('ramp', scene, ({ color }, { uv }) => vec4(uv.x.mul(uv.x).mul(8), color.gba));
      return map('slope', ramp, ({ color }) => shown(vec4(dFdx(color.r), color.gba)));
    }),
    2,
  ],
  [
    chain('twoSizes', ({ scene }) =>
      map('enlarge', blur(wild(scene, { scale: 1 / 2 }), { radius: 3 }), ({ color }) => shown(color), { scale: 1 }),
    ),
    4,
  ],
  [
    postChain('library', {
      build({ scene }) {
        const light = chromaticAberration(bloom(scene, { switchable: true }), { switchable: true });
        return vignette(grading(toneMapping(light, { curve: 'uncharted2' }), { look: (color) => color.bgr }));
      },
    }),
    4,
  ],
];

/** Its last pass reads the scene at its own pixel alone. */
export const FETCHING = postChain('fetching', {
  framebufferFetch: ['msl', 'glsl-es'],
  build: ({ scene }) =>
    map('tint', vignette(toneMapping(scene)), ({ color }, { params }) => color.mul(params.gain), {
      params: { gain: param.float(0.9) },
    }),
});

export function gradientImage(width, height) {
  const data = Float32Array.from({ length: 4 * width * height }, (_, index) => {
    const [x, y] = [(index >> 2) % width, Math.floor((index >> 2) / width)];
    return [((x * 7 + y * 3) % 11) / 4, y / 16, (x ^ y) % 3, 0.75][index % 4];
  });
  return { width, height, data };
}

export const largestDifference = (a, b) =>
  a.length === b.length ? a.reduce((most, value, index) => Math.max(most, Math.abs(value - b[index])), 0) : Infinity;
