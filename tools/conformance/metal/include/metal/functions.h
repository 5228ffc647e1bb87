#pragma once
#include "../rig.h"
#include "vectors.h"

// Each function is defined on scalars, and then lifted to vectors by plain overloads, as Metal's are.
#define MTL_LIFT1(N, T, Result, name) inline vec<Result, N> name(vec<T, N> a) MTL_EACH(N, Result, name(a[i]))
#define MTL_LIFT2(N, T, name) inline vec<T, N> name(vec<T, N> a, vec<T, N> b) MTL_EACH(N, T, name(a[i], b[i]))
#define MTL_LIFT3(N, T, Third, name) inline vec<T, N> name(vec<T, N> a, vec<T, N> b, vec<Third, N> c) MTL_EACH(N, T, name(a[i], b[i], c[i]))

#define MTL_FUNCTION1(T, Result, name, body) inline Result name(T a) { return body; } MTL_SIZES(MTL_LIFT1, T, Result, name)
#define MTL_FUNCTION2(T, name, body) inline T name(T a, T b) { return body; } MTL_SIZES(MTL_LIFT2, T, name)
#define MTL_FUNCTION3(T, Third, name, body) inline T name(T a, T b, Third c) { return body; } MTL_SIZES(MTL_LIFT3, T, Third, name)

#define MTL_FLOAT(name, body) MTL_FUNCTION1(float, float, name, body)
#define MTL_LIBM(name) MTL_FLOAT(name, __builtin_##name##f(a))
#define MTL_ORDERED(T) MTL_FUNCTION2(T, min, b < a ? b : a) MTL_FUNCTION2(T, max, a < b ? b : a) \
  MTL_FUNCTION3(T, T, clamp, min(max(a, b), c)) MTL_FUNCTION3(T, bool, select, c ? b : a)

