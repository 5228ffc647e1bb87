import { MAIN_PASS, SHADER, type Shader } from '@mordant/ir';
import { siteOfParameter } from '../param.js';
import { resolveRenderState, type StateOptions } from './render-state.js';

export const DEFAULT_TIER = 'default';

type Own = Pick<Shader, 'name' | 'kind' | 'site' | 'parameters' | 'parameterBlock' | 'record'>;

/** A shader with one variant and one pass, and with no engine, masks or presets. */
export const plainShader = (own: Own, state?: StateOptions): Shader => ({
  [SHADER]: true,
  ...own,
  presets: {},
  masks: [],
  engineTextures: [],
  variants: [{ name: DEFAULT_TIER, tier: DEFAULT_TIER, options: [], effects: [], simplified: [], budget: {} }],
  passes: [{ name: MAIN_PASS, state: resolveRenderState(state) }],
  siteOfParameter: (path) => siteOfParameter(own.parameters, path, own.site),
});
