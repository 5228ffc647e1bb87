/** The materials that the tests of `mordant/three` draw. */

import {
  base,
  effect,
  material,
  param,
  select,
  texture2d,
  texture2dArray,
  texture3d,
  textureCube,
  vec3,
  vec4,
} from 'mordant';
import { commercialMaster, hair, pbr, toon, unlit } from 'mordant/materials';
import { threeEngine } from 'mordant/three';
import robe from '../../../examples/three/robe.js';

const engine = threeEngine();
const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });
const normal = texture2d('normal', { neutral: [0.5, 0.5, 1, 1] });

const drift = effect('drift', {
  params: { velocity: param.vec3([0, 0, 0]) },
  vertex({ params, vertex, time }) {
    vertex.position = vertex.position.add(params.velocity.mul(time()));
  },
});

const tint = effect('tint', {
  params: { color: param.color([1, 1, 1]), whenSkinned: param.color([1, 1, 1]) },
  apply({ params, surface, options }) {
    surface.albedo = surface.albedo.mul(options.includes('skinning') ? params.whenSkinned : params.color);
  },
});

/** A base whose passes each give a colour of their own. */
const passes = (name, definitions) =>
  material(name, { engine, base: base(name, { surface: () => ({}), passes: definitions }) });

const neutrals = [texture2d, texture2dArray, texture3d, textureCube].map((declare, index) =>
  declare(`neutral${index}`, { neutral: [0, 1, 2, 3].map((channel) => (channel === index ? 0.2 * (index + 1) : 0)) }),
);

export const SHADERS = [
  robe,
  commercialMaster({ engine, tiers: { high: {} } }),
  material('plain', {
    engine,
    base: pbr({ baseColor, vertexColor: true, castsShadow: true }),
    options: [[], ['skinning'], ['morphing'], ['instancing'], ['morphing', 'skinning']],
  }),
  material('bumpy', { engine, base: pbr({ normal, castsShadow: true }) }),
  material('leaf', {
    engine,
    base: pbr({ baseColor, alpha: 'test', doubleSided: true, castsShadow: true }),
    effects: [drift],
  }),
  material('glass', { engine, base: pbr({ alpha: 'blend' }) }),
  material('flat', {
    engine,
    base: unlit({ baseColor }),
    effects: [tint],
    tiers: { high: {}, low: { without: [tint] } },
    options: [[], ['skinning']],
  }),
  material('cartoon', { engine, base: toon({ outline: 'screen', castsShadow: true }) }),
  material('wig', { engine, base: hair({ baseColor }) }),
  material('foreign', { base: pbr() }),
  passes('coordinates', {
    main: { fragment: ({ geometry, viewport }) => vec4(geometry.fragCoord.xy.div(viewport()), 0, 1) },
  }),
  passes('neutrals', {
    main: {
      fragment: ({ uv, view }) =>
        [neutrals[1].sample(uv, 0), neutrals[2].sample(view), neutrals[3].sample(view)].reduce(
          (sum, texel) => sum.add(texel),
          neutrals[0].sample(uv),
        ),
    },
  }),
  // Only back faces mark the stencil, and only they pass the second test. The last pass may write green alone.
  passes('states', {
    main: {
      state: { cull: 'none', stencil: { passOp: 'keep', back: { passOp: 'replace' }, reference: 1 } },
      fragment: () => vec4(0.2, 0.2, 0.2, 1),
    },
    marked: {
      state: { cull: 'none', blend: 'additive', stencil: { compare: 'equal', reference: 1 } },
      fragment: () => vec4(0.4, 0, 0, 1),
    },
    green: {
      state: { cull: 'front', colorWrite: 'g' },
      fragment: ({ geometry }) => vec4(vec3(select(geometry.frontFacing, 0, 1)), 1),
    },
  }),
];

/** A later build of `flat`, with another effect and another layout. */
export const REBUILT = material('flat', {
  engine,
  base: unlit({ baseColor }),
  effects: [
    effect('glow', {
      params: { blue: param.float(1) },
      apply({ params, surface }) {
        surface.emissive = vec3(0, 0, params.blue);
      },
    }),
    tint,
  ],
  tiers: { high: {} },
});
