/* Reads a job from standard input, as kernels/egl.ts writes it, dispatches it, and writes out its storage. */
#include "job.h"

enum { MAX_BINDINGS = 16 };

typedef struct Image { GLuint name; int target, width, height, layers; } Image;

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
  Image image;
  image.target = read_int();
  const GLenum format = read_int();
  image.width = read_int(), image.height = read_int(), image.layers = read_int();
  image.name = create_texture(image.target, GL_NEAREST);
  /* New storage holds anything, so it gets zeros. */
  const GLenum channels = format == GL_R32F ? GL_RED : GL_RGBA;
  const GLenum type = format == GL_RGBA8 ? GL_UNSIGNED_BYTE : format == GL_RGBA8_SNORM ? GL_BYTE : GL_FLOAT;
  const void *zeros = calloc((size_t)(image.width * image.height * image.layers), 16);
  if (image.target == GL_TEXTURE_2D) {
    glTexStorage2D(image.target, 1, format, image.width, image.height);
    glTexSubImage2D(image.target, 0, 0, 0, image.width, image.height, channels, type, zeros);
  } else {
    glTexStorage3D(image.target, 1, format, image.width, image.height, image.layers);
    glTexSubImage3D(image.target, 0, 0, 0, 0, image.width, image.height, image.layers, channels, type, zeros);
  }
  glBindImageTexture(unit, image.name, 0, GL_TRUE, 0, GL_WRITE_ONLY, format);
  return image;
}

static void read_texture(GLuint program, GLint unit) {
  int size;
  glUniform1i(glGetUniformLocation(program, read_text()), unit);
  const int format = read_int(), filter = read_int(), wrap = read_int(), width = read_int(), height = read_int();
  glActiveTexture(GL_TEXTURE0 + unit);
  create_texture(GL_TEXTURE_2D, filter);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
  glTexImage2D(GL_TEXTURE_2D, 0, format, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, read_bytes(&size));
}

static void print_buffer(Buffer buffer) {
  glMemoryBarrier(GL_ALL_BARRIER_BITS);
  glBindBuffer(GL_COPY_READ_BUFFER, buffer.name);
  fwrite(glMapBufferRange(GL_COPY_READ_BUFFER, 0, buffer.size, GL_MAP_READ_BIT), 1, (size_t)buffer.size, stdout);
}

/* Not every format can be drawn to and read back, but a second kernel can fetch from all of them. */
static void print_image(Image image) {
  char code[1024];
  const int is_flat = image.target == GL_TEXTURE_2D;
  snprintf(code, sizeof code,
           "#version 310 es\nlayout(local_size_x = 1) in; uniform highp sampler%s image;"
           "layout(std430, binding = 0) buffer Copy { highp vec4 texels[]; };"
           "void main() { uvec3 at = gl_WorkGroupID, size = gl_NumWorkGroups;"
           "texels[(at.z * size.y + at.y) * size.x + at.x] = texelFetch(image, ivec%d(at), 0); }",
           is_flat ? "2D" : image.target == GL_TEXTURE_3D ? "3D" : "2DArray", is_flat ? 2 : 3);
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
  for (int count = read_int(); count > 0; count--) read_texture(program, read_int());
  const int x = read_int(), y = read_int(), z = read_int();
  glDispatchCompute(x, y, z);
  for (int index = 0; index < buffer_count; index++) print_buffer(buffers[index]);
  for (int index = 0; index < image_count; index++) print_image(images[index]);
  insist(glGetError() == GL_NO_ERROR, "GL reported an error.");
  return 0;
}
