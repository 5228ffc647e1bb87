#pragma once
#include "textures.h"

namespace metal {

enum class mem_flags { mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags first, mem_flags second) { return mem_flags(int(first) | int(second)); }

inline void threadgroup_barrier(mem_flags flags) {
  rig::barrier(int(flags) & int(mem_flags::mem_device), int(flags) & int(mem_flags::mem_texture));
}

namespace detail {

struct writable {
  const rig::Image* image;

  uint get_width() const { return rig::extent(image, 0, 0); }
  uint get_height() const { return rig::extent(image, 0, 1); }
};

}  // namespace detail

template <> struct texture2d<float, access::write> : detail::writable {
  void write(float4 color, uint2 at) const { rig::store(image, at.x, at.y, 0, &color.x); }
};

template <> struct texture2d_array<float, access::write> : detail::writable {
  void write(float4 color, uint2 at, layer_index layer) const { rig::store(image, at.x, at.y, layer.value, &color.x); }
  uint get_array_size() const { return rig::extent(image, 0, 2); }
};

template <> struct texture3d<float, access::write> : detail::writable {
  void write(float4 color, uint3 at) const { rig::store(image, at.x, at.y, at.z, &color.x); }
  uint get_depth() const { return rig::extent(image, 0, 2); }
};

}  // namespace metal
