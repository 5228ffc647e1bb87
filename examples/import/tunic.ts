import { effect, f32, material, param, texture2d, vec2, vec3 } from 'mordant';
import { hlsl, math } from 'mordant/import';
import { pbr } from 'mordant/materials';

export const dye = hlsl.file('dye.hlsl').fn('Dye', {
  params: { color: vec3, target: vec3, mask: f32, gradient: f32 },
  returns: vec3,
});

const readRegions = hlsl`
  void ReadRegions(sampler2D regions, float2 uv, out half cloth, out half trim) {
    half4 texel = tex2D(regions, uv);
    cloth = texel.r;
    trim = texel.g;
  }
`.fn('ReadRegions', { params: { regions: texture2d, uv: vec2 }, outputs: { cloth: f32, trim: f32 } });

const regions = texture2d('regions');

const dyed = effect('dyed', {
  params: { target: param.vec3([0.6, 0.8, 0.9]), gradient: param.float(1, { min: 0, max: 1 }) },
  apply({ params: { target, gradient }, surface, uv }) {
    const { cloth } = readRegions({ regions, uv });
    surface.albedo = dye({ color: surface.albedo, target, mask: cloth, gradient });
  },
});

const sheen = effect('sheen', {
  parasitic: true,
  params: { color: param.color('#ffe0b0') },
  apply({ params, surface, uv, view }) {
    const { trim } = readRegions({ regions, uv });
    const rim = math(vec3)`${params.color} * pow(1 - saturate(dot(${surface.normal}, ${view})), 4) * ${trim}`;
    surface.emissive += rim;
  },
});

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

export default material('tunic', { base: pbr({ baseColor }), effects: [dyed, sheen] });
