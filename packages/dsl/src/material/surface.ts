/** The values that pass between a material's engine, base and effects. All are in world space and linear colour. */

import { constant, F32 as F32_TYPE, filled, VEC2, VEC3, VEC4, type Value } from '@mordant/ir';
import { fail } from '../errors.js';
import { toType, toValue } from '../recording/operands.js';
import { termOf } from '../recording/term.js';
import type {
  Bool,
  F32,
  Formula,
  Index,
  Mat4,
  Operand,
  ShapeOf,
  Typed,
  ValueOf,
  Vec2,
  Vec3,
  Vec4,
} from '../values/types.js';
import { mutableRecord } from '../variable.js';

/** Which variant and pass is being recorded. These are plain JavaScript values, for use in a plain `if`. */
export interface BuildContext {
  readonly tier: string;
  /** The static options of the variant, such as `skinning`. */
  readonly options: readonly string[];
  readonly pass: string;
}

/** What the engine knows of the frame. To call one that the engine lacks is an error. */
export interface FrameContext {
  /** The time in seconds. */
  time(this: void): F32<'uniform'>;
  /** The size of the target, in pixels. */
  viewport(this: void): Vec2<'uniform'>;
  /** From the model's space to world space. It includes the instance's transform, but no skinning. */
  modelMatrix(this: void): Mat4;
  /** From world space to the camera's, which is right-handed and looks down -Z. */
  viewMatrix(this: void): Mat4<'uniform'>;
}

/** Where a pixel is on the screen, and what is behind it. To call one that the engine lacks is an error. */
export interface ScreenContext {
  /** This pixel's place, from (0, 0) at the viewport's top left to (1, 1). It needs the engine's `viewport`. */
  screenUv(this: void): Vec2;
  /** This pixel's distance from the camera's plane. It needs the engine's `viewMatrix`. */
  viewDepth(this: void): F32;
  /** The linear light of the scene behind this material, at a place on the screen. Default: at this pixel. */
  sceneColor(this: void, uv?: Formula<Vec2>): Vec3;
  /** The scene's distance from the camera's plane, at a place on the screen. Default: at this pixel. */
  sceneDepth(this: void, uv?: Formula<Vec2>): F32;
}

/** One of the colours that the instance being drawn has of its own: linear, with its strength as alpha. */
export type InstanceColor = (slot: Index) => Vec4;

/** A vertex in world space. */
export interface Vertex {
  get position(): Vec3;
  set position(value: Formula<Vec3>);
  get normal(): Vec3;
  set normal(value: Formula<Vec3>);
  /** `w` is the sign of the bitangent, as in glTF. */
  get tangent(): Vec4;
  set tangent(value: Formula<Vec4>);
  get uv(): Vec2;
  set uv(value: Formula<Vec2>);
  /** The second set of coordinates, or the first where the engine has none. */
  get uv2(): Vec2;
  set uv2(value: Formula<Vec2>);
  /** Linear. White where the engine has none. */
  get color(): Vec4;
  set color(value: Formula<Vec4>);
}

/** An object of shader values as its maker writes it: a formula may stand for each. */
export type Formulas<T> = {
  readonly [Name in keyof T]: NonNullable<T[Name]> extends Typed ? Formula<T[Name]> : T[Name];
};

/** The vertex as it was modelled: in the model's space, before morphs, skinning and effects. */
export interface ObjectGeometry {
  /** A pattern that is made from it sticks to the surface, however the model moves. */
  readonly objectPosition: Vec3;
  readonly objectNormal: Vec3;
}

/**
 * What an engine's `vertex` returns. It may leave out `uv2` and `color`. Without `objectPosition` and `objectNormal`, they
 * are its attributes `position` and `normal`.
 */
export type PlacedVertex = Formulas<Omit<Vertex, 'uv2' | 'color'> & Partial<Vertex & ObjectGeometry>> & {
  /** The matrix that placed this vertex, skinning included. */
  readonly vertexMatrix?: Formula<Mat4>;
};

/** The interpolated vertex, before any normal map. Callbacks for a pixel receive it as `geometry`. */
export interface Geometry extends Readonly<Vertex>, ObjectGeometry {
  /** The unit vector from the surface to the eye. */
  readonly view: Vec3;
  /** The pixel's centre, counted from the top left of the viewport, then its depth and 1 / w. */
  readonly fragCoord: Vec4;
  /** Whether the triangle faces the eye. */
  readonly frontFacing: Bool;
}

