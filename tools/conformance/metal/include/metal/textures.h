#pragma once
#include "../rig.h"
#include "samplers.h"
#include "vectors.h"

namespace metal {

enum class access { sample, read, write, read_write };
enum class component { x, y, z, w };

struct bias { float value; explicit bias(float value) : value(value) {} };
struct level { float value; explicit level(float value) : value(value) {} };

namespace detail {

struct automatic {};

template <int N, int Kind> struct gradient {
  vec<float, N> dx, dy;
  gradient(vec<float, N> dx, vec<float, N> dy) : dx(dx), dy(dy) {}
};

// An argument that must be exactly a T: Metal has no overload that takes a float as a layer, or signed texels.
template <typename T> struct exactly {
  T value;
  exactly(T value) : value(value) {}
  exactly(float) = delete;
};

template <typename T> vec<T, 4> texel_of(const double* values) { return vec<T, 4>{T(values[0]), T(values[1]), T(values[2]), T(values[3])}; }

template <int N, typename Gradient, typename T = float> struct texture {
  const rig::Image* image;

  uint get_width(uint lod = 0) const { return rig::extent(image, lod, 0); }
  uint get_height(uint lod = 0) const { return rig::extent(image, lod, 1); }
  uint get_num_mip_levels() const { return rig::level_count(image); }

 protected:
  typedef vec<float, N> Point;

  template <typename Mip> float4 lookup(sampler s, Point at, uint layer, Mip mip, vec<int, N> offset, float reference = 0) const {
    static_assert(__is_same(T, float), "Our code must not sample a texture of integers, which other targets cannot.");
    rig::Lookup request = request_for(at, layer, offset, reference);
    choose_level(request, mip);
    double texel[4];
    rig::sample(image, &s.state, request, texel);
    return texel_of<float>(texel);
  }

  vec<T, 4> gathered(sampler s, Point at, uint layer, vec<int, N> offset, component c, float reference = 0) const {
    double values[4];
    rig::gather(image, &s.state, request_for(at, layer, offset, reference), int(c), values);
    return texel_of<T>(values);
  }

  vec<T, 4> texel_at(uint x, uint y, uint z, uint lod) const {
    double texel[4];
    rig::fetch(image, x, y, z, lod, texel);
    return texel_of<T>(texel);
  }

 private:
  static rig::Lookup request_for(Point at, uint layer, vec<int, N> offset, float reference) {
    rig::Lookup request = {};
    for (int i = 0; i < N; i++) request.at[i] = at[i], request.offset[i] = offset[i];
    request.layer = layer;
    request.reference = reference;
    return request;
  }

  static void choose_level(rig::Lookup& request, level lod) { request.level = lod.value; }
  static void choose_level(rig::Lookup& request, automatic) { choose_level(request, bias(0)); }
  static void choose_level(rig::Lookup& request, Gradient steps) {
    request.has_gradients = request.has_explicit_gradients = true;
    for (int i = 0; i < N; i++) request.dx[i] = steps.dx[i], request.dy[i] = steps.dy[i];
  }
  static void choose_level(rig::Lookup& request, bias shift) {
    request.has_gradients = true;
    request.level = shift.value;
    for (int i = 0; i < N; i++) {
      rig::Differences differences = rig::neighbours(request.at[i]);
      request.dx[i] = differences.top_row, request.dy[i] = differences.left_column;
    }
  }
};

}  // namespace detail

typedef detail::gradient<2, 0> gradient2d;
typedef detail::gradient<3, 0> gradient3d;
typedef detail::gradient<3, 1> gradientcube;

// `Mip` is one of the three ways to choose a level. Any other type finds no overload of choose_level.
#define MTL_MIP template <typename Mip, typename detail::when<!__is_same(Mip, int2) && !__is_same(Mip, int3)>::type = 0>

typedef detail::exactly<uint> layer_index;

template <typename T, access = access::sample> struct texture2d : detail::texture<2, gradient2d, T> {
  float4 sample(sampler s, float2 at, int2 offset = int2(0)) const { return this->lookup(s, at, 0, detail::automatic(), offset); }
  MTL_MIP float4 sample(sampler s, float2 at, Mip mip, int2 offset = int2(0)) const { return this->lookup(s, at, 0, mip, offset); }
  vec<T, 4> gather(sampler s, float2 at, int2 offset = int2(0), component c = component::x) const { return this->gathered(s, at, 0, offset, c); }
  vec<T, 4> read(uint2 at, uint lod = 0) const { return this->texel_at(at.x, at.y, 0, lod); }
};

template <typename T, access = access::sample> struct texture2d_array : detail::texture<2, gradient2d, T> {
  float4 sample(sampler s, float2 at, layer_index layer, int2 offset = int2(0)) const { return this->lookup(s, at, layer.value, detail::automatic(), offset); }
  MTL_MIP float4 sample(sampler s, float2 at, layer_index layer, Mip mip, int2 offset = int2(0)) const { return this->lookup(s, at, layer.value, mip, offset); }
  vec<T, 4> gather(sampler s, float2 at, layer_index layer, int2 offset = int2(0), component c = component::x) const { return this->gathered(s, at, layer.value, offset, c); }
  vec<T, 4> read(uint2 at, layer_index layer, uint lod = 0) const { return this->texel_at(at.x, at.y, layer.value, lod); }
  uint get_array_size() const { return rig::extent(this->image, 0, 2); }
};

template <typename T, access = access::sample> struct texture3d : detail::texture<3, gradient3d, T> {
  float4 sample(sampler s, float3 at, int3 offset = int3(0)) const { return this->lookup(s, at, 0, detail::automatic(), offset); }
  MTL_MIP float4 sample(sampler s, float3 at, Mip mip, int3 offset = int3(0)) const { return this->lookup(s, at, 0, mip, offset); }
  vec<T, 4> read(uint3 at, uint lod = 0) const { return this->texel_at(at.x, at.y, at.z, lod); }
  uint get_depth(uint lod = 0) const { return rig::extent(this->image, lod, 2); }
};

template <typename T> struct texturecube : detail::texture<3, gradientcube, T> {
  float4 sample(sampler s, float3 at) const { return this->lookup(s, at, 0, detail::automatic(), 0); }
  MTL_MIP float4 sample(sampler s, float3 at, Mip mip) const { return this->lookup(s, at, 0, mip, 0); }
  vec<T, 4> gather(sampler s, float3 at, component c = component::x) const { return this->gathered(s, at, 0, 0, c); }
};

template <typename T> struct texturecube_array : detail::texture<3, gradientcube, T> {
  float4 sample(sampler s, float3 at, layer_index layer) const { return this->lookup(s, at, layer.value, detail::automatic(), 0); }
  MTL_MIP float4 sample(sampler s, float3 at, layer_index layer, Mip mip) const { return this->lookup(s, at, layer.value, mip, 0); }
  vec<T, 4> gather(sampler s, float3 at, layer_index layer, component c = component::x) const { return this->gathered(s, at, layer.value, 0, c); }
  uint get_array_size() const { return rig::extent(this->image, 0, 2); }
};

template <typename T> struct depth2d : detail::texture<2, gradient2d, T> {
  float sample(sampler s, float2 at, int2 offset = int2(0)) const { return this->lookup(s, at, 0, detail::automatic(), offset).x; }
  MTL_MIP float sample(sampler s, float2 at, Mip mip, int2 offset = int2(0)) const { return this->lookup(s, at, 0, mip, offset).x; }
  float sample_compare(sampler s, float2 at, float reference, level lod, int2 offset = int2(0)) const MTL_CONSTANT_SAMPLER(s) { return this->lookup(s, at, 0, lod, offset, reference).x; }
  float4 gather(sampler s, float2 at, int2 offset = int2(0)) const { return this->gathered(s, at, 0, offset, component::x); }
  float4 gather_compare(sampler s, float2 at, float reference, int2 offset = int2(0)) const MTL_CONSTANT_SAMPLER(s) { return this->gathered(s, at, 0, offset, component::x, reference); }
  float read(uint2 at, uint lod = 0) const { return this->texel_at(at.x, at.y, 0, lod).x; }
};

template <typename T> struct depth2d_array : detail::texture<2, gradient2d, T> {
  float sample(sampler s, float2 at, layer_index layer, int2 offset = int2(0)) const { return this->lookup(s, at, layer.value, detail::automatic(), offset).x; }
  MTL_MIP float sample(sampler s, float2 at, layer_index layer, Mip mip, int2 offset = int2(0)) const { return this->lookup(s, at, layer.value, mip, offset).x; }
  float sample_compare(sampler s, float2 at, layer_index layer, float reference, level lod, int2 offset = int2(0)) const MTL_CONSTANT_SAMPLER(s) { return this->lookup(s, at, layer.value, lod, offset, reference).x; }
  float4 gather(sampler s, float2 at, layer_index layer, int2 offset = int2(0)) const { return this->gathered(s, at, layer.value, offset, component::x); }
  float4 gather_compare(sampler s, float2 at, layer_index layer, float reference, int2 offset = int2(0)) const MTL_CONSTANT_SAMPLER(s) { return this->gathered(s, at, layer.value, offset, component::x, reference); }
  float read(uint2 at, layer_index layer, uint lod = 0) const { return this->texel_at(at.x, at.y, layer.value, lod).x; }
  uint get_array_size() const { return rig::extent(this->image, 0, 2); }
};

template <typename T> struct depthcube : detail::texture<3, gradientcube, T> {
  float sample(sampler s, float3 at) const { return this->lookup(s, at, 0, detail::automatic(), 0).x; }
  MTL_MIP float sample(sampler s, float3 at, Mip mip) const { return this->lookup(s, at, 0, mip, 0).x; }
  float sample_compare(sampler s, float3 at, float reference, level lod) const MTL_CONSTANT_SAMPLER(s) { return this->lookup(s, at, 0, lod, 0, reference).x; }
  float4 gather(sampler s, float3 at) const { return this->gathered(s, at, 0, 0, component::x); }
  float4 gather_compare(sampler s, float3 at, float reference) const MTL_CONSTANT_SAMPLER(s) { return this->gathered(s, at, 0, 0, component::x, reference); }
};

template <typename T> struct depthcube_array : detail::texture<3, gradientcube, T> {
  float sample(sampler s, float3 at, layer_index layer) const { return this->lookup(s, at, layer.value, detail::automatic(), 0).x; }
  MTL_MIP float sample(sampler s, float3 at, layer_index layer, Mip mip) const { return this->lookup(s, at, layer.value, mip, 0).x; }
  float sample_compare(sampler s, float3 at, layer_index layer, float reference, level lod) const MTL_CONSTANT_SAMPLER(s) { return this->lookup(s, at, layer.value, lod, 0, reference).x; }
  float4 gather(sampler s, float3 at, layer_index layer) const { return this->gathered(s, at, layer.value, 0, component::x); }
  float4 gather_compare(sampler s, float3 at, layer_index layer, float reference) const MTL_CONSTANT_SAMPLER(s) { return this->gathered(s, at, layer.value, 0, component::x, reference); }
  uint get_array_size() const { return rig::extent(this->image, 0, 2); }
};

}  // namespace metal
