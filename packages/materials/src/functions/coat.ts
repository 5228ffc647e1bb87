/** A thin, clear layer over a surface: `fresnel_coat` of glTF's KHR_materials_clearcoat. */

import { abs, dot, f32, mix, reflect, saturate, vec3 } from '@mordant/dsl/public';
import type { Environment, F32, Formula, Light, Vec3 } from '@mordant/dsl/public';
import { alphaSquared, grazing, halfway, specularLobe } from './brdf.js';

export interface Coat {
  readonly normal: Vec3;
  readonly roughness: F32;
  /** How much of the light comes from the coat, and so how much of what lies under it is hidden. */
  readonly share: F32;
}

/** Schlick's term. glTF takes it at the view's angle to the normal, not to a facet, so that the layers add up to 1. */
export function coatShare(normal: Vec3, view: Vec3, headOn: Formula<F32>): F32 {
  return f32(headOn + (1 - headOn) * grazing(saturate(abs(dot(normal, view))))).named('fresnel');
}

export function coatedDirect({ normal, roughness, share }: Coat, below: Vec3, view: Vec3, light: Light): Vec3 {
  const { direction, color } = light;
  const lobe = specularLobe(normal, alphaSquared(roughness), view, direction, halfway(direction, view));
  return mix(below, vec3(color * ((lobe * saturate(dot(normal, direction))) / Math.PI)), share);
}

export function coatedAmbient(coat: Coat, below: Vec3, view: Vec3, environment: Environment, occlusion: F32): Vec3 {
  const mirrored = environment.specular(reflect(vec3(-view), coat.normal), coat.roughness);
  return mix(below, vec3(mirrored * occlusion), coat.share);
}
