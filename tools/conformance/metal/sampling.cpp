// Texture filtering as the Vulkan specification's chapter on image operations describes it. It shares no code with the
// evaluator's, so that each checks the other.
#include <algorithm>
#include <cmath>
#include "resources.h"

namespace {

// Columns s, t and the major axis of each cube face, as vectors.
const int FACE_AXES[6][3][3] = {
    {{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
    {{1, 0, 0}, {0, 0, 1}, {0, 1, 0}},   {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{1, 0, 0}, {0, -1, 0}, {0, 0, 1}},  {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
};

// Apple's GPUs do not project a cube's explicit gradients. They take two components, by the major axis, as projected already.
const int APPLE_GRADIENT_AXES[3][2] = {{0, 2}, {0, 1}, {1, 2}};

template <typename T> double along(int face, int axis, const T* vector) {
  const int* unit = FACE_AXES[face][axis];
  return unit[0] * vector[0] + unit[1] * vector[1] + unit[2] * vector[2];
}

template <typename T> int face_of(const T* direction) {
  int best = 5;
  for (int face = 4; face >= 0; face--) if (along(face, 2, direction) > along(best, 2, direction)) best = face;
  return best;
}

int wrapped(int index, int size, int mode) {
  if (mode == CLAMP) return std::clamp(index, 0, size - 1);
  int period = mode == MIRROR ? 2 * size : size;
  int within = (index % period + period) % period;
  return within < size ? within : period - 1 - within;
}

bool compares(int compare, float reference, float depth) {
  const bool results[] = {false, false, reference < depth, reference == depth, reference <= depth, reference > depth, reference != depth, reference >= depth, true};
  return results[compare];
}

struct Filter {
  const rig::Image& image;
  const rig::Sampler& sampler;
  const rig::Lookup& lookup;
  double sum[4] = {};
  // The first face of the cube that is read.
  int first_face = 0;

  bool is_cube() const { return image.dimension == CUBE || image.dimension == CUBES; }

  void add_texel(const Level& level, int x, int y, int z, double weight) {
    const double* texel = &level.texels[(((first_face + z) * level.size[1] + y) * level.size[0] + x) * 4];
    if (sampler.compare) sum[0] += weight * compares(sampler.compare, std::clamp(lookup.reference, 0.0f, 1.0f), texel[0]);
    else for (int channel = 0; channel < 4; channel++) sum[channel] += weight * texel[channel];
  }

  // In whole numbers, with a face running from -size to size, a texel past an edge folds exactly onto the next face.
  void add_cube_texel(const Level& level, int x, int y, int face, double weight) {
    const int size = level.size[0], inner_x = std::clamp(x, 0, size - 1), inner_y = std::clamp(y, 0, size - 1);
    if (x == inner_x && y == inner_y) return add_texel(level, x, y, face, weight);
    if (x != inner_x && y != inner_y) {
      add_cube_texel(level, inner_x, inner_y, face, weight / 3);
      add_cube_texel(level, x, inner_y, face, weight / 3);
      return add_cube_texel(level, inner_x, y, face, weight / 3);
    }
    const int parts[3] = {std::clamp(2 * x + 1 - size, -size, size), std::clamp(2 * y + 1 - size, -size, size), size - 1};
    int point[3] = {};
    for (int axis = 0; axis < 3; axis++) for (int i = 0; i < 3; i++) point[i] += parts[axis] * FACE_AXES[face][axis][i];
    const int next = face_of(point);
    add_texel(level, int(along(next, 0, point) + size) / 2, int(along(next, 1, point) + size) / 2, next, weight);
  }

  void add_level(const Level& level, const double* at, int slice, double weight) {
    const int axes = image.dimension == VOLUME ? 3 : 2;
    for (int corner = 0; corner < (sampler.is_linear ? 1 << axes : 1); corner++) {
      int index[3] = {0, 0, slice};
      double share = weight;
      for (int axis = 0; axis < axes; axis++) {
        const double position = at[axis] * level.size[axis] + lookup.offset[axis] - (sampler.is_linear ? 0.5 : 0);
        const int far = corner >> axis & 1;
        index[axis] = int(std::floor(position)) + far;
        if (sampler.is_linear) share *= 1 - std::abs(position - index[axis]);
        if (!is_cube()) index[axis] = wrapped(index[axis], level.size[axis], sampler.wrap[axis]);
      }
      if (is_cube()) add_cube_texel(level, index[0], index[1], slice, share);
      else add_texel(level, index[0], index[1], index[2], share);
    }
  }

  double texels_moved(const float* step, int face) const {
    double squares = 0;
    for (int axis = 0; axis < (image.dimension == VOLUME ? 3 : 2); axis++) {
      double moved = step[axis];
      if (is_cube()) {
        const double major = along(face, 2, lookup.at);
        moved = (along(face, axis, step) - along(face, axis, lookup.at) * along(face, 2, step) / major) / (2 * major);
        if (lookup.has_explicit_gradients) moved = step[APPLE_GRADIENT_AXES[face / 2][axis]] / (2 * major);
      }
      squares += std::pow(moved * image.levels[0].size[axis], 2);
    }
    return std::sqrt(squares);
  }

  // Gives the layer or the face, and the place in it.
  int locate(double* at) {
    std::copy_n(lookup.at, 3, at);
    const int layer = std::min(lookup.layer, rig::extent(&image, 0, 2) - 1);
    if (!is_cube()) return layer;
    first_face = 6 * layer;
    const int face = face_of(lookup.at);
    for (int axis = 0; axis < 2; axis++) at[axis] = 0.5 + 0.5 * along(face, axis, lookup.at) / along(face, 2, lookup.at);
    return face;
  }

  // Counterclockwise from the lower left, where rows run down.
  void gather(int channel, double* values) {
    const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const Level& level = image.levels[0];
    double at[3];
    const int slice = locate(at);
    for (int corner = 0; corner < 4; corner++) {
      int index[2];
      for (int axis = 0; axis < 2; axis++) {
        index[axis] = int(std::floor(at[axis] * level.size[axis] - 0.5)) + lookup.offset[axis] + corners[corner][axis];
        if (!is_cube()) index[axis] = wrapped(index[axis], level.size[axis], sampler.wrap[axis]);
      }
      std::fill_n(sum, 4, 0);
      if (is_cube()) add_cube_texel(level, index[0], index[1], slice, 1);
      else add_texel(level, index[0], index[1], slice, 1);
      values[corner] = sum[channel];
    }
  }

  void run() {
    double at[3];
    const int slice = locate(at);
    double detail = lookup.level;
    if (lookup.has_gradients) detail += std::log2(std::max(texels_moved(lookup.dx, slice), texels_moved(lookup.dy, slice)));
    detail = sampler.mipmap == NO_MIPMAP ? 0 : std::clamp(detail, 0.0, image.levels.size() - 1.0);
    if (sampler.mipmap == NEAREST_MIPMAP) detail = std::ceil(detail + 0.5) - 1;
    const int first = int(detail);
    add_level(image.levels[first], at, slice, 1 - (detail - first));
    if (detail > first) add_level(image.levels[first + 1], at, slice, detail - first);
  }
};

}  // namespace

void rig::sample(const Image* image, const Sampler* sampler, const Lookup& lookup, double* texel) {
  Filter filter{*image, *sampler, lookup};
  filter.run();
  std::copy(filter.sum, filter.sum + 4, texel);
}

void rig::gather(const Image* image, const Sampler* sampler, const Lookup& lookup, int channel, double* values) {
  Filter{*image, *sampler, lookup}.gather(channel, values);
}

void rig::fetch(const Image* image, unsigned x, unsigned y, unsigned z, unsigned index, double* texel) {
  const Level& level = image->levels.at(index);
  std::copy_n(&level.texels.at(((z * level.size[1] + y) * level.size[0] + x) * 4), 4, texel);
}

unsigned rig::extent(const Image* image, unsigned level, int axis) {
  const bool counts_cubes = axis == 2 && (image->dimension == CUBE || image->dimension == CUBES);
  return image->levels.at(level).size[axis] / (counts_cubes ? 6 : 1);
}

unsigned rig::level_count(const Image* image) { return image->levels.size(); }
