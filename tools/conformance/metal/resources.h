#pragma once
#include <vector>
#include "include/rig.h"

// The numbers match the lists in job.ts.
enum Dimension { FLAT, LAYERED, CUBE, VOLUME, CUBES };
enum Wrap { REPEAT, CLAMP, MIRROR };
enum Mipmap { NO_MIPMAP, NEAREST_MIPMAP, LINEAR_MIPMAP };
enum Compare { NO_COMPARE, NEVER, LESS, EQUAL, LESS_EQUAL, GREATER, NOT_EQUAL, GREATER_EQUAL, ALWAYS };

struct Level {
  int size[3];
  // Linear RGBA. A double holds every 32-bit integer too.
  std::vector<double> texels;
};

struct rig::Image {
  int dimension;
  int channels = 4;
  std::vector<Level> levels;
};
