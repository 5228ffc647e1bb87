/* Reads a job from standard input, as kernels/egl.ts writes it, dispatches it, and writes out its storage. */
#include "job.h"

enum { MAX_BINDINGS = 16 };

/* `prefix` goes before the names of its sampler and its texels. */
typedef struct Image { Texture texture; const char *prefix; } Image;

static GLuint use_kernel(const char *code) {
  char log[4096];
  GLint is_linked;
  GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &code);
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  glGetProgramInfoLog(program, sizeof log, NULL, log);
  insist(is_linked, log);
  glUseProgram(program);
  return program;
}

static Image read_image(GLuint unit) {
  Image image = {.texture = read_texture()};
  glBindImageTexture(unit, image.texture.name, 0, GL_TRUE, 0, read_int(), image.texture.format);
  image.prefix = read_text();
  return image;
}

static void print_buffer(Buffer buffer) {
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glBindBuffer(GL_COPY_READ_BUFFER, buffer.name);
  fwrite(glMapBufferRange(GL_COPY_READ_BUFFER, 0, buffer.size, GL_MAP_READ_BIT), 1, (size_t)buffer.size, stdout);
}

/* Not every format can be drawn to and read back, but a second kernel can fetch from all of them. */
static void print_image(Texture image, const char *prefix) {
  char code[1024];
  const int is_flat = image.target == GL_TEXTURE_2D;
  snprintf(code, sizeof code,
           "#version 310 es\nlayout(local_size_x = 1) in; uniform highp %ssampler%s image;"
           "layout(std430, binding = 0) buffer Copy { highp %svec4 texels[]; };"
           "void main() { uvec3 at = gl_WorkGroupID, size = gl_NumWorkGroups;"
           "texels[(at.z * size.y + at.y) * size.x + at.x] = texelFetch(image, ivec%d(at), 0); }",
           prefix, is_flat ? "2D" : image.target == GL_TEXTURE_3D ? "3D" : "2DArray", prefix, is_flat ? 2 : 3);
  use_kernel(code);
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(image.target, image.name);
  const Buffer copy = bind_buffer(GL_SHADER_STORAGE_BUFFER, 0, 16 * image.width * image.height * image.layers, NULL);
  glDispatchCompute(image.width, image.height, image.layers);
  print_buffer(copy);
}

int main(void) {
  Buffer buffers[MAX_BINDINGS];
  Image images[MAX_BINDINGS];
  create_context();
  const GLuint program = use_kernel(read_text());
  read_blocks(program);
  const int buffer_count = read_int();
  for (int index = 0; index < buffer_count; index++) buffers[index] = read_buffer(GL_SHADER_STORAGE_BUFFER, read_int());
  const int image_count = read_int();
  for (int index = 0; index < image_count; index++) images[index] = read_image(read_int());
  read_textures(program);
  const int x = read_int(), y = read_int(), z = read_int();
  glDispatchCompute(x, y, z);
  for (int index = 0; index < buffer_count; index++) print_buffer(buffers[index]);
  for (int index = 0; index < image_count; index++) print_image(images[index].texture, images[index].prefix);
  insist(glGetError() == GL_NO_ERROR, "GL reported an error.");
  return 0;
}
