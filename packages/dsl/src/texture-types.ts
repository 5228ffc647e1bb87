/** The ways in which each kind of texture is read, as `tsc` sees them. */

import type { ColorSpace, TextureDimension } from '@mordant/format';
import type {
  F32,
  Formula,
  IntegerScalar,
  NumericScalar,
  Operand,
  Rate,
  RateOf,
  Typed,
  Vec4,
  Vector,
  VectorShape,
} from './values/types.js';

type Floats<N extends 2 | 3> = Formula<Typed<VectorShape<'f32', N>>>;
type Float = Operand<'f32', 1>;
type Integer = Operand<'i32', 1>;
type Layer = [layer: Integer];

type Texel<S extends NumericScalar> = Vector<S, 4, Rate>;

interface Shift<N extends 2 | 3> {
  /** A shift in whole texels, each from -8 to 7. */
  readonly offset?: N extends 2 ? readonly [number, number] : readonly [number, number, number];
}

type Offset<N extends 2 | 3> = [options?: Shift<N>];

interface Channel {
  /** Default: `r`. */
  readonly component?: 'r' | 'g' | 'b' | 'a';
}

/** What every sampled texture has. */
export interface AnyTexture<N extends 2 | 3 = 2 | 3> {
  readonly name: string;
  readonly dimension: TextureDimension;
  readonly colorSpace: ColorSpace;
  /** The size in texels at a mip level, by default 0. An array gives the size of one layer. */
  size<Level extends Integer = 0>(level?: Level): Vector<'i32', N, RateOf<Level>>;
  /** The number of mip levels. */
  levels(): Vector<'i32', 1, 'uniform'>;
}

interface Sampled<N extends 2 | 3, Where extends unknown[], Options extends unknown[]> {
  /** Chooses the mip level from the neighbouring pixels, so it needs the fragment stage. */
  sample(coordinates: Floats<N>, ...rest: [...Where, ...Options]): Vec4;
  /** Adds `bias` to the mip level that `sample` would choose. */
  sampleBias(coordinates: Floats<N>, ...rest: [...Where, bias: Float, ...Options]): Vec4;
  /** Reads a given mip level. It works in every stage. */
  sampleLevel(coordinates: Floats<N>, ...rest: [...Where, level: Float, ...Options]): Vec4;
  /** Chooses the mip level from given derivatives of the coordinates. */
  sampleGrad(coordinates: Floats<N>, ...rest: [...Where, dx: Floats<N>, dy: Floats<N>, ...Options]): Vec4;
}

interface Gathered<N extends 2 | 3, Where extends unknown[], Options = unknown, S extends NumericScalar = 'f32'> {
  /** One channel of the four texels that a filter would blend at mip level 0: lower left, lower right, upper right and upper left. */
  gather(coordinates: Floats<N>, ...rest: [...Where, options?: Channel & Options]): Texel<S>;
}

interface Fetched<N extends 2 | 3, Where extends unknown[], Result = Vec4> {
  /** One texel, unfiltered. Outside the texture, its layers or its levels it gives the nearest texel. */
  fetch(texel: Formula<Typed<VectorShape<'i32', N>>>, ...rest: [...Where, level?: Integer]): Result;
}

interface Compared<N extends 2 | 3, Where extends unknown[], Options extends unknown[]> {
  /** The filtered share of texels that pass the comparison, at mip level 0. */
  sampleCompare(coordinates: Floats<N>, ...rest: [...Where, reference: Float, ...Options]): F32;
  /** 1 for each of four texels that passes the comparison and 0 for the others, in the order of `gather`. */
  gatherCompare(coordinates: Floats<N>, ...rest: [...Where, reference: Float, ...Options]): Vec4;
  /** The depth of the nearest texel, as it is stored. It needs the fragment stage. */
  sample(coordinates: Floats<N>, ...rest: [...Where, ...Options]): F32;
  /** The depth of the nearest texel of a given mip level. It works in every stage. */
  sampleLevel(coordinates: Floats<N>, ...rest: [...Where, level: Integer, ...Options]): F32;
  /** The depths of the four texels around a point: lower left, lower right, upper right and upper left. */
  gather(coordinates: Floats<N>, ...rest: [...Where, ...Options]): Vec4;
}

interface Layered {
  /** The number of layers, or of cubes. */
  layers(): Vector<'i32', 1, 'uniform'>;
}

/** A 2D texture. */
export interface Texture2d
  extends AnyTexture<2>, Sampled<2, [], Offset<2>>, Fetched<2, []>, Gathered<2, [], Shift<2>> {}
/** An array of 2D textures. Each read takes a layer after its coordinates. */
export interface Texture2dArray
  extends AnyTexture<2>, Sampled<2, Layer, Offset<2>>, Fetched<2, Layer>, Gathered<2, Layer, Shift<2>>, Layered {}
/** A 3D texture. */
export interface Texture3d extends AnyTexture<3>, Sampled<3, [], Offset<3>>, Fetched<3, []> {}
/** A cube map, which is sampled by direction. */
export interface TextureCube extends AnyTexture<2>, Sampled<3, [], []>, Gathered<3, []> {}
/** An array of cube maps. Each read takes the number of a cube after its direction. */
export interface TextureCubeArray extends AnyTexture<2>, Sampled<3, Layer, []>, Gathered<3, Layer>, Layered {}
/** A 2D depth texture, such as a shadow map. */
export interface DepthTexture2d extends AnyTexture<2>, Compared<2, [], Offset<2>>, Fetched<2, [], F32> {}
/** An array of depth textures. Each read takes a layer after its coordinates. */
export interface DepthTexture2dArray
  extends AnyTexture<2>, Compared<2, Layer, Offset<2>>, Fetched<2, Layer, F32>, Layered {}
/** A cube of depth textures, which is sampled by direction. */
export interface DepthTextureCube extends AnyTexture<2>, Compared<3, [], []> {}
/** An array of cubes of depth textures. Each read takes the number of a cube after its direction. */
export interface DepthTextureCubeArray extends AnyTexture<2>, Compared<3, Layer, []>, Layered {}
/** A 2D texture of integers, which are never filtered. */
export interface IntegerTexture2d<S extends IntegerScalar>
  extends AnyTexture<2>, Fetched<2, [], Texel<S>>, Gathered<2, [], Shift<2>, S> {}
/** An array of 2D textures of integers. Each read takes a layer after its coordinates. */
export interface IntegerTexture2dArray<S extends IntegerScalar>
  extends AnyTexture<2>, Fetched<2, Layer, Texel<S>>, Gathered<2, Layer, Shift<2>, S>, Layered {}
/** A 3D texture of integers. */
export interface IntegerTexture3d<S extends IntegerScalar> extends AnyTexture<3>, Fetched<3, [], Texel<S>> {}