namespace metal {

MTL_LIBM(sin) MTL_LIBM(cos) MTL_LIBM(tan) MTL_LIBM(asin) MTL_LIBM(acos) MTL_LIBM(atan)
MTL_LIBM(sinh) MTL_LIBM(cosh) MTL_LIBM(tanh) MTL_LIBM(asinh) MTL_LIBM(acosh) MTL_LIBM(atanh)
MTL_LIBM(exp) MTL_LIBM(exp2) MTL_LIBM(log) MTL_LIBM(log2) MTL_LIBM(sqrt)
MTL_LIBM(floor) MTL_LIBM(ceil) MTL_LIBM(trunc) MTL_LIBM(rint) MTL_LIBM(round)
MTL_ORDERED(float) MTL_ORDERED(int) MTL_ORDERED(uint)

MTL_FLOAT(rsqrt, 1 / sqrt(a))
MTL_FLOAT(abs, __builtin_fabsf(a))
MTL_FLOAT(sign, a > 0 ? 1 : a < 0 ? -1 : 0)
MTL_FLOAT(fract, min(a - floor(a), 0x1.fffffep-1f))
MTL_FLOAT(saturate, clamp(a, 0.0f, 1.0f))
MTL_FLOAT(dfdx, rig::neighbours(a).along_row)
MTL_FLOAT(dfdy, rig::neighbours(a).along_column)
MTL_FLOAT(fwidth, abs(dfdx(a)) + abs(dfdy(a)))
MTL_FUNCTION1(int, int, abs, a < 0 ? int(0u - uint(a)) : a)
MTL_FUNCTION1(float, bool, isnan, a != a)
MTL_FUNCTION1(float, bool, isinf, __builtin_isinf(a))
MTL_FUNCTION2(float, atan2, __builtin_atan2f(a, b))
MTL_FUNCTION2(float, pow, __builtin_powf(a, b))
MTL_FUNCTION2(float, fmod, a - b * trunc(a / b))
MTL_FUNCTION2(float, step, b < a ? 0 : 1)
MTL_FUNCTION3(float, float, mix, a + (b - a) * c)
MTL_FUNCTION3(float, float, smoothstep, [](float t) { return t * t * (3 - 2 * t); }(saturate((c - a) / (b - a))))

// The specification has these for vectors alone.
#define MTL_GEOMETRIC(N, V) \
  inline bool any(bool##N a) { for (int i = 0; i < N; i++) if (a[i]) return true; return false; } \
  inline bool all(bool##N a) { return !any(!a); } \
  inline float dot(V##N a, V##N b) { float sum = 0; for (int i = 0; i < N; i++) sum += a[i] * b[i]; return sum; } \
  inline float length(V##N a) { return sqrt(dot(a, a)); } \
  inline float distance(V##N a, V##N b) { return length(a - b); } \
  inline V##N normalize(V##N a) { return a / length(a); } \
  inline V##N faceforward(V##N n, V##N i, V##N reference) { return dot(reference, i) < 0 ? n : -n; } \
  inline V##N reflect(V##N i, V##N n) { return i - 2 * dot(n, i) * n; } \
  inline V##N refract(V##N i, V##N n, float eta) { \
    float k = 1 - eta * eta * (1 - dot(n, i) * dot(n, i)); \
    return k < 0 ? V##N(0) : eta * i - (eta * dot(n, i) + sqrt(k)) * n; \
  }
MTL_SIZES(MTL_GEOMETRIC, float)

inline float3 cross(float3 a, float3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

inline uint pack_float_to_unorm2x16(float2 a) { uint2 steps(rint(saturate(a) * 65535)); return steps.x | steps.y << 16; }
inline uint pack_float_to_snorm2x16(float2 a) { uint2 steps(int2(rint(clamp(a, -1, 1) * 32767))); return (steps.x & 0xffff) | steps.y << 16; }
inline float2 unpack_unorm2x16_to_float(uint a) { return float2(a & 0xffff, a >> 16) / 65535; }
inline float2 unpack_snorm2x16_to_float(uint a) { return max(float2(short(a), short(a >> 16)) / 32767, -1); }

inline void discard_fragment() { rig::discard(); }

// A function of halves is that of floats, rounded. One that mixes the two has no overload.
#define MTL_HALF1(name) MTL_FUNCTION1(half, half, name, half(name(float(a))))
#define MTL_HALF2(name) MTL_FUNCTION2(half, name, half(name(float(a), float(b))))
#define MTL_HALF3(name) MTL_FUNCTION3(half, half, name, half(name(float(a), float(b), float(c))))
MTL_HALF1(abs) MTL_HALF1(sign) MTL_HALF1(floor) MTL_HALF1(ceil) MTL_HALF1(trunc) MTL_HALF1(fract) MTL_HALF1(saturate)
MTL_HALF1(sin) MTL_HALF1(cos) MTL_HALF1(exp) MTL_HALF1(exp2) MTL_HALF1(log) MTL_HALF1(log2) MTL_HALF1(sqrt) MTL_HALF1(rsqrt)
MTL_HALF2(min) MTL_HALF2(max) MTL_HALF2(pow) MTL_HALF2(step) MTL_HALF3(clamp) MTL_HALF3(mix) MTL_HALF3(smoothstep)
MTL_FUNCTION3(half, bool, select, c ? b : a)

#define MTL_HALF_GEOMETRIC(N, V) \
  inline half dot(V##N a, V##N b) { return half(dot(float##N(a), float##N(b))); } \
  inline half length(V##N a) { return sqrt(dot(a, a)); } \
  inline half distance(V##N a, V##N b) { return length(a - b); } \
  inline V##N normalize(V##N a) { return a / length(a); } \
  inline V##N reflect(V##N i, V##N n) { return V##N(reflect(float##N(i), float##N(n))); }
MTL_SIZES(MTL_HALF_GEOMETRIC, half)

inline half3 cross(half3 a, half3 b) { return a.yzx * b.zxy - a.zxy * b.yzx; }

// The CPU has one precision for both.
namespace fast { using metal::clamp; using metal::cosh; using metal::sinh; using metal::max; using metal::min; using metal::normalize; }
namespace precise { using metal::atan2; using metal::tanh; }

}  // namespace metal
