import type { GroupParameter } from '@mordant/format';
import type { EffectSummary, Member, Owner, ParameterFinding } from '@mordant/ir';
import { checkChoice, checkKeys, checkName } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { describeParams, type CompleteValues, type Params } from '../param.js';
import type { None } from '../shaders/program.js';
import { captureSite } from '../site.js';
import type { F32, Vec3 } from '../values/types.js';
import { typeOfSchema, type Schemas, type ValuesOf } from '../values/schema.js';
import type { SurfaceContext, VertexContext } from './base.js';

/** What each of an effect's shader callbacks receives, besides its vertex or surface context. */
export interface EffectContext<Mask extends string> {
  /** The value of each mask that the effect declares, from 0 to 1. */
  readonly masks: { readonly [Name in Mask]: F32 };
  /** Whether the tier lists this effect under `simplify`. It is a JavaScript value, for a plain `if`. */
  readonly simple: boolean;
}

/** What `effect` takes. */
export interface EffectDefinition<P extends Params, Mask extends string, Fields extends Schemas> {
  /** Claims that the effect adds no texture sample. The build fails unless the compiler can prove it. */
  readonly parasitic?: boolean;
  readonly params?: P;
  /** The masks that it reads. The material packs them into the channels of its mask textures. */
  readonly masks?: readonly Mask[];
  /** Surface fields that it needs beyond the standard ones. The base must have them. */
  readonly fields?: Fields;
  /** Moves the vertex, in world space. */
  vertex?(context: VertexContext<P> & EffectContext<Mask>): void;
  /** Changes the surface, before lighting. */
  apply?(context: SurfaceContext<P, ValuesOf<Fields>> & EffectContext<Mask>): void;
  /** Changes `lit.color`, after lighting and before the engine's fog and tone mapping. */
  finish?(context: SurfaceContext<P, ValuesOf<Fields>> & EffectContext<Mask> & { readonly lit: { color: Vec3 } }): void;
  /** Looks at plain parameter values, such as a preset's, for faults that ranges cannot express. */
  check?(values: CompleteValues<P>): readonly ParameterFinding[];
}

/** One block of a material. Effects run in the order in which the material lists them. */
export class Effect {
  constructor(
    readonly owner: Owner,
    readonly summary: EffectSummary,
    readonly parameters: GroupParameter,
    readonly fields: readonly Member[],
    readonly definition: EffectDefinition<Params, string, None>,
  ) {}

  get name(): string {
    return this.owner.name;
  }
}

/** Declares an effect: a part of a material that changes the vertex, the surface or the lit colour. */
export function effect<P extends Params = None, const Mask extends string = never, Fields extends Schemas = None>(
  name: string,
  definition: EffectDefinition<P, Mask, Fields>,
): Effect {
  checkName('an effect', name);
  checkKeys('`effect`', definition, ['parasitic', 'params', 'masks', 'fields', 'vertex', 'apply', 'finish', 'check']);
  const { masks = [], fields = {} } = definition;
  if (!Array.isArray(masks))
    fail('bad-option', `\`masks\` cannot be ${describe(masks)}.`, "List their names, as in `masks: ['silk']`.");
  for (const mask of masks) checkName('a mask', mask);
  const site = captureSite();
  const parasitic = checkChoice('`parasitic`', definition.parasitic ?? false, [true, false]);
  const parameters = describeParams(definition.params);
  const switches = parameters.fields.filter(({ parameter }) => parameter.kind === 'toggle').length;
  return new Effect(
    { kind: 'effect', name, site },
    { name, parasitic, masks, switches, site },
    parameters,
    Object.entries(fields).map(([field, schema]) => ({
      name: field,
      type: typeOfSchema(schema, `Field \`${field}\``),
    })),
    definition as unknown as Effect['definition'],
  );
}
