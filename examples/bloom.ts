import { param, postChain, postPass, vec4, type PostImage } from 'mordant';
import {
  bloom,
  chromaticAberration,
  grading,
  linearToSrgb,
  splitColors,
  toneMap,
  toneMapping,
  vignette,
} from 'mordant/materials';

// A pass of one's own: tone mapping with aberration.
const develop = (image: PostImage): PostImage =>
  postPass('develop', {
    inputs: { image },
    params: { aberration: param.float(0.005, { min: 0, max: 0.1 }) },
    fragment({ inputs, params, uv }) {
      const light = splitColors(inputs.image, uv, params.aberration);
      return vec4(linearToSrgb({ color: toneMap.aces(light) }), 1);
    },
  });

// As it is often first written: every pass by itself, at full size, in half floats. It takes over half the bus.
export const naive = postChain('naiveBloom', {
  output: { format: 'rgba16float' },
  fusion: 'none',
  budget: { busShare: 0.6 },
  build: ({ scene }) => vignette(develop(bloom(scene, { scale: 1, radius: 16 }))),
});

// The same look.
export const tuned = postChain('bloom', {
  format: 'rg11b10ufloat',
  budget: { megabytes: 50 },
  build: ({ scene }) => vignette(develop(bloom(scene))),
});

export const camera = postChain('camera', {
  format: 'rg11b10ufloat',
  tiers: { high: {}, low: { budget: { megabytes: 35 } } },
  build({ scene }, tier) {
    if (tier === 'low') return vignette(toneMapping(scene, { curve: 'reinhard' }));
    const light = chromaticAberration(bloom(scene, { switchable: true }));
    return vignette(grading(toneMapping(light, { curve: 'aces' })));
  },
});
