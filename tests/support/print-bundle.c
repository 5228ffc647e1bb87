/* Walks a bundle's header and prints it as JSON in the manifest's words. It also looks up everything that it walks past. */

#include <assert.h>
#include <stdio.h>

#define MORDANT_PREFIX tested_
#include "mordant_bundle.h"

/* In the order that hosts rely on. */
static const char *const SCALARS[] = {"f32", "i32", "u32"};
static const char *const DIMENSIONS[] = {"2d", "2d-array", "cube", "3d"};
static const char *const FILTERS[] = {"nearest", "linear"};
static const char *const MIPMAPS[] = {"none", "nearest", "linear"};
static const char *const WRAPS[] = {"repeat", "mirror-repeat", "clamp-to-edge"};
static const char *const CULLS[] = {"none", "front", "back"};
static const char *const BLENDS[] = {"add", "subtract", "reverse-subtract", "min", "max"};
static const char *const COMPARISONS[] = {"never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"};
static const char *const STENCILS[] = {"keep", "zero", "replace", "increment-clamp", "decrement-clamp", "invert",
                                       "increment-wrap", "decrement-wrap"};
static const char *const FACTORS[] = {"zero", "one", "src", "one-minus-src", "src-alpha", "one-minus-src-alpha", "dst",
                                      "one-minus-dst", "dst-alpha", "one-minus-dst-alpha", "src-alpha-saturated"};

/* Every value is followed by a comma, which the reader drops before a closing bracket. */
static void text(const char *key, const char *value) {
  if (!value) return;
  if (key) printf("\"%s\":", key);
  putchar('"');
  for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
    if (*at < ' ' || strchr("\"\\,", *at)) printf("\\u%04x", *at);
    else putchar(*at);
  }
  printf("\",");
}

static void number(const char *key, double value) { printf("\"%s\":%.17g,", key, value); }
static void flag(const char *key, bool value) { printf("\"%s\":%s,", key, value ? "true" : "false"); }

#define OBJECT(key, contents) (printf("\"" key "\":{"), contents, printf("},"))
#define LIST(key, items, count, print)                                                                    \
  printf("\"" key "\":[");                                                                                \
  for (size_t index = 0; index < (count); index++) (void)(printf("{"), print(&(items)[index]), printf("},")); \
  printf("],")
#define FINDS(find, owner, items, count)                                                                  \
  for (size_t index = 0; index < (count); index++) assert(find(owner, (items)[index].name) == &(items)[index]); \
  assert(!find(owner, "no such name") && !find(owner, NULL) && !find(NULL, "main"))

static void print_sampler_state(const MordantSamplerState *state) {
  text("filter", FILTERS[state->filter]);
  text("mipmap", MIPMAPS[state->mipmap]);
  printf("\"wrap\":[\"%s\",\"%s\",\"%s\"],", WRAPS[state->wrap[0]], WRAPS[state->wrap[1]], WRAPS[state->wrap[2]]);
  number("anisotropy", state->anisotropy);
  if (state->compares) text("compare", COMPARISONS[state->compare]);
}

static void print_blend(MordantBlendComponent component) {
  text("operation", BLENDS[component.operation]);
  text("srcFactor", FACTORS[component.source]);
  text("dstFactor", FACTORS[component.destination]);
}

static void print_face(MordantStencilFace face) {
  text("compare", COMPARISONS[face.compare]);
  text("failOp", STENCILS[face.fail]);
  text("depthFailOp", STENCILS[face.depth_fail]);
  text("passOp", STENCILS[face.pass]);
}

static void print_stencil(const MordantStencilState *stencil) {
  OBJECT("front", print_face(stencil->front));
  OBJECT("back", print_face(stencil->back));
  number("reference", stencil->reference);
  number("readMask", stencil->read_mask);
  number("writeMask", stencil->write_mask);
}

static void print_state(const MordantRenderState *state) {
  const MordantBlendState *blend = state->blend;
  text("cull", CULLS[state->cull]);
  if (blend) OBJECT("blend", (OBJECT("color", print_blend(blend->color)), OBJECT("alpha", print_blend(blend->alpha))));
  else printf("\"blend\":null,");
  printf("\"colorWrite\":\"");
  for (int channel = 0; channel < 4; channel++)
    if (state->color_write[channel]) putchar("rgba"[channel]);
  printf("\",");
  OBJECT("depth", (text("compare", COMPARISONS[state->depth_compare]), flag("write", state->depth_write)));
  OBJECT("depthBias", (number("constant", state->depth_bias), number("slope", state->depth_bias_slope)));
  if (state->stencil) OBJECT("stencil", print_stencil(state->stencil));
  else printf("\"stencil\":null,");
  flag("alphaToCoverage", state->alpha_to_coverage);
}

