import { texture2d, vec3 } from 'mordant';
import { describe, expect, test } from 'vitest';
import { colorOf, linear, near, patch, unit } from '../../../../tests/support/patch.js';
import { bakeImageLighting, pbr } from '../index.js';

const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
const mix = (a, b, t) => a * (1 - t) + b * t;

/** Appendix B of glTF 2.0, term by term and in doubles. It shares nothing with the library. */
function gltfBrdf(baseColor, metallic, roughness, N, L, V) {
  const H = unit(L.map((value, axis) => value + V[axis]));
  const alpha2 = roughness ** 4;
  const D = (dot(N, H) > 0 ? alpha2 : 0) / (Math.PI * (dot(N, H) ** 2 * (alpha2 - 1) + 1) ** 2);
  const [nl, nv] = [Math.abs(dot(N, L)), Math.abs(dot(N, V))];
  const visibility =
    0.5 / (nv * Math.sqrt(alpha2 + (1 - alpha2) * nl ** 2) + nl * Math.sqrt(alpha2 + (1 - alpha2) * nv ** 2));
  const specular = visibility * D;
  const schlick = (f0) => f0 + (1 - f0) * (1 - Math.abs(dot(V, H))) ** 5;
  const f0 = ((1 - 1.5) / (1 + 1.5)) ** 2;
  return baseColor.map((channel) =>
    mix(mix(channel / Math.PI, specular, schlick(f0)), specular * schlick(channel), metallic),
  );
}

const UP = [0, 0, 1];
const leaning = (cosine, turn = 0) => [
  ...[Math.cos(turn), Math.sin(turn)].map((part) => part * Math.sqrt(1 - cosine ** 2)),
  cosine,
];
const baseColor = texture2d('baseColor', { colorSpace: 'linear' });

test.each([0.1, 0.35, 0.7, 1])("at roughness %s, direct light is glTF's BRDF times the cosine", (roughness) => {
  const [shader, color] = [linear(pbr({ baseColor })), [0.8, 0.3, 0.05]];
  for (const metallic of [0, 0.4, 1]) {
    for (const [L, V] of [
      [UP, UP],
      [leaning(0.7), leaning(0.7, Math.PI)],
      [leaning(0.9, 1), leaning(0.3, 3)],
      [leaning(0.05), leaning(0.1, 2.9)],
      [leaning(0.4, 0.2), leaning(0.5)],
    ]) {
      const drawn = colorOf(shader, {
        frame: { lightDirection: L, cameraPosition: V, lightColor: 1 },
        params: { pbr: { roughness, metallic } },
        textures: { baseColor: [...color, 1] },
      });
      const expected = gltfBrdf(color, metallic, roughness, UP, L, V).map((value) => value * L[2]);
      // At the peak of a narrow highlight, a float's last bit in the cosine is a thousandth of the result.
      expect(drawn.map((value, channel) => value / expected[channel])).toEqual(
        near([1, 1, 1], roughness < 0.2 ? 2 : 4),
      );
    }
  }
});

test('light from behind, or from exactly opposite the eye, gives black', () => {
  for (const lightDirection of [leaning(-0.2), [0, 0, -1]])
    expect(colorOf(linear(pbr()), { frame: { lightDirection } })).toEqual([0, 0, 0]);
});

describe('in a white furnace', () => {
  const { textures, environmentMaxLevel } = bakeImageLighting(() => vec3(1), { size: 8, samples: 16 });
  const GRID = [0.3, 0.6, 1].flatMap((roughness) => [0.15, 0.5, 1].map((cosine) => [roughness, cosine]));

  test.each([true, false])('white vanishes, whatever its finish (image lighting: %s)', (imageLighting) => {
    const shader = linear(pbr(), [], { imageLighting });
    for (const [roughness, cosine] of [[0, 1], [0, 0.02], ...GRID]) {
      for (const metallic of [0, 0.5, 1]) {
        const frame = { cameraPosition: leaning(cosine), lightColor: 0, ambientColor: 1, environmentMaxLevel };
        const options = { frame, params: { pbr: { roughness, metallic } }, textures: imageLighting ? textures : {} };
        expect(colorOf(shader, options)).toEqual(near([1, 1, 1]));
      }
    }
  });

  /** By the midpoint rule over the hemisphere. */
  function albedoOf(color, roughness, cosine) {
    const steps = 300;
    let sum = 0;
    for (let ring = 0.5; ring < steps; ring++) {
      for (let spoke = 0.5; spoke < steps; spoke++) {
        const L = leaning(ring / steps, (Math.PI * spoke) / steps);
        sum += gltfBrdf([color], 1, roughness, UP, L, leaning(cosine))[0] * L[2];
      }
    }
    return (2 * Math.PI * sum) / steps ** 2;
  }

  test.each([
    [19, 4],
    [19, 16],
    [19, 31],
    [12, 12],
    [31, 4],
    [31, 31],
  ])("row %s and column %s of the split-sum table are the BRDF's integral, which creates no light", (row, column) => {
    const { width, data } = textures.splitSumTable;
    const [scale, bias] = data.subarray(4 * (row * width + column));
    const [black, white] = [0, 1].map((color) => albedoOf(color, (row + 0.5) / width, (column + 0.5) / width));
    expect(Math.abs(bias - black)).toBeLessThan(0.01);
    expect(Math.abs(scale + bias - white)).toBeLessThan(0.01);
    expect(scale + bias).toBeLessThan(1);
  });
});

test('emission adds, and baked occlusion darkens ambient light by the second coordinates', () => {
  const shader = linear(
    pbr({
      emissive: texture2d('emissive', { colorSpace: 'linear' }),
      occlusion: texture2d('baked', { filter: 'nearest' }),
    }),
  );
  const textures = { emissive: [0.5, 0, 0, 1], baked: { width: 2, height: 1, data: [1, 1, 1, 1, 0.25, 1, 1, 1] } };
  const options = { textures, params: { pbr: { emissiveStrength: 4 } }, frame: { lightColor: 0, ambientColor: 1 } };
  expect(colorOf(shader, { ...options, mesh: patch({ uv2: [0.2, 0.5] }) })).toEqual(near([3, 1, 1]));
  expect(colorOf(shader, { ...options, mesh: patch({ uv2: [0.8, 0.5] }) })).toEqual(near([2.25, 0.25, 0.25]));
});
