import { componentCount, F32 as F32_TYPE, vectorType, type PlainShader, type TableTrial } from '@mordant/ir';
import { checkChoice, checkKeys } from '../declarations.js';
import { blaming, fail } from '../errors.js';
import type { Params, ParamValues } from '../param.js';
import { toType } from '../recording/operands.js';
import { fullscreen } from '../shaders/fullscreen.js';
import type { None } from '../shaders/program.js';
import { captureSite } from '../site.js';
import type { Texture2d, Texture3d, TextureOptions } from '../texture.js';
import { f32, vec2, vec3, vec4 } from '../values/constructors.js';
import { wrap } from '../values/objects.js';
import { typeOfSchema, type Infer, type Schema, type ShapeIn } from '../values/schema.js';
import type { F32, Input, Operand, Vec2, Vec3, Vec4, VectorShape } from '../values/types.js';
import { declareBake, withHidden } from './bake.js';
import type { Bake } from './baked.js';
import { bindParameters } from './on-cpu.js';
import type { Sources } from './sources.js';
import { coordinateOf, inputAt, resolveAxes, type Axis, type TableInput } from './table-axes.js';
import { measureError, roundedToHalves } from './table-error.js';

type Floats = Schema<VectorShape<'f32'>>;

/** What `lookupTable` takes. */
export interface LookupTableDefinition<Name extends string, Returns extends Floats, P extends Params> {
  /** One to three, in the order of the texture's axes. */
  readonly inputs: Readonly<Record<Name, TableInput>>;
  /** `f32`, `vec2`, `vec3` or `vec4`. */
  readonly returns: Returns;
  /** The table is baked again when they change. */
  readonly params?: P | undefined;
  /** What a lookup gives while a host's first bake of the table is under way, as RGBA. Default: all 1. */
  readonly neutral?: TextureOptions['neutral'];
  body(inputs: Readonly<Record<Name, F32>>, params: ParamValues<P>): Input<ShapeIn<Returns>>;
}

/** A baked function. Call its `lookup` in a shader. */
export interface LookupTable<Name extends string, Returns extends Floats> extends Bake<'2d' | '3d'> {
  /** One sample. An input outside its bounds counts as the nearer bound. */
  lookup(inputs: Readonly<Record<Name, Operand<'f32', 1>>>): Infer<Returns>;
}

/** Bakes a function of one to three bounded inputs to half floats, so that each call is one sample. */
export function lookupTable<Name extends string, Returns extends Floats, P extends Params = None>(
  name: string,
  definition: LookupTableDefinition<Name, Returns, P>,
): LookupTable<Name, Returns> {
  const required = ['inputs', 'returns', 'body'];
  checkKeys('`lookupTable`', definition, [...required, 'params', 'neutral'], required);
  checkChoice('The type of `body`', typeof definition.body, ['function']);
  const site = captureSite();
  const axes = resolveAxes(definition.inputs);
  const names = axes.map((axis) => axis.name);
  const channels = countChannels(definition.returns);

  function compute(inputs: readonly F32[], params: ParamValues<P>): Vec4 {
    const named = Object.fromEntries(names.map((key, index) => [key, inputs[index]!])) as Record<Name, F32>;
    const result = definition.body(named, params);
    return blaming(site, () => padded(result, channels));
  }

  const { baked, sources } = declareBake<P, '2d' | '3d'>(
    name,
    {
      ...(axes[2] ? { dimension: '3d', layers: axes[2].size } : { dimension: '2d' }),
      width: axes[0]!.size,
      height: axes[1]?.size ?? 1,
      mipmaps: 'none',
      params: definition.params,
      texture: { wrap: 'clamp-to-edge', ...(definition.neutral && { neutral: definition.neutral }) },
      texel({ params, position, layer }) {
        const indices = [position.x, position.y, f32(layer)];
        const inputs = axes.map((axis, index) => inputAt(axis, indices[index]!.div(axis.size - 1)));
        return compute(inputs, params);
      },
    },
    true,
  );

  function lookup(inputs: Readonly<Record<string, unknown>>): Infer<Returns> {
    checkKeys(`\`${name}\``, inputs, names, names);
    sources.check();
    const values = names.map((key) => wrap<F32>(toType(inputs[key], F32_TYPE, `Input \`${key}\``)));
    return leading(sample(baked, axes, values), channels) as Infer<Returns>;
  }

  const tryTable = (): TableTrial => trialOf({ baked, sources, axes, channels, params: definition.params, compute });
  return withHidden(baked, { lookup, tryTable });
}

function countChannels(returns: unknown): number {
  const type = typeOfSchema(returns, '`returns`');
  if (type.kind === 'vector' && type.scalar === 'f32') return componentCount(type);
  return fail('type-mismatch', `A table cannot hold ${type.name}.`, 'Return `f32`, `vec2`, `vec3` or `vec4`.');
}

/** As a texture with fewer channels reads. */
function padded(result: unknown, channels: number): Vec4 {
  const value = wrap<F32>(toType(result, vectorType('f32', channels), 'The result of `body`'));
  return (vec4 as (...parts: (F32 | number)[]) => Vec4)(value, ...[0, 0, 0, 1].slice(channels));
}

const leading = (texel: Vec4, channels: number): F32 | Vec2 | Vec3 | Vec4 =>
  channels === 4 ? texel : texel[(['x', 'xy', 'xyz'] as const)[channels - 1]!];

function sample({ texture }: Bake, axes: readonly Axis[], inputs: readonly F32[]): Vec4 {
  const [u, v, w] = axes.map((axis, index) => coordinateOf(axis, inputs[index]!));
  if (w !== undefined) return (texture as Texture3d).sampleLevel(vec3(u!, v!, w), 0);
  return (texture as Texture2d).sampleLevel(vec2(u!, v ?? 0.5), 0);
}

interface Tabled<P extends Params> {
  readonly baked: Bake;
  readonly sources: Sources;
  readonly axes: readonly Axis[];
  readonly channels: number;
  readonly params: P | undefined;
  compute(this: void, inputs: readonly F32[], params: ParamValues<P>): Vec4;
}

function trialOf<P extends Params>({ baked, sources, axes, channels, params, compute }: Tabled<P>): TableTrial {
  const partsOf = (point: Vec3): F32[] => axes.map((_, index) => point.at(index));
  const callerOf = (call: typeof compute): PlainShader =>
    fullscreen<P>(baked.name, { params, fragment: (pixel) => call(partsOf(pixel.fragCoord.xyz), pixel.params) });
  const { bindings, readParams } = bindParameters<ParamValues<P>>(baked.parameters, {});
  const differenceAt = (point: Vec3): Vec4 => {
    const inputs = partsOf(point).map((share, index) => inputAt(axes[index]!, share));
    return sample(baked, axes, inputs).sub(compute(inputs, readParams()));
  };
  const read = sources.evaluate({});
  const textures = { ...read, [baked.name]: roundedToHalves(baked.evaluate({ textures: read })) };
  return {
    error: measureError(differenceAt, channels, { ...bindings, textures }),
    computing: callerOf(compute),
    sampling: callerOf((inputs) => sample(baked, axes, inputs)),
  };
}
