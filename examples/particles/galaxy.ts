/** A spiral galaxy. One kernel moves its particles, another lists those in view, and indirect draws show the lists. */

import {
  abs,
  compute,
  cos,
  dot,
  DrawArguments,
  exp,
  f32,
  log,
  mat4,
  max,
  min,
  mix,
  mod,
  param,
  postChain,
  pow,
  program,
  select,
  sign,
  sin,
  smoothstep,
  storageBuffer,
  struct,
  u32,
  uniformBlock,
  uvec2,
  vec2,
  vec3,
  vec4,
  when,
  type F32,
  type StateOptions,
  type Vec3,
  type Vec4,
} from 'mordant';
import { bloom, fractalNoise, gradientNoise, toneMapping, vignette } from 'mordant/materials';

const platforms = ['webgpu', 'vulkan-android'] as const;

/** A star, a cloud of faint stars or gas, or a cloud of dust. Those with one `orbit` and `phase` move as a cluster. */
const Particle = struct('Particle', {
  position: vec3,
  radius: f32,
  /** The light that it gives, or as dust the light that it takes. */
  color: vec3,
  strength: f32,
  offset: vec3,
  orbit: f32,
  phase: f32,
  /** From 0 to 1: how much it shows only in an arm, where stars are born. */
  youth: f32,
  isDust: u32,
});

const particles = storageBuffer('particles', { element: Particle, access: 'read-write' });

/** Three lists of indices, each with room for all: the light behind the disc, its dust, and the light in front. */
const visible = storageBuffer('visible', { element: u32, access: 'read-write' });
const draws = storageBuffer('draws', { element: DrawArguments, length: 3, access: 'read-write' });

const camera = uniformBlock('Camera', { fields: { view: mat4, eye: vec3, focal: vec2, pixelsPerUnit: f32 } });

const NEAR = 0.02;
const DUST_HEIGHT = 0.008;
const CORNERS = 6;

/** Each orbit is an ellipse that is turned a little more than the one inside it. The arms are where they crowd. */
export const simulate = compute('simulate', {
  platforms,
  params: { seconds: param.float(0), twist: param.float(5), flatness: param.float(0.07, { min: 0, max: 0.5 }) },
  workgroupSize: [64],
  main({ params, globalId }) {
    const particle = particles.at(globalId.x);
    const { orbit, phase, offset, youth, isDust } = particle.get();
    // Stars move at much the same speed at any distance, so the inner ones come round sooner.
    const angle = mod(f32(phase + (params.seconds * 0.03) / max(orbit, 0.2)), 2 * Math.PI);
    const across = f32(orbit * (1 + params.flatness) * cos(angle));
    const along = f32(orbit * (1 - params.flatness) * sin(angle));
    const turn = f32(-params.twist * log(1 + max(orbit, 0) / 0.15));
    const onDisc = vec3(across * cos(turn) - along * sin(turn), 0, across * sin(turn) + along * cos(turn));
    // Dust gathers in veins on the inner edge of an arm, and young stars shine in knots just past it.
    const ragged = f32(fractalNoise(vec2(onDisc.xz * 6), { octaves: 3 }) - 0.5);
    const grain = f32(gradientNoise(vec2(onDisc.xz * 13 + 3 * ragged)) - 0.5);
    const veins = f32(pow(abs(cos(angle + 2 * ragged - 0.22)), 8) * (0.15 + exp(-28 * abs(grain))));
    const knots = f32(pow(abs(cos(angle + 2.2 * ragged - 0.6)), 5) * exp(5 * grain));
    particle.field('phase').value = angle;
    particle.field('position').value = onDisc + offset;
    particle.field('strength').value = mix(1, 3 * select(isDust === 1, veins, knots), youth);
  },
});

/** A sprite is never much smaller than a pixel, or a distant star would flicker. */
const radiusAt = (radius: F32, depth: F32): F32 => max(radius, (1.4 * depth) / camera.pixelsPerUnit);

export const cull = compute('cull', {
  platforms,
  workgroupSize: [64],
  main({ globalId: { x: index } }) {
    const { position, radius, isDust } = particles.get(index);
    const seen = vec4(camera.view * vec4(position, 1));
    const depth = f32(-seen.z);
    const margin = vec2(depth - (abs(seen.xy) - radiusAt(radius, depth)) * camera.focal);
    const isInView = min(min(margin.x, margin.y), depth - NEAR) > 0;
    // A dispatch rounds up to whole workgroups, and a read past the end would list the last particle again.
    when(index < particles.count(), () =>
      when(isInView, () => {
        const isInFront = position.y * sign(camera.eye.y) > DUST_HEIGHT;
        const list = select(isDust === 1, u32(1), 2 * u32(isInFront));
        const firstCorner = draws.at(list).field('vertexCount').add(CORNERS);
        visible.set(list * particles.count() + firstCorner / CORNERS, index);
      }),
    );
  },
});

/** Squares that face the camera. There is no mesh: a vertex finds its particle and its corner by its index. */
const sprites = (name: string, blend: StateOptions['blend'], shade: (color: Vec3) => Vec4) =>
  program(name, {
    platforms,
    state: { blend, cull: 'none' },
    vertex({ vertexIndex }) {
      const { position, radius, color, strength } = particles.get(visible.get(vertexIndex / CORNERS));
      // Two triangles: each number has one coordinate of all six corners, as bits.
      const corner = vec2(2 * vec2((uvec2(0b110010, 0b101100) >> (vertexIndex % CORNERS)) & 1) - 1);
      const seen = vec4(camera.view * vec4(position, 1));
      const depth = f32(-seen.z);
      const drawn = radiusAt(radius, depth);
      return {
        position: vec4((seen.xy + corner * drawn) * camera.focal, depth - NEAR, depth),
        // A sprite that was widened is dimmed to match, and one fades out before it meets the camera.
        varyings: {
          corner,
          color: vec3(color * strength * pow(radius / max(drawn, 1e-6), 2) * smoothstep(NEAR, 0.2, depth)),
        },
      };
    },
    fragment: ({ varyings: { corner, color } }) => shade(vec3(color * pow(max(1 - dot(corner, corner), 0), 3))),
  });

export const light = sprites('light', 'additive', (color) => vec4(color, 0));
export const dust = sprites('dust', 'multiply', (color) => vec4(exp(-color), 1));

export const develop = postChain('develop', {
  build: ({ scene }) => vignette(toneMapping(bloom(scene, { radius: 12 }))),
});
