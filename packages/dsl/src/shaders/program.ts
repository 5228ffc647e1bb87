import type { Owner, PlainShader } from '@mordant/ir';
import { checkFileName, checkKeys } from '../declarations.js';
import { describeParams, type Params, type ParamValues } from '../param.js';
import { declarePlatforms, type PlatformOption } from '../platforms.js';
import { captureSite } from '../site.js';
import { layOutParameters } from './parameter-block.js';
import { plainShader } from './plain-shader.js';
import type { StateOptions } from './render-state.js';
import {
  declareAttributes,
  recordStages,
  type Attributes,
  type FragmentInputs,
  type FragmentOutputs,
  type Stages,
  type Varyings,
  type VertexInputs,
  type VertexOutputs,
} from './stages.js';

/** An object with no fields, as for a shader without parameters. */
export type None = Record<never, never>;

/** What `program` takes. */
export interface ProgramDefinition<P extends Params, A extends Attributes, V extends Varyings> extends PlatformOption {
  readonly params?: P;
  readonly attributes?: A;
  readonly state?: StateOptions;
  /** Makes the position come out the same, bit for bit, as in other invariant programs that compute it alike. */
  readonly invariant?: boolean;
  vertex(inputs: VertexInputs<A> & { readonly params: ParamValues<P> }): VertexOutputs<V>;
  /** Leave it out to draw only depth. */
  fragment?(inputs: FragmentInputs<V> & { readonly params: ParamValues<P> }): FragmentOutputs;
}

/** Declares a vertex and a fragment stage, with no base, effects or engine. */
export function program<P extends Params = None, A extends Attributes = None, V extends Varyings = None>(
  name: string,
  definition: ProgramDefinition<P, A, V>,
): PlainShader {
  checkFileName('a shader', name, { dashes: true });
  checkKeys(
    '`program`',
    definition,
    ['params', 'attributes', 'state', 'invariant', 'platforms', 'vertex', 'fragment'],
    ['vertex'],
  );
  const site = captureSite();
  const owner: Owner = { kind: 'shader', name, site };
  const parameters = describeParams(definition.params);
  const parameterBlock = layOutParameters(parameters);
  const stages: Stages<A, V> = {
    owner,
    attributes: declareAttributes(definition.attributes),
    invariant: definition.invariant === true,
    vertex: (inputs) => definition.vertex({ ...inputs, params: parameterBlock.read() }),
    fragment: (inputs) =>
      definition.fragment ? definition.fragment({ ...inputs, params: parameterBlock.read() }) : {},
  };
  return plainShader(
    {
      name,
      kind: 'program',
      site,
      parameters,
      parameterBlock,
      ...declarePlatforms(definition),
      record: (request) => recordStages(stages, request),
    },
    definition.state,
  );
}
