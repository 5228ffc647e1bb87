/** The functions with which a native host chooses between a post chain's variants with and without framebuffer fetch. */

/** It has a guard of its own, since an older bundle's header may have declared the rest. */
export const FETCH_FUNCTIONS = `#ifndef MORDANT_FETCH_FUNCTIONS
#define MORDANT_FETCH_FUNCTIONS

#include <stdlib.h>

/* From glGetString of GL_RENDERER, GL_VERSION and GL_EXTENSIONS. Mali's drivers before v1.r53 offer it, and draw wrongly. */
MORDANT_FUNCTION bool mordant_gl_can_fetch(const char *renderer, const char *version, const char *extensions) {
  static const char wanted[] = "GL_EXT_shader_framebuffer_fetch";
  if (!renderer || !version || !extensions) return false;
  const char *found = strstr(extensions, wanted);
  while (found && found[sizeof wanted - 1] == '_') found = strstr(found + 1, wanted);
  if (!found || !strstr(renderer, "Mali")) return found != NULL;
  const char *driver = strstr(version, " v"), *release = driver ? strstr(driver, ".r") : NULL;
  return release && (strtol(driver + 2, NULL, 10) > 1 || strtol(release + 2, NULL, 10) >= 53);
}

/* As mordant_find_variant, but it prefers the twin with framebuffer fetch if there is one and the device can run it. */
MORDANT_FUNCTION const MordantVariantInfo *mordant_choose_variant(const MordantShaderInfo *shader, const char *name,
                                                                  bool can_fetch) {
  const MordantVariantInfo *plain = mordant_find_variant(shader, name);
#ifdef __APPLE_EMBEDDED_SIMULATOR__
  can_fetch = false;
#endif
  if (!can_fetch || !plain || !plain->plan) return plain;
  /* A chain's twin is the next variant, and the only other one of its tier. */
  const MordantVariantInfo *next = plain + 1;
  return next < shader->variants + shader->variant_count && strcmp(next->tier, plain->tier) == 0 ? next : plain;
}
#endif`;
