#pragma once
#include "../rig.h"

namespace metal {

// The numbers are those of resources.h.
enum class filter { nearest, linear };
enum class mip_filter { none, nearest, linear };
enum class compare_func { never = 1, less, equal, less_equal, greater, not_equal, greater_equal, always };

#define MTL_ADDRESS(name) enum class name { repeat, clamp_to_edge, mirrored_repeat };
MTL_ADDRESS(address) MTL_ADDRESS(s_address) MTL_ADDRESS(t_address) MTL_ADDRESS(r_address)

struct max_anisotropy { constexpr explicit max_anisotropy(int) {} };

struct sampler {
  rig::Sampler state;

  // Metal's defaults: nearest, no mipmaps, clamped to the edge, and no comparison.
  template <typename... Options> constexpr explicit sampler(Options... options) : state{0, 0, {1, 1, 1}, 0} { (set(options), ...); }

 private:
  constexpr void set(filter option) { state.is_linear = int(option); }
  constexpr void set(mip_filter option) { state.mipmap = int(option); }
  constexpr void set(compare_func option) { state.compare = int(option); }
  constexpr void set(address option) { for (int& wrap : state.wrap) wrap = int(option); }
  constexpr void set(s_address option) { state.wrap[0] = int(option); }
  constexpr void set(t_address option) { state.wrap[1] = int(option); }
  constexpr void set(r_address option) { state.wrap[2] = int(option); }
  constexpr void set(max_anisotropy) {}
};

}  // namespace metal

// A8 and the iOS simulator compare only with a sampler whose state the compiler knows.
#define MTL_CONSTANT_SAMPLER(s) __attribute__((enable_if(s.state.compare != 0, "a comparison needs a constexpr sampler")))