/** The fields that every base has. Each can be read and assigned, also inside branches and loops. */
export interface Surface {
  get albedo(): Vec3;
  set albedo(value: Operand<'f32', 1 | 3>);
  get normal(): Vec3;
  set normal(value: Formula<Vec3>);
  get emissive(): Vec3;
  set emissive(value: Operand<'f32', 1 | 3>);
  get alpha(): F32;
  set alpha(value: Operand<'f32', 1>);
  get roughness(): F32;
  set roughness(value: Operand<'f32', 1>);
  get metallic(): F32;
  set metallic(value: Operand<'f32', 1>);
  get occlusion(): F32;
  set occlusion(value: Operand<'f32', 1>);
}

/** What a base returns: any standard fields, and any of its own. */
export type SurfaceFields = { readonly [name: string]: Typed | Operand };

/** The standard fields of a surface, and those that its base adds. */
export type ExtendedSurface<Fields> = Surface & {
  -readonly [Name in Exclude<keyof Fields, keyof Surface>]: ValueOf<ShapeOf<Fields[Name]>>;
};

/** One light, as a base's `direct` receives it. */
export interface Light {
  /** The unit vector from the surface to the light. */
  readonly direction: Vec3;
  /** The light that falls on a surface which faces it, after falloff and shadow. */
  readonly color: Vec3;
  /** For a base that paints its own shadows: the colour without the shadow, and the share that gets past it. */
  readonly shadow?: { readonly color: Vec3; readonly visibility: F32 } | undefined;
}

/** The light from all around, as radiance. A base's `ambient` receives it as `environment`. */
export interface Environment {
  /** The cosine-weighted mean around a normal. */
  diffuse(normal: Formula<Vec3>): Vec3;
  /** The radiance from a direction, blurred for a roughness. */
  specular(direction: Formula<Vec3>, roughness: Formula<F32>): Vec3;
  /** The scale and bias of the split sum, from an engine that has a table of them. */
  splitSum?(nDotV: Formula<F32>, roughness: Formula<F32>): Vec2;
}

/** One light, as an engine gives it. */
export type GivenLight = Formulas<Omit<Light, 'shadow'>> & {
  readonly shadow?: Formulas<NonNullable<Light['shadow']>> | undefined;
};

/** The light from all around, as an engine gives it. */
export interface GivenEnvironment {
  diffuse(normal: Vec3): Formula<Vec3>;
  specular(direction: Vec3, roughness: F32): Formula<Vec3>;
  splitSum?(nDotV: F32, roughness: F32): Formula<Vec2>;
}

const STANDARD_DEFAULTS: Readonly<Record<string, Value>> = {
  albedo: filled(VEC3, 1),
  emissive: filled(VEC3, 0),
  alpha: constant(F32_TYPE, [1]),
  roughness: constant(F32_TYPE, [1]),
  metallic: constant(F32_TYPE, [0]),
  occlusion: constant(F32_TYPE, [1]),
};

export const STANDARD_FIELDS = [...Object.keys(STANDARD_DEFAULTS), 'normal'];

export const VERTEX_FIELDS = ['position', 'normal', 'tangent', 'uv', 'uv2', 'color'];

export type SurfaceValues = Readonly<Record<string, Value>>;

export const defaultSurface = (geometry: Geometry): SurfaceValues => ({
  ...STANDARD_DEFAULTS,
  normal: toValue(geometry.normal),
});

/** A field that is there already keeps its type. */
export function withFields(before: SurfaceValues, fields: SurfaceFields): SurfaceValues {
  if (typeof fields !== 'object' || fields === null || Array.isArray(fields) || termOf(fields)?.type.kind === 'vector')
    fail(
      'bad-output',
      '`surface` must return an object of fields.',
      'Return one such as `{ albedo }`. An arrow function needs brackets round it.',
    );
  const values = { ...before };
  for (const [name, field] of Object.entries(fields))
    values[name] = Object.hasOwn(before, name) ? toType(field, before[name]!.type, `\`${name}\``) : toValue(field);
  return values;
}

export function mutableVertex({ position, normal, tangent, uv, uv2 = uv, color }: PlacedVertex): Vertex {
  return mutableRecord('The vertex', {
    position: toType(position, VEC3, '`position`'),
    normal: toType(normal, VEC3, '`normal`'),
    tangent: toType(tangent, VEC4, '`tangent`'),
    uv: toType(uv, VEC2, '`uv`'),
    uv2: toType(uv2, VEC2, '`uv2`'),
    color: toType(color ?? 1, VEC4, '`color`'),
  });
}
