/* Reads a job from standard input, as draw.ts writes it, draws three vertices, and writes out the pixels as floats. */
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

static void create_target(int width, int height) {
  GLuint framebuffer;
  const GLuint color = create_texture(GL_TEXTURE_2D, GL_NEAREST);
  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32F, width, height);
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color, 0);
  glViewport(0, 0, width, height);
  glClear(GL_COLOR_BUFFER_BIT);
}

int main(void) {
  create_context();
  const GLuint program = glCreateProgram();
  read_stage(program, GL_VERTEX_SHADER);
  read_stage(program, GL_FRAGMENT_SHADER);
  glLinkProgram(program);
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "mordant_toTexture"), 1);
  read_blocks(program);
  const int width = read_int(), height = read_int();
  create_target(width, height);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  float *pixels = malloc((size_t)(16 * width * height));
  glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, pixels);
  insist(glGetError() == GL_NO_ERROR, "GL reported an error.");
  fwrite(pixels, 16, (size_t)(width * height), stdout);
  return 0;
}