static void print_binding(const char *name, MordantBinding at) {
  text("name", name);
  printf("\"stages\":[");
  if (at.stages & MORDANT_STAGE_VERTEX) text(NULL, "vertex");
  if (at.stages & MORDANT_STAGE_FRAGMENT) text(NULL, "fragment");
  printf("],");
  number("group", at.set);
  number("binding", at.binding);
  if (at.slot != -1) number("slot", at.slot);
  text("identifier", at.identifier);
}

static void print_block(const MordantBlockInfo *block) {
  print_binding(block->name, block->at);
  text("owner", block->is_material ? "material" : "host");
  number("byteLength", block->size);
}

static void print_texture(const MordantTextureInfo *texture) {
  const float *neutral = texture->neutral;
  print_binding(texture->name, texture->at);
  text("owner", texture->is_material ? "material" : "engine");
  text("dimension", DIMENSIONS[texture->dimension]);
  flag("depth", texture->is_depth);
  text("colorSpace", texture->is_srgb ? "srgb" : "linear");
  printf("\"neutral\":[%.17g,%.17g,%.17g,%.17g],", neutral[0], neutral[1], neutral[2], neutral[3]);
  if (texture->sampler) OBJECT("sampler", print_sampler_state(texture->sampler));
}

static void print_sampler(const MordantSamplerInfo *sampler) {
  print_binding(sampler->name, sampler->at);
  OBJECT("state", print_sampler_state(sampler->state));
}

static void print_located(const char *name, uint32_t location, MordantScalar scalar, uint32_t components) {
  text("name", name);
  number("location", location);
  if (components == 1) text("type", SCALARS[scalar]);
  else printf("\"type\":\"vec%u<%s>\",", (unsigned)components, SCALARS[scalar]);
}

static void print_attribute(const MordantAttributeInfo *attribute) {
  print_located(attribute->name, attribute->location, attribute->scalar, attribute->components);
  number("offset", attribute->offset);
}

static void print_target(const MordantColorTargetInfo *target) {
  print_located(target->name, target->location, target->scalar, target->components);
}

static void print_stage(MordantStageInfo stage) {
  text("file", stage.file);
  text("entryPoint", stage.entry_point);
  flag("fastMath", stage.fast_math);
}

static void print_pass(const MordantPassInfo *pass) {
  text("name", pass->name);
  OBJECT("stages", (OBJECT("vertex", print_stage(pass->vertex)), OBJECT("fragment", print_stage(pass->fragment))));
  OBJECT("state", print_state(pass->state));
  number("stride", pass->vertex_stride);
  printf("\"vertexBufferSlots\":[");
  for (size_t index = 0; index < pass->vertex_buffer_slot_count; index++) printf("%u,", (unsigned)pass->vertex_buffer_slots[index]);
  printf("],");
  flag("writesDepth", pass->writes_depth);
  LIST("attributes", pass->attributes, pass->attribute_count, print_attribute);
  LIST("colorTargets", pass->color_targets, pass->color_target_count, print_target);
  LIST("blocks", pass->blocks, pass->block_count, print_block);
  LIST("textures", pass->textures, pass->texture_count, print_texture);
  LIST("samplers", pass->samplers, pass->sampler_count, print_sampler);
  FINDS(mordant_find_attribute, pass, pass->attributes, pass->attribute_count);
  FINDS(mordant_find_block, pass, pass->blocks, pass->block_count);
  FINDS(mordant_find_texture, pass, pass->textures, pass->texture_count);
  FINDS(mordant_find_sampler, pass, pass->samplers, pass->sampler_count);
}

static void print_variant(const MordantVariantInfo *variant) {
  text("name", variant->name);
  text("tier", variant->tier);
  LIST("passes", variant->passes, variant->pass_count, print_pass);
  FINDS(mordant_find_pass, variant, variant->passes, variant->pass_count);
}

static void print_shader(const MordantShaderInfo *shader) {
  text("name", shader->name);
  text("params", shader->params_file);
  LIST("variants", shader->variants, shader->variant_count, print_variant);
  FINDS(mordant_find_variant, shader, shader->variants, shader->variant_count);
}

int main(void) {
  const MordantBundleInfo *bundle = tested_bundle();
  const MordantMetalOptions *metal = bundle->metal;
  printf("{");
  text("target", bundle->target);
  if (metal) printf("\"languageVersion\":\"%u.%u\",", (unsigned)metal->language_major, (unsigned)metal->language_minor);
  if (metal) flag("preserveInvariance", metal->preserve_invariance);
  LIST("shaders", bundle->shaders, bundle->shader_count, print_shader);
  FINDS(mordant_find_shader, bundle, bundle->shaders, bundle->shader_count);
  printf("}");
  return 0;
}
