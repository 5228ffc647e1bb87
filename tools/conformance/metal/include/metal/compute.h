#pragma once
#include "textures.h"

namespace metal {

enum class mem_flags { mem_device = 1, mem_threadgroup = 2, mem_texture = 4 };
constexpr mem_flags operator|(mem_flags first, mem_flags second) { return mem_flags(int(first) | int(second)); }

inline void threadgroup_barrier(mem_flags flags) {
  rig::barrier(int(flags) & int(mem_flags::mem_device), int(flags) & int(mem_flags::mem_texture));
}

namespace detail {

template <typename T, access A> struct storage {
  const rig::Image* image;

  uint get_width() const { return rig::extent(image, 0, 0); }
  uint get_height() const { return rig::extent(image, 0, 1); }

  void fence() {
    static_assert(A == access::read_write, "Only a read_write texture has a fence.");
    rig::fence(image);
  }

 protected:
  vec<T, 4> load(uint x, uint y, uint z) const {
    static_assert(A != access::write, "This texture cannot be read.");
    double texel[4];
    rig::load(image, x, y, z, texel);
    return texel_of<T>(texel);
  }

  void store(vec<T, 4> color, uint x, uint y, uint z) const {
    static_assert(A != access::read, "This texture cannot be written.");
    const double texel[4] = {double(color.x), double(color.y), double(color.z), double(color.w)};
    rig::store(image, x, y, z, texel);
  }
};

}  // namespace detail

#define MTL_STORAGE(A)                                                                                             \
  template <typename T> struct texture2d<T, A> : detail::storage<T, A> {                                           \
    vec<T, 4> read(uint2 at) const { return this->load(at.x, at.y, 0); }                                           \
    void write(vec<T, 4> color, uint2 at) const { this->store(color, at.x, at.y, 0); }                             \
  };                                                                                                               \
  template <typename T> struct texture2d_array<T, A> : detail::storage<T, A> {                                     \
    vec<T, 4> read(uint2 at, layer_index layer) const { return this->load(at.x, at.y, layer.value); }              \
    void write(vec<T, 4> color, uint2 at, layer_index layer) const { this->store(color, at.x, at.y, layer.value); } \
    uint get_array_size() const { return rig::extent(this->image, 0, 2); }                                         \
  };                                                                                                               \
  template <typename T> struct texture3d<T, A> : detail::storage<T, A> {                                           \
    vec<T, 4> read(uint3 at) const { return this->load(at.x, at.y, at.z); }                                        \
    void write(vec<T, 4> color, uint3 at) const { this->store(color, at.x, at.y, at.z); }                          \
    uint get_depth() const { return rig::extent(this->image, 0, 2); }                                              \
  };

MTL_STORAGE(access::read)
MTL_STORAGE(access::write)
MTL_STORAGE(access::read_write)

}  // namespace metal
