/* Reads a job from standard input, as draw.ts writes it, makes its draws, and writes out the pixels as floats. */
#include "job.h"

static void read_stage(GLuint program, GLenum stage) {
  char log[4096];
  GLint is_compiled;
  const char *code = read_text();
  const GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &code, NULL);
  glCompileShader(shader);
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  glGetShaderInfoLog(shader, sizeof log, NULL, log);
  insist(is_compiled, log);
  glAttachShader(program, shader);
}

static void attach(GLenum attachment, GLenum format, int width, int height) {
  GLuint buffer;
  glGenRenderbuffers(1, &buffer);
  glBindRenderbuffer(GL_RENDERBUFFER, buffer);
  glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

static void create_target(int width, int height) {
  GLuint framebuffer;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA32F, width, height);
  attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, width, height);
  glViewport(0, 0, width, height);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
}

static void draw(void) {
  const GLuint program = glCreateProgram();
  read_stage(program, GL_VERTEX_SHADER);
  read_stage(program, GL_FRAGMENT_SHADER);
  char log[4096];
  GLint is_linked;
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  glGetProgramInfoLog(program, sizeof log, NULL, log);
  insist(is_linked, log);
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "mordant_toTexture"), 1);
  read_blocks(program);
  for (int count = read_int(); count > 0; count--) read_buffer(GL_SHADER_STORAGE_BUFFER, read_int());
  read_textures(program);
  glDepthFunc(read_int());
  glDepthMask(read_int());
  const int first = read_int(), vertices = read_int(), instances = read_int();
  glUniform1ui(glGetUniformLocation(program, "mordant_baseVertex"), first);
  glDrawArraysInstanced(GL_TRIANGLES, first, vertices, instances);
}

int main(void) {
  /* Otherwise llvmpipe filters 8-bit textures in 8 bits. */
  setenv("GALLIVM_PERF", "no_aos_sampling", 1);
  create_context();
  const int width = read_int(), height = read_int();
  create_target(width, height);
  for (int count = read_int(); count > 0; count--) draw();
  float *pixels = malloc((size_t)(16 * width * height));
  glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, pixels);
  insist(glGetError() == GL_NO_ERROR, "GL reported an error.");
  fwrite(pixels, 16, (size_t)(width * height), stdout);
  return 0;
}
