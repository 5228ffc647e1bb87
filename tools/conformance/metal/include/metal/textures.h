#pragma once
#include "../rig.h"
#include "samplers.h"
#include "vectors.h"

namespace metal {

enum class access { sample, write };

struct bias { float value; explicit bias(float value) : value(value) {} };
struct level { float value; explicit level(float value) : value(value) {} };

namespace detail {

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

template <int N, typename Gradient> struct texture {
  const rig::Image* image;

  uint get_width(uint lod = 0) const { return rig::extent(image, lod, 0); }
  uint get_height(uint lod = 0) const { return rig::extent(image, lod, 1); }

 protected:
  typedef vec<float, N> Point;
  struct automatic {};

  template <typename Mip> float4 lookup(sampler s, Point at, uint layer, Mip mip, vec<int, N> offset, float reference = 0) const {
    rig::Lookup request = {};
    for (int i = 0; i < N; i++) request.at[i] = at[i], request.offset[i] = offset[i];
    request.layer = layer;
    request.reference = reference;
    choose_level(request, mip);
    float4 texel;
    rig::sample(image, &s.state, request, &texel.x);
    return texel;
  }

  float4 texel_at(uint x, uint y, uint z, uint lod) const {
    float4 texel;
    rig::fetch(image, x, y, z, lod, &texel.x);
    return texel;
  }

 private:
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

template <typename T, access = access::sample> struct texture2d : detail::texture<2, gradient2d> {
  float4 sample(sampler s, float2 at, int2 offset = int2(0)) const { return lookup(s, at, 0, automatic(), offset); }
  MTL_MIP float4 sample(sampler s, float2 at, Mip mip, int2 offset = int2(0)) const { return lookup(s, at, 0, mip, offset); }
  float4 read(uint2 at, uint lod = 0) const { return texel_at(at.x, at.y, 0, lod); }
};

template <typename T, access = access::sample> struct texture2d_array : detail::texture<2, gradient2d> {
  float4 sample(sampler s, float2 at, layer_index layer, int2 offset = int2(0)) const { return lookup(s, at, layer.value, automatic(), offset); }
  MTL_MIP float4 sample(sampler s, float2 at, layer_index layer, Mip mip, int2 offset = int2(0)) const { return lookup(s, at, layer.value, mip, offset); }
  float4 read(uint2 at, layer_index layer, uint lod = 0) const { return texel_at(at.x, at.y, layer.value, lod); }
  uint get_array_size() const { return rig::extent(image, 0, 2); }
};

template <typename T, access = access::sample> struct texture3d : detail::texture<3, gradient3d> {
  float4 sample(sampler s, float3 at, int3 offset = int3(0)) const { return lookup(s, at, 0, automatic(), offset); }
  MTL_MIP float4 sample(sampler s, float3 at, Mip mip, int3 offset = int3(0)) const { return lookup(s, at, 0, mip, offset); }
  float4 read(uint3 at, uint lod = 0) const { return texel_at(at.x, at.y, at.z, lod); }
  uint get_depth(uint lod = 0) const { return rig::extent(image, lod, 2); }
};

template <typename T> struct texturecube : detail::texture<3, gradientcube> {
  float4 sample(sampler s, float3 at) const { return lookup(s, at, 0, automatic(), 0); }
  MTL_MIP float4 sample(sampler s, float3 at, Mip mip) const { return lookup(s, at, 0, mip, 0); }
};

template <typename T> struct depth2d : detail::texture<2, gradient2d> {
  float sample_compare(sampler s, float2 at, float reference, level lod, int2 offset = int2(0)) const MTL_CONSTANT_SAMPLER(s) { return lookup(s, at, 0, lod, offset, reference).x; }
};

template <typename T> struct depth2d_array : detail::texture<2, gradient2d> {
  float sample_compare(sampler s, float2 at, layer_index layer, float reference, level lod, int2 offset = int2(0)) const MTL_CONSTANT_SAMPLER(s) { return lookup(s, at, layer.value, lod, offset, reference).x; }
  uint get_array_size() const { return rig::extent(image, 0, 2); }
};

template <typename T> struct depthcube : detail::texture<3, gradientcube> {
  float sample_compare(sampler s, float3 at, float reference, level lod) const MTL_CONSTANT_SAMPLER(s) { return lookup(s, at, 0, lod, 0, reference).x; }
};

}  // namespace metal
