/*
 * Draws a GLSL ES bundle with no window, and prints the picture as a PPM file. Run it in the bundle's folder:
 *
 *   mordant build dress.ts --out out --target glsl-es
 *   cc -I out/glsl-es -I node_modules/mordant/packages/runtime/c draw-egl.c -lEGL -lGLESv2 -lm -o draw-egl
 *   (cd out/glsl-es && ../../draw-egl) > dress.ppm
 *
 * It draws once and ends, so it neither keeps nor deletes its GL objects. An app would make each once.
 */

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include "scene.h"

#include "gl-state.h"

/* On Android, take eglGetDisplay(EGL_DEFAULT_DISPLAY) and a window surface. */
static void create_context(void) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  insist(eglInitialize(display, NULL, NULL), "EGL failed", "there is no surfaceless display");
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  insist(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "EGL failed", "there is no GL ES 3");
}

static void attach(GLenum attachment, GLenum format) {
  GLuint renderbuffer;
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorage(GL_RENDERBUFFER, format, WIDTH, HEIGHT);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void create_target(void) {
  GLuint framebuffer;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  attach(GL_COLOR_ATTACHMENT0, GL_RGBA8);
  attach(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
  glViewport(0, 0, WIDTH, HEIGHT);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static GLuint compile_stage(GLenum kind, const MordantStageInfo *stage) {
  size_t size;
  char *source = read_file(stage->file, &size), log[4096] = "";
  const GLchar *sources[] = {source};
  const GLuint shader = glCreateShader(kind);
  GLint compiled;
  glShaderSource(shader, 1, sources, NULL);
  glCompileShader(shader);
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog(shader, sizeof log, NULL, log);
  insist(compiled, stage->file, log);
  free(source);
  return shader;
}

static GLuint link_program(const MordantPassInfo *pass) {
  const GLuint program = glCreateProgram();
  char log[4096] = "";
  GLint linked;
  glAttachShader(program, compile_stage(GL_VERTEX_SHADER, &pass->vertex));
  glAttachShader(program, compile_stage(GL_FRAGMENT_SHADER, &pass->fragment));
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(program, sizeof log, NULL, log);
  insist(linked, "Cannot link", log);
  return program;
}

static void bind_block(GLuint program, const MordantBlockInfo *block, const void *bytes) {
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBufferBase(GL_UNIFORM_BUFFER, (GLuint)block->at.slot, buffer);
  glBufferData(GL_UNIFORM_BUFFER, block->size, bytes, GL_STATIC_DRAW);
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, block->at.identifier), (GLuint)block->at.slot);
}

static void bind_texture(GLuint program, const MordantTextureInfo *texture) {
  GLuint name;
  glGenTextures(1, &name);
  glActiveTexture(GL_TEXTURE0 + (GLenum)texture->at.slot);
  glBindTexture(GL_TEXTURE_2D, name);
  glTexImage2D(GL_TEXTURE_2D, 0, texture->is_srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8, TEXTURE_SIDE, TEXTURE_SIDE, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, texels_of(texture));
  glGenerateMipmap(GL_TEXTURE_2D);
  glBindSampler((GLuint)texture->at.slot, texture->sampler ? create_sampler(texture->sampler) : 0);
  glUniform1i(glGetUniformLocation(program, texture->at.identifier), texture->at.slot);
}

static void bind_cloth(const MordantPassInfo *pass) {
  GLuint vertex_array, buffer;
  glGenVertexArrays(1, &vertex_array);
  glBindVertexArray(vertex_array);
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, VERTEX_COUNT * sizeof(Vertex), cloth(), GL_STATIC_DRAW);
  for (size_t index = 0; index < pass->attribute_count; index++) {
    const MordantAttributeInfo *attribute = &pass->attributes[index];
    glEnableVertexAttribArray(attribute->location);
    glVertexAttribPointer(attribute->location, (GLint)attribute->components, GL_FLOAT, GL_FALSE, sizeof(Vertex),
                          (const void *)offset_in_vertex(attribute));
  }
}

static void draw_pass(const MordantShaderInfo *shader, const MordantVariantInfo *variant, const MordantPassInfo *pass) {
  const GLuint program = link_program(pass);
  glUseProgram(program);
  for (size_t index = 0; index < pass->block_count; index++) {
    void *bytes = bytes_of(shader, variant, &pass->blocks[index]);
    bind_block(program, &pass->blocks[index], bytes);
    free(bytes);
  }
  for (size_t index = 0; index < pass->texture_count; index++) bind_texture(program, &pass->textures[index]);
  bind_cloth(pass);
  apply_state(pass);
  /* Off screen, the top row comes first. For a window, leave these two as they are. */
  glUniform1i(glGetUniformLocation(program, "mordant_toTexture"), true);
  glFrontFace(GL_CW);
  glDrawArrays(GL_TRIANGLES, 0, VERTEX_COUNT);
}

int main(void) {
  create_context();
  const MordantShaderInfo *shader = mordant_find_shader(shaders_bundle(), "dress");
  const MordantVariantInfo *variant = mordant_choose_variant(shader, "default", can_fetch());
  insist(variant != NULL, "The bundle lacks a variant", "dress.default");

  create_target();
  for (size_t index = 0; index < variant->pass_count; index++)
    if (strcmp(variant->passes[index].name, "shadow") != 0) draw_pass(shader, variant, &variant->passes[index]);

  static unsigned char pixels[WIDTH * HEIGHT * 4];
  glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  insist(glGetError() == GL_NO_ERROR, "GL reported an error on", (const char *)glGetString(GL_RENDERER));
  print_picture(pixels);
  return 0;
}
