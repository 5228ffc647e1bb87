/* A bundle's sampler and render states in OpenGL ES 3.0. Each table is in the order of its enum in mordant_bundle.h. */

static bool can_fetch(void) {
  return mordant_gl_can_fetch((const char *)glGetString(GL_RENDERER), (const char *)glGetString(GL_VERSION),
                              (const char *)glGetString(GL_EXTENSIONS));
}

static GLenum gl_compare(MordantCompare compare) {
  static const GLenum functions[] = {GL_NEVER, GL_LESS, GL_EQUAL, GL_LEQUAL, GL_GREATER, GL_NOTEQUAL, GL_GEQUAL, GL_ALWAYS};
  return functions[compare];
}

/* Anisotropy is left out, since it needs an extension. */
static GLuint create_sampler(const MordantSamplerState *state) {
  static const GLint wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE};
  static const GLint filters[2][3] = {{GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                      {GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
  GLuint sampler;
  glGenSamplers(1, &sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filters[state->filter][MORDANT_MIPMAP_NONE]);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filters[state->filter][state->mipmap]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wraps[state->wrap[0]]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wraps[state->wrap[1]]);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_R, wraps[state->wrap[2]]);
  glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, state->compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC, (GLint)gl_compare(state->compare));
  return sampler;
}

static void enable_if(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

static void apply_blend(const MordantBlendState *blend) {
  static const GLenum equations[] = {GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX};
  static const GLenum factors[] = {
      GL_ZERO, GL_ONE, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
      GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR, GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA, GL_SRC_ALPHA_SATURATE};
  enable_if(GL_BLEND, blend != NULL);
  if (!blend) return;
  glBlendEquationSeparate(equations[blend->color.operation], equations[blend->alpha.operation]);
  glBlendFuncSeparate(factors[blend->color.source], factors[blend->color.destination], factors[blend->alpha.source],
                      factors[blend->alpha.destination]);
}

static void apply_stencil_face(GLenum side, const MordantStencilFace *face, const MordantStencilState *stencil) {
  static const GLenum operations[] = {GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP, GL_DECR_WRAP};
  glStencilFuncSeparate(side, gl_compare(face->compare), (GLint)stencil->reference, stencil->read_mask);
  glStencilOpSeparate(side, operations[face->fail], operations[face->depth_fail], operations[face->pass]);
  glStencilMaskSeparate(side, stencil->write_mask);
}

static void apply_state(const MordantPassInfo *pass) {
  const MordantRenderState *state = pass->state;
  const bool *writes = state->color_write;
  enable_if(GL_CULL_FACE, state->cull != MORDANT_CULL_NONE);
  glCullFace(state->cull == MORDANT_CULL_FRONT ? GL_FRONT : GL_BACK);
  apply_blend(state->blend);
  /* A pass with no colour would otherwise leave undefined values in the target. */
  if (pass->color_target_count == 0) glColorMask(false, false, false, false);
  else glColorMask(writes[0], writes[1], writes[2], writes[3]);
  enable_if(GL_SAMPLE_ALPHA_TO_COVERAGE, state->alpha_to_coverage);

  glEnable(GL_DEPTH_TEST);
  glDepthFunc(gl_compare(state->depth_compare));
  glDepthMask(state->depth_write);
  glEnable(GL_POLYGON_OFFSET_FILL);
  glPolygonOffset(state->depth_bias_slope, (GLfloat)state->depth_bias);

  enable_if(GL_STENCIL_TEST, state->stencil != NULL);
  if (!state->stencil) return;
  apply_stencil_face(GL_FRONT, &state->stencil->front, state->stencil);
  apply_stencil_face(GL_BACK, &state->stencil->back, state->stencil);
}
