/* What both programs need: a context, and the parts of a job. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl32.h>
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
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  insist(eglInitialize(display, NULL, NULL), "There is no surfaceless display.");
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  insist(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "There is no GL ES 3.2.");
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

typedef struct Texture { GLuint name; int target, format, width, height, layers, levels; } Texture;

static void read_level(Texture *texture, int level, GLenum channels, GLenum type) {
  int size;
  const int target = texture->target, width = read_int(), height = read_int(), layers = read_int();
  const char *bytes = read_bytes(&size);
  if (level == 0) {
    texture->width = width, texture->height = height, texture->layers = layers;
    if (target == GL_TEXTURE_2D || target == GL_TEXTURE_CUBE_MAP) glTexStorage2D(target, texture->levels, texture->format, width, height);
    else glTexStorage3D(target, texture->levels, texture->format, width, height, layers);
  }
  if (target == GL_TEXTURE_2D) glTexSubImage2D(target, level, 0, 0, width, height, channels, type, bytes);
  else if (target != GL_TEXTURE_CUBE_MAP) glTexSubImage3D(target, level, 0, 0, 0, width, height, layers, channels, type, bytes);
  else
    for (int face = 0; face < 6; face++)
      glTexSubImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, 0, 0, width, height, channels, type, bytes + face * size / 6);
}

/* Leaves it bound to the active unit. */
static Texture read_texture(void) {
  const GLenum state[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
  Texture texture = {.target = read_int()};
  glGenTextures(1, &texture.name);
  glBindTexture(texture.target, texture.name);
  for (int index = 0; index < 5; index++) glTexParameteri(texture.target, state[index], read_int());
  const int comparison = read_int();
  if (comparison) {
    glTexParameteri(texture.target, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTexParameteri(texture.target, GL_TEXTURE_COMPARE_FUNC, comparison);
  }
  texture.format = read_int();
  const int channels = read_int(), type = read_int();
  texture.levels = read_int();
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (int level = 0; level < texture.levels; level++) read_level(&texture, level, channels, type);
  return texture;
}

static void read_textures(GLuint program) {
  for (int count = read_int(); count > 0; count--) {
    const int unit = read_int();
    glUniform1i(glGetUniformLocation(program, read_text()), unit);
    const GLint levels = glGetUniformLocation(program, read_text());
    glActiveTexture(GL_TEXTURE0 + unit);
    glUniform1i(levels, read_texture().levels);
  }
}

static void read_blocks(GLuint program) {
  for (int count = read_int(); count > 0; count--) {
    const GLuint slot = read_int();
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, read_text()), slot);
    read_buffer(GL_UNIFORM_BUFFER, slot);
  }
}
