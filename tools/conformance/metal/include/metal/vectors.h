#pragma once

typedef unsigned int uint;
typedef _Float16 half;
constexpr half operator""h(long double value) { return half(float(value)); }

namespace metal {

template <typename T, int N> struct vec;

namespace detail {

template <bool Condition> struct when {};
template <> struct when<true> { typedef int type; };

// Metal widens a scalar to a vector by itself, but never a float to a vector of halves, integers or bools.
template <typename From, typename To> constexpr bool widens =
    __is_arithmetic(From) && (__is_floating_point(To) || !__is_floating_point(From)) &&
    !(__is_same(To, half) && __is_same(From, float));

template <typename T, int N> struct fields;
template <typename T> struct alignas(2 * sizeof(T)) fields<T, 2> { T x, y; };
template <typename T> struct alignas(4 * sizeof(T)) fields<T, 3> { T x, y, z; };
template <typename T> struct alignas(4 * sizeof(T)) fields<T, 4> { T x, y, z, w; };

enum axis { x_axis, y_axis, z_axis, w_axis };

}  // namespace detail

#define MTL_SWIZZLE(name, count, ...) \
  vec<T, count> get_##name() const { return pick<__VA_ARGS__>(); } \
  void put_##name(vec<T, count> value) { scatter<__VA_ARGS__>(value); } \
  __declspec(property(get = get_##name, put = put_##name)) vec<T, count> name;
#define MTL_SWIZZLE4(a, b, c, d) MTL_SWIZZLE(a##b##c##d, 4, detail::a##_axis, detail::b##_axis, detail::c##_axis, detail::d##_axis)
#define MTL_SWIZZLE3(a, b, c) MTL_SWIZZLE(a##b##c, 3, detail::a##_axis, detail::b##_axis, detail::c##_axis) \
  MTL_SWIZZLE4(a, b, c, x) MTL_SWIZZLE4(a, b, c, y) MTL_SWIZZLE4(a, b, c, z) MTL_SWIZZLE4(a, b, c, w)
#define MTL_SWIZZLE2(a, b) MTL_SWIZZLE(a##b, 2, detail::a##_axis, detail::b##_axis) \
  MTL_SWIZZLE3(a, b, x) MTL_SWIZZLE3(a, b, y) MTL_SWIZZLE3(a, b, z) MTL_SWIZZLE3(a, b, w)
#define MTL_SWIZZLES(a) MTL_SWIZZLE2(a, x) MTL_SWIZZLE2(a, y) MTL_SWIZZLE2(a, z) MTL_SWIZZLE2(a, w)

template <typename T, int N> struct vec : detail::fields<T, N> {
  vec() = default;

  template <typename S, typename detail::when<detail::widens<S, T>>::type = 0>
  vec(S scalar) { for (int i = 0; i < N; i++) (*this)[i] = T(scalar); }

  template <typename S> explicit vec(vec<S, N> other) { for (int i = 0; i < N; i++) (*this)[i] = T(other[i]); }

  // The parts must add up to N components, and a vector among them must already be of T.
  vec(T a, T b) { static_assert(N == 2, "wrong number of components"); this->x = a; this->y = b; }
  vec(T a, T b, T c) { static_assert(N == 3, "wrong number of components"); this->x = a; this->y = b; this->z = c; }
  vec(T a, T b, T c, T d) { this->x = a; this->y = b; this->z = c; this->w = d; }
  vec(vec<T, 2> a, T b) : vec(a.x, a.y, b) {}
  vec(T a, vec<T, 2> b) : vec(a, b.x, b.y) {}
  vec(vec<T, 2> a, vec<T, 2> b) : vec(a.x, a.y, b.x, b.y) {}
  vec(vec<T, 3> a, T b) : vec(a.x, a.y, a.z, b) {}
  vec(T a, vec<T, 3> b) : vec(a, b.x, b.y, b.z) {}
  vec(vec<T, 2> a, T b, T c) : vec(a.x, a.y, b, c) {}
  vec(T a, vec<T, 2> b, T c) : vec(a, b.x, b.y, c) {}
  vec(T a, T b, vec<T, 2> c) : vec(a, b, c.x, c.y) {}

  // Metal leaves an index out of range undefined, so here it stops the run.
  T& operator[](long index) { if (index < 0 || index >= N) __builtin_trap(); return (&this->x)[index]; }
  T operator[](long index) const { return const_cast<vec&>(*this)[index]; }

  MTL_SWIZZLES(x) MTL_SWIZZLES(y) MTL_SWIZZLES(z) MTL_SWIZZLES(w)

 private:
  template <int... Axes> vec<T, sizeof...(Axes)> pick() const {
    static_assert(((Axes < N) && ...), "the vector has no such component");
    return vec<T, sizeof...(Axes)>((*this)[Axes]...);
  }
  template <int... Axes> void scatter(vec<T, sizeof...(Axes)> value) {
    int from = 0;
    (((*this)[Axes] = value[from++]), ...);
  }
};

// Twelve bytes, aligned like a scalar.
template <typename T> struct packed_vec3 {
  T components[3];
  operator vec<T, 3>() const { return vec<T, 3>(components[0], components[1], components[2]); }
  T operator[](long index) const { return components[index]; }
};

#define MTL_SIZES(MACRO, ...) MACRO(2, __VA_ARGS__) MACRO(3, __VA_ARGS__) MACRO(4, __VA_ARGS__)
#define MTL_EACH(N, T, expression) { vec<T, N> result; for (int i = 0; i < N; i++) result[i] = expression; return result; }

#define MTL_UNARY(N, T, op) inline vec<T, N> operator op(vec<T, N> a) MTL_EACH(N, T, op a[i])
#define MTL_BINARY(N, T, Result, op) inline vec<Result, N> operator op(vec<T, N> a, vec<T, N> b) MTL_EACH(N, Result, a[i] op b[i])
#define MTL_ARITHMETIC(N, T, op) MTL_BINARY(N, T, T, op) \
  inline vec<T, N>& operator op##=(vec<T, N>& a, vec<T, N> b) { return a = a op b; }

#define MTL_EQUALITY(N, T) MTL_BINARY(N, T, bool, ==) MTL_BINARY(N, T, bool, !=)
#define MTL_NUMERIC(N, T) MTL_EQUALITY(N, T) MTL_UNARY(N, T, -) \
  MTL_ARITHMETIC(N, T, +) MTL_ARITHMETIC(N, T, -) MTL_ARITHMETIC(N, T, *) MTL_ARITHMETIC(N, T, /) \
  MTL_BINARY(N, T, bool, <) MTL_BINARY(N, T, bool, <=) MTL_BINARY(N, T, bool, >) MTL_BINARY(N, T, bool, >=)
#define MTL_INTEGER(N, T) MTL_NUMERIC(N, T) MTL_UNARY(N, T, ~) MTL_ARITHMETIC(N, T, %) \
  MTL_ARITHMETIC(N, T, &) MTL_ARITHMETIC(N, T, |) MTL_ARITHMETIC(N, T, ^) MTL_ARITHMETIC(N, T, <<) MTL_ARITHMETIC(N, T, >>)
#define MTL_LOGICAL(N, T) MTL_EQUALITY(N, T) MTL_UNARY(N, T, !) MTL_BINARY(N, T, T, &&) MTL_BINARY(N, T, T, ||)

MTL_SIZES(MTL_NUMERIC, float)
MTL_SIZES(MTL_NUMERIC, half)
MTL_SIZES(MTL_INTEGER, int)
MTL_SIZES(MTL_INTEGER, uint)
MTL_SIZES(MTL_LOGICAL, bool)

}  // namespace metal

#define MTL_NAME(N, T) typedef metal::vec<T, N> T##N;
MTL_SIZES(MTL_NAME, float)
MTL_SIZES(MTL_NAME, int)
MTL_SIZES(MTL_NAME, uint)
MTL_SIZES(MTL_NAME, bool)
MTL_SIZES(MTL_NAME, half)

typedef metal::packed_vec3<float> packed_float3;
typedef metal::packed_vec3<int> packed_int3;
typedef metal::packed_vec3<uint> packed_uint3;

static_assert(sizeof(float2) == 8 && sizeof(float3) == 16 && alignof(float3) == 16 && sizeof(packed_float3) == 12, "");

template <typename To, typename From> To as_type(From value) {
  static_assert(sizeof(To) == sizeof(From), "as_type needs types of one size");
  To result;
  __builtin_memcpy(&result, &value, sizeof result);
  return result;
}
