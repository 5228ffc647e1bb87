import { MAIN_PASS, SHADER, type DeclaredShader, type PlainShader, type Variant } from '@mordant/ir';
import { siteOfParameter } from '../param.js';
import { resolveRenderState, type StateOptions } from './render-state.js';

export const DEFAULT_TIER = 'default';

type Declaration = Pick<DeclaredShader, 'name' | 'site' | 'parameters' | 'parameterBlock'>;

export const plainVariant = (tier: string): Variant => ({
  name: tier,
  tier,
  options: [],
  effects: [],
  simplified: [],
  budget: {},
});

/** What every shader has, for one with a single variant. */
export const declareShader = <Own extends Declaration>(own: Own): Own & DeclaredShader => ({
  [SHADER]: true,
  ...own,
  variants: [plainVariant(DEFAULT_TIER)],
  siteOfParameter: (path) => siteOfParameter(own.parameters, path, own.site),
});

/** A shader with one variant and one pass. */
export const plainShader = (
  own: Declaration & Pick<PlainShader, 'kind' | 'record'>,
  state?: StateOptions,
): PlainShader => ({
  ...declareShader(own),
  passes: [{ name: MAIN_PASS, state: resolveRenderState(state) }],
});
