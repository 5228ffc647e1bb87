/* What draw-egl.c and draw-metal.mm both draw: examples/dress.ts, on a hanging cloth. Nothing here knows the graphics API. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MORDANT_PACK_IMPLEMENTATION
#include "mordant_pack.h"

/* With a prefix of our own, this file is the same for every target. */
#define MORDANT_PREFIX shaders_
#include "mordant_bundle.h"

enum { WIDTH = 320, HEIGHT = 240, TEXTURE_SIDE = 32, GRID = 32, VERTEX_COUNT = GRID * GRID * 6 };

typedef struct Vertex {
  float position[3], normal[3], uv[2];
} Vertex;

static void insist(bool holds, const char *complaint, const char *detail) {
  if (holds) return;
  fprintf(stderr, "%s: %s\n", complaint, detail);
  exit(1);
}

static void insist_ok(MordantStatus status) { insist(status == MORDANT_OK, "Cannot pack", mordant_status_text(status)); }

/* The caller frees the bytes. A zero follows them, so that text is a string. */
static char *read_file(const char *name, size_t *size) {
  FILE *file = fopen(name, "rb");
  insist(file && fseek(file, 0, SEEK_END) == 0, "Cannot open", name);
  *size = (size_t)ftell(file);
  rewind(file);
  char *bytes = (char *)calloc(*size + 1, 1);
  insist(bytes && fread(bytes, 1, *size, file) == *size, "Cannot read", name);
  fclose(file);
  return bytes;
}

static void print_picture(const unsigned char *rgba) {
  printf("P6 %d %d 255\n", WIDTH, HEIGHT);
  for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) fwrite(rgba + 4 * pixel, 1, 3, stdout);
}

static Vertex cloth_vertex(int column, int row) {
  const float u = (float)column / GRID, v = (float)row / GRID, phase = 14 * u + 3 * v;
  const float slope = 0.7f * cosf(phase), scale = 1 / sqrtf(1 + slope * slope);
  const Vertex vertex = {{2 * u - 1, 1 - 2 * v, 0.1f * sinf(phase)}, {-slope * scale, 0, scale}, {u, v}};
  return vertex;
}

static const Vertex *cloth(void) {
  static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
  static Vertex vertices[VERTEX_COUNT];
  for (int index = 0; index < VERTEX_COUNT; index++)
    vertices[index] = cloth_vertex(index / 6 % GRID + corners[index % 6][0], index / 6 / GRID + corners[index % 6][1]);
  return vertices;
}

static size_t offset_in_vertex(const MordantAttributeInfo *attribute) {
  if (strcmp(attribute->name, "position") == 0) return offsetof(Vertex, position);
  if (strcmp(attribute->name, "normal") == 0) return offsetof(Vertex, normal);
  insist(strcmp(attribute->name, "uv") == 0, "The cloth lacks an attribute", attribute->name);
  return offsetof(Vertex, uv);
}

/* RGBA, top row first. The colour is a check. The masks are a collar, a stripe down the left, a hem, and the shine. */
static const unsigned char *texels_of(const MordantTextureInfo *texture) {
  static unsigned char texels[TEXTURE_SIDE][TEXTURE_SIDE][4];
  const bool is_color = strcmp(texture->name, "baseColor") == 0;
  insist(is_color || strcmp(texture->name, "masks") == 0, "The scene lacks a texture", texture->name);
  for (int y = 0; y < TEXTURE_SIDE; y++) {
    for (int x = 0; x < TEXTURE_SIDE; x++) {
      const bool masks[4] = {y < 6, x >= 4 && x < 8, y >= 28, x >= 24};
      const int shade = (x / 4 + y / 4) % 2 ? 170 : 240;
      for (int channel = 0; channel < 4; channel++)
        texels[y][x][channel] = (unsigned char)(is_color ? shade : 255 * masks[channel]);
    }
  }
  return &texels[0][0][0];
}

/* The camera is at (0, 0, 3), and looks along -z. Matrices are [column][row], and depth runs from 0 to 1. */
static void fill_frame(shaders_Frame *frame) {
  const float view_projection[4][4] = {{1.8f, 0, 0, 0}, {0, 2.4f, 0, 0}, {0, 0, -1.25f, -1}, {0, 0, 2.5f, 3}};
  const float light_direction[3] = {-0.48f, 0.6f, 0.64f};
  memcpy(frame->viewProjection, view_projection, sizeof view_projection);
  memcpy(frame->lightDirection, light_direction, sizeof light_direction);
  frame->cameraPosition[2] = 3;
  for (int channel = 0; channel < 3; channel++) {
    frame->lightColor[channel] = 2.5f;
    frame->ambientColor[channel] = 0.15f;
  }
}

/* A turn about y, which is its own normal matrix. */
static void fill_draw(shaders_Draw *draw) {
  const float model[4][4] = {{0.96f, 0, -0.28f, 0}, {0, 1, 0, 0}, {0.28f, 0, 0.96f, 0}, {0, 0, 0, 1}};
  memcpy(draw->model, model, sizeof draw->model);
  memcpy(draw->normalMatrix, model, sizeof draw->normalMatrix);
}

static void fill_material(const MordantShaderInfo *info, const char *variant, void *block, size_t block_size) {
  size_t file_size;
  char *file = read_file(info->params_file, &file_size);
  MordantShader shader;
  insist_ok(mordant_open(&shader, file, file_size));
  double *cells = (double *)calloc(shader.cell_count + shader.scratch_count, sizeof(double));
  insist(cells != NULL, "No memory for", info->params_file);

  MordantValues values;
  const float crimson[] = {0.8f, 0.1f, 0.2f}, gold[] = {1, 0.75f, 0.2f}, blue[] = {0.2f, 0.35f, 0.9f};
  insist_ok(mordant_init_values(&values, &shader, cells, shader.cell_count));
  insist_ok(mordant_set_floats(&values, "tint.colors[0]", crimson, 3));
  insist_ok(mordant_set_floats(&values, "tint.colors[1]", gold, 3));
  insist_ok(mordant_set_floats(&values, "tint.colors[2]", blue, 3));
  insist_ok(mordant_set_number(&values, "shine.power", 2));
  insist_ok(mordant_pack(&values, variant, cells + shader.cell_count, shader.scratch_count, block, block_size));
  free(cells);
  free(file);
}

/* The caller frees the bytes. */
static void *bytes_of(const MordantShaderInfo *shader, const MordantVariantInfo *variant, const MordantBlockInfo *block) {
  void *bytes = calloc(block->size, 1);
  insist(bytes != NULL, "No memory for", block->name);
  if (block->is_material) fill_material(shader, variant->name, bytes, block->size);
  else if (strcmp(block->name, "Frame") == 0) fill_frame((shaders_Frame *)bytes);
  else if (strcmp(block->name, "Draw") == 0) fill_draw((shaders_Draw *)bytes);
  else insist(false, "The scene lacks a block", block->name);
  return bytes;
}
