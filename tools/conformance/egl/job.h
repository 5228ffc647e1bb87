/* What both programs need: a context, and the parts of a job. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Buffer { GLuint name; int size; } Buffer;

static void insist(int holds, const char *problem) {
  if (holds) return;
  fprintf(stderr, "%s\n", problem);
  exit(1);
}

static int read_int(void) {
  int value;
  insist(fread(&value, sizeof value, 1, stdin) == 1, "The job ends early.");
  return value;
}

static char *read_bytes(int *size) {
  char *bytes = malloc((size_t)(*size = read_int()));
  insist(fread(bytes, 1, (size_t)*size, stdin) == (size_t)*size, "The job ends early.");
  return bytes;
}

static const char *read_text(void) {
  int size;
  return read_bytes(&size);
}

static void create_context(void) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  insist(eglInitialize(display, NULL, NULL), "There is no surfaceless display.");
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  insist(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "There is no GL ES 3.1.");
}

static Buffer bind_buffer(GLenum target, GLuint slot, int size, const void *bytes) {
  Buffer buffer = {0, size};
  glGenBuffers(1, &buffer.name);
  glBindBufferBase(target, slot, buffer.name);
  glBufferData(target, size, bytes, GL_DYNAMIC_READ);
  return buffer;
}

static Buffer read_buffer(GLenum target, GLuint slot) {
  int size;
  const char *bytes = read_bytes(&size);
  return bind_buffer(target, slot, size, bytes);
}

static GLuint create_texture(GLenum target, GLint filter) {
  GLuint name;
  glGenTextures(1, &name);
  glBindTexture(target, name);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
  return name;
}

static void read_blocks(GLuint program) {
  for (int count = read_int(); count > 0; count--) {
    const GLuint slot = read_int();
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, read_text()), slot);
    read_buffer(GL_UNIFORM_BUFFER, slot);
  }
}
