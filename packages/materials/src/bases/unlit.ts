import { base, type Base } from '@mordant/dsl/public';
import { defaultEngine } from '../engines/default-engine.js';
import {
  ALPHA_MODES,
  checkSurfaceOptions,
  paintedSurface,
  surfaceParams,
  surfacePasses,
  type SurfaceOptions,
} from './surface-options.js';

/** Shows its albedo as it is. Its normal serves only the effects that read it. */
export function unlit(options: SurfaceOptions = {}): Base {
  checkSurfaceOptions('unlit', options, {}, ALPHA_MODES);
  return base('unlit', {
    engine: defaultEngine(),
    doubleSided: options.doubleSided ?? false,
    params: surfaceParams(options),
    surface: (pixel) => paintedSurface(options, pixel),
    unlit: ({ surface }) => surface.albedo,
    passes: surfacePasses(options),
  });
}
