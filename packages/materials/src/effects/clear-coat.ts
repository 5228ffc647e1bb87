import { checkKeys, checkTexture, effect, f32, param, struct, uniformIf, vec3, withNeutral } from '@mordant/dsl/public';
import type { Effect, Texture2d } from '@mordant/dsl/public';
import { DIELECTRIC_REFLECTANCE } from '../functions/brdf.js';
import { coatedAmbient, coatedDirect, coatShare } from '../functions/coat.js';
import { bendNormal } from '../functions/normals.js';
import { neededParams } from '../needed-params.js';
import { coverageOf, type CoveringEffectOptions } from './masked-effect.js';

/** The options of `clearCoat`. The maps are those of glTF, so one texture may be both `strength` and `roughness`. */
export interface ClearCoatOptions extends CoveringEffectOptions {
  /** Its red multiplies the parameter `strength`. */
  readonly strength?: Texture2d | undefined;
  /** Its green multiplies the parameter `roughness`. */
  readonly roughness?: Texture2d | undefined;
  /** The coat's own normal map, in tangent space. Without one, the coat is smooth over the base's bumps. */
  readonly normal?: Texture2d | undefined;
}

const MAPS = ['strength', 'roughness', 'normal'] as const;

const CoatLayer = struct('CoatLayer', { normal: vec3, roughness: f32, share: f32 });

/** A clear layer, such as lacquer, as glTF's KHR_materials_clearcoat defines it. It covers the effects listed before it. */
export function clearCoat(options: ClearCoatOptions = {}): Effect {
  checkKeys('`clearCoat`', options, ['name', 'mask', ...MAPS]);
  for (const key of MAPS) checkTexture(`\`${key}\``, options[key], 'data');
  const { name = 'clearCoat', mask, strength, roughness } = options;
  const layer = `${name}Layer` as const;
  const bumps = options.normal && withNeutral(options.normal, [0.5, 0.5, 1, 1]);
  return effect(name, {
    params: {
      enabled: param.toggle(true),
      strength: param.float(1, { min: 0, max: 1 }),
      // With a texture this is a factor, so 1 leaves it as painted.
      roughness: param.float(roughness ? 1 : 0.05, { min: 0, max: 1 }),
      ...neededParams({ normalStrength: param.float(1, { min: 0, max: 4 }) }, { normalStrength: bumps }),
    },
    masks: mask === undefined ? [] : [mask],
    addsFields: { [layer]: CoatLayer },
    apply({ params, masks, surface, geometry, uv, view }) {
      uniformIf(params.enabled, () => {
        const normal = bumps ? bendNormal(geometry, bumps.sample(uv).xyz, params.normalStrength) : geometry.normal;
        const weight = params.strength * (strength?.sample(uv).r ?? 1) * coverageOf(masks, mask);
        const share = weight * coatShare(normal, view, DIELECTRIC_REFLECTANCE);
        surface[layer] = CoatLayer({ normal, roughness: params.roughness * (roughness?.sample(uv).g ?? 1), share });
        surface.emissive *= 1 - share;
      });
    },
    direct({ params, surface, view, light, response }) {
      uniformIf(params.enabled, () => {
        response.color = coatedDirect(surface[layer]!, response.color, view, light);
      });
    },
    ambient({ params, surface, view, environment, response }) {
      uniformIf(params.enabled, () => {
        response.color = coatedAmbient(surface[layer]!, response.color, view, environment, surface.occlusion);
      });
    },
  });
}
