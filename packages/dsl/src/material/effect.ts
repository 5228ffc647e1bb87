import type { GroupParameter } from '@mordant/format';
import type { EffectSummary, Member, Owner, ParameterFinding } from '@mordant/ir';
import { checkChoice, checkKeys, checkName } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { describeParams, type CompleteValues, type Params } from '../param.js';
import type { None } from '../shaders/program.js';
import type { Attributes } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import type { F32, Operand, Vec3 } from '../values/types.js';
import type { Schemas, ValuesOf } from '../values/schema.js';
import type { SurfaceContext, VaryingsIn, VaryingsOut, VertexContext } from './base.js';
import { declareFields, declareVaryings } from './fields.js';
import type { Environment, Light } from './surface.js';

/** What each of an effect's shader callbacks receives, besides its vertex or surface context. */
export interface EffectContext<Mask extends string> {
  /** The value of each mask that the effect declares, from 0 to 1. */
  readonly masks: { readonly [Name in Mask]: F32 };
  /** Whether the tier lists this effect under `simplify`. It is a JavaScript value, for a plain `if`. */
  readonly simple: boolean;
}

/** What an effect's `apply` receives. `direct`, `ambient` and `finish` receive it too. */
export interface EffectPixelContext<P, Mask extends string, Fields, V>
  extends SurfaceContext<P, Fields>, EffectContext<Mask>, VaryingsIn<V> {}

/** A colour that an effect may change. */
export interface ColorRecord {
  get color(): Vec3;
  set color(value: Operand<'f32', 1 | 3>);
}

/** What `effect` takes. */
export interface EffectDefinition<
  P extends Params,
  Mask extends string,
  Fields extends Schemas,
  V extends Attributes = None,
  Added extends Schemas = None,
> {
  /** Claims that the effect adds no texture sample. The build fails unless the compiler can prove it. */
  readonly parasitic?: boolean;
  readonly params?: P;
  /** The masks that it reads. The material packs them into the channels of its mask textures. */
  readonly masks?: readonly Mask[];
  /** Surface fields that it needs beyond the standard ones. The base must have them, or another effect must add them. */
  readonly fields?: Fields;
  /** Surface fields that it brings, as to carry a value from `apply` to `direct`. They start at zero. */
  readonly addsFields?: Added;
  /** The types of the values that its `vertex` hands to its other callbacks. Integers are not interpolated. */
  readonly varyings?: V;
  /** Moves the vertex, in world space. */
  vertex?(context: VertexContext<P> & EffectContext<Mask> & VaryingsOut<ValuesOf<V>>): void;
  /** Changes the surface, before lighting. */
  apply?(context: EffectPixelContext<P, Mask, ValuesOf<Fields & Added>, ValuesOf<V>>): void;
  /** Changes `response.color`, the light that reaches the eye from one `light`. It starts as the base's answer. */
  direct?(
    context: EffectPixelContext<P, Mask, ValuesOf<Fields & Added>, ValuesOf<V>> & {
      readonly light: Light;
      readonly response: ColorRecord;
    },
  ): void;
  /** Changes `response.color`, the light that reaches the eye from all around. It starts as the base's answer. */
  ambient?(
    context: EffectPixelContext<P, Mask, ValuesOf<Fields & Added>, ValuesOf<V>> & {
      readonly environment: Environment;
      readonly response: ColorRecord;
    },
  ): void;
  /** Changes `lit.color`, after lighting and before the engine's fog and tone mapping. */
  finish?(
    context: EffectPixelContext<P, Mask, ValuesOf<Fields & Added>, ValuesOf<V>> & { readonly lit: ColorRecord },
  ): void;
  /** Looks at plain parameter values, such as a preset's, for faults that ranges cannot express. */
  check?(values: CompleteValues<P>): readonly ParameterFinding[];
}

/** One block of a material. Effects run in the order in which the material lists them. */
export class Effect {
  readonly fields: readonly Member[];
  readonly addedFields: readonly Member[];
  readonly varyings: readonly Member[];

  constructor(
    readonly owner: Owner,
    readonly summary: EffectSummary,
    readonly parameters: GroupParameter,
    readonly definition: EffectDefinition<Params, string, None>,
  ) {
    this.fields = declareFields('Field', definition.fields);
    this.addedFields = declareFields('Field', definition.addsFields);
    this.varyings = declareVaryings(definition);
  }

  get name(): string {
    return this.owner.name;
  }
}

// prettier-ignore
const KEYS = [
  'parasitic', 'params', 'masks', 'fields', 'addsFields', 'varyings', 'vertex', 'apply', 'direct', 'ambient', 'finish',
  'check',
];

/** Declares an effect: a part of a material that changes the vertex, the surface, its response to light or the lit colour. */
export function effect<
  P extends Params = None,
  const Mask extends string = never,
  Fields extends Schemas = None,
  V extends Attributes = None,
  Added extends Schemas = None,
>(name: string, definition: EffectDefinition<P, Mask, Fields, V, Added>): Effect {
  checkName('an effect', name);
  checkKeys('`effect`', definition, KEYS);
  const { masks = [] } = definition;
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
    definition as unknown as Effect['definition'],
  );
}
