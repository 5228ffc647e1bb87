/*
 * Draws one step that uses framebuffer fetch. The arguments are its two stages' text, the width and the height. Standard
 * input has the scene as floats, and then the material's block. Standard output gets both attachments as floats.
 */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>

static void add_stage(GLuint program, GLenum stage, const char* text) {
  GLuint shader = glCreateShader(stage);
  char log[4096] = "";
  glShaderSource(shader, 1, &text, NULL);
  glCompileShader(shader);
  glGetShaderInfoLog(shader, sizeof log, NULL, log);
  fputs(log, stderr);
  glAttachShader(program, shader);
}

static void add_block(GLuint program, const char* name, GLuint slot, const void* bytes, size_t size) {
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, slot, buffer);
  glBufferData(GL_UNIFORM_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, name), slot);
}

int main(int count, char** arguments) {
  static float pixels[1 << 16], material[256];
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  if (count != 5) return 2;
  const int width = atoi(arguments[3]), height = atoi(arguments[4]);
  const size_t floats = (size_t)(4 * width * height);
  const float screen[4] = {(float)width, (float)height, 0, 0};
  if (fread(pixels, 4, floats, stdin) != floats || fread(material, 4, 256, stdin) == 0) return 2;

  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  eglInitialize(display, NULL, NULL);
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  if (!eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return 3;

  GLuint framebuffer, textures[2], program = glCreateProgram();
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glGenTextures(2, textures);
  for (int index = 0; index < 2; index++) {
    glBindTexture(GL_TEXTURE_2D, textures[index]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, width, height, 0, GL_RGBA, GL_FLOAT, index == 0 ? pixels : NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[index], GL_TEXTURE_2D, textures[index], 0);
  }
  glDrawBuffers(2, attachments);
  glViewport(0, 0, width, height);

  add_stage(program, GL_VERTEX_SHADER, arguments[1]);
  add_stage(program, GL_FRAGMENT_SHADER, arguments[2]);
  glLinkProgram(program);
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "mordant_toTexture"), 1);
  add_block(program, "Screen", 0, screen, sizeof screen);
  add_block(program, "Material", 1, material, sizeof material);
  glDrawArrays(GL_TRIANGLES, 0, 3);

  for (int index = 0; index < 2; index++) {
    glReadBuffer(attachments[index]);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_FLOAT, pixels);
    fwrite(pixels, 4, floats, stdout);
  }
  return glGetError() != GL_NO_ERROR;
}
