/** The names that authors use in their own signatures. `Vec3` takes either rate, and `Vec3<'uniform'>` only one. */

import type { Matrix, Rate, ScalarValue, Vector2, Vector3, Vector4 } from './types.js';

export type F32<R extends Rate = Rate> = ScalarValue<'f32', R | 'uniform'>;
export type Vec2<R extends Rate = Rate> = Vector2<'f32', R | 'uniform'>;
export type Vec3<R extends Rate = Rate> = Vector3<'f32', R | 'uniform'>;
export type Vec4<R extends Rate = Rate> = Vector4<'f32', R | 'uniform'>;

export type I32<R extends Rate = Rate> = ScalarValue<'i32', R | 'uniform'>;
export type IVec2<R extends Rate = Rate> = Vector2<'i32', R | 'uniform'>;
export type IVec3<R extends Rate = Rate> = Vector3<'i32', R | 'uniform'>;
export type IVec4<R extends Rate = Rate> = Vector4<'i32', R | 'uniform'>;

export type U32<R extends Rate = Rate> = ScalarValue<'u32', R | 'uniform'>;
export type UVec2<R extends Rate = Rate> = Vector2<'u32', R | 'uniform'>;
export type UVec3<R extends Rate = Rate> = Vector3<'u32', R | 'uniform'>;
export type UVec4<R extends Rate = Rate> = Vector4<'u32', R | 'uniform'>;

export type Bool<R extends Rate = Rate> = ScalarValue<'bool', R | 'uniform'>;
export type BVec2<R extends Rate = Rate> = Vector2<'bool', R | 'uniform'>;
export type BVec3<R extends Rate = Rate> = Vector3<'bool', R | 'uniform'>;
export type BVec4<R extends Rate = Rate> = Vector4<'bool', R | 'uniform'>;

export type Mat2<R extends Rate = Rate> = Matrix<2, 2, R | 'uniform'>;
export type Mat3<R extends Rate = Rate> = Matrix<3, 3, R | 'uniform'>;
export type Mat4<R extends Rate = Rate> = Matrix<4, 4, R | 'uniform'>;
