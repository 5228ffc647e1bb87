/**
 * The part that is the same in every header of one format, which carries it so that it needs no other file. Format 2 only
 * adds members at the ends of structs, where zero means what format 1 does. So its structs also hold format 1's tables.
 */

import { capitalised } from '@mordant/ir';
import { ENUMS } from './enums.js';

const MACROS = `#define MORDANT_PASTE(first, second) first##second
#define MORDANT_JOIN(first, second) MORDANT_PASTE(first, second)
#define MORDANT_NAME(name) MORDANT_JOIN(MORDANT_PREFIX, name)

#ifdef __cplusplus
#define MORDANT_CHECK(test) static_assert(test, "This compiler does not give the block its std140 layout.")
#else
#define MORDANT_CHECK(test) extern char mordant_block_has_its_std140_layout[(test) ? 1 : -1]
#endif

#ifdef __GNUC__
#define MORDANT_FUNCTION static inline __attribute__((unused))
#else
#define MORDANT_FUNCTION static inline
#endif`;

const STATE = `typedef struct MordantSamplerState {
  MordantFilter filter;
  MordantMipmap mipmap;
  MordantWrap wrap[3];
  uint32_t anisotropy;
  bool compares;
  MordantCompare compare;
} MordantSamplerState;

typedef struct MordantBlendComponent {
  MordantBlendOperation operation;
  MordantBlendFactor source, destination;
} MordantBlendComponent;

typedef struct MordantBlendState {
  MordantBlendComponent color, alpha;
} MordantBlendState;

typedef struct MordantStencilFace {
  MordantCompare compare;
  MordantStencilOperation fail, depth_fail, pass;
} MordantStencilFace;

typedef struct MordantStencilState {
  MordantStencilFace front, back;
  uint32_t reference, read_mask, write_mask;
} MordantStencilState;

typedef struct MordantRenderState {
  MordantCull cull;               /* Front faces wind counter-clockwise. */
  const MordantBlendState *blend; /* Null for no blending. */
  bool color_write[4];            /* Red, green, blue and alpha. */
  MordantCompare depth_compare;
  bool depth_write;
  int32_t depth_bias;
  float depth_bias_slope;
  const MordantStencilState *stencil; /* Null for no stencil test. */
  bool alpha_to_coverage;
} MordantRenderState;`;

/** Gives the members that format 2 adds, or nothing. */
type Added = (members: string) => string;

const resources = (
  added: Added,
): string => `enum { MORDANT_STAGE_VERTEX = 1, MORDANT_STAGE_FRAGMENT = 2, MORDANT_STAGE_COMPUTE = 4 };

typedef struct MordantBinding {
  uint32_t stages;        /* MORDANT_STAGE_ bits. */
  uint32_t set, binding;  /* For Vulkan. */
  int32_t slot;           /* Metal's index, or GL's texture unit or binding point. -1 where there is none. */
  const char *identifier; /* The name to give glGetUniformBlockIndex or glGetUniformLocation. Otherwise null. */
} MordantBinding;

typedef struct MordantBlockInfo {
  const char *name;
  MordantBinding at;
  bool is_material; /* mordant_pack fills this block. Each of the others has a struct below. */
  uint32_t size;
} MordantBlockInfo;

typedef struct MordantSamplerInfo {
  const char *name;
  MordantBinding at;
  const MordantSamplerState *state;
} MordantSamplerInfo;

typedef struct MordantTextureInfo {
  const char *name;
  MordantBinding at;
  bool is_material; /* If not, it is the engine's. */
  MordantDimension dimension;
  bool is_depth, is_srgb;
  float neutral[4];                   /* The linear RGBA that stands in for it. See mordant_stand_in. */
  const MordantSamplerState *sampler; /* Null if the host binds no sampler for it. */${added(`
  MordantScalar scalar;               /* What a read gives. An integer needs a format of its kind. */
  bool is_raw_depth;                  /* Its own values are read, with no comparison or filter. */
  const char *levels_identifier;      /* GL's int uniform for its number of mip levels, or null. */`)}
} MordantTextureInfo;

typedef struct MordantStorageBufferInfo {
  const char *name;
  MordantBinding at;
  bool is_writable;
  uint32_t size; /* The least to bind. */${added(`
  uint32_t stride; /* Of its elements. Where size is 0, bind any number of them but none. */`)}
} MordantStorageBufferInfo;

typedef struct MordantStorageTextureInfo {
  const char *name;
  MordantBinding at;
  MordantDimension dimension;
  MordantStorageFormat format;${added(`
  MordantStorageAccess access;`)}
} MordantStorageTextureInfo;${added(`

/* Where Metal takes a uint32_t array of the storage buffers' sizes in bytes, indexed by their slots. */
typedef struct MordantBufferSizesInfo {
  uint32_t stages; /* MORDANT_STAGE_ bits. 0 if no stage needs it. */
  int32_t slot;
} MordantBufferSizesInfo;`)}

typedef struct MordantAttributeInfo {
  const char *name;
  uint32_t location;
  MordantScalar scalar;
  uint32_t components;
  uint32_t offset; /* In a vertex that interleaves the pass's attributes with no gaps. A host may use any layout. */
} MordantAttributeInfo;

typedef struct MordantColorTargetInfo {
  const char *name;
  uint32_t location;
  MordantScalar scalar;
  uint32_t components;
} MordantColorTargetInfo;`;

const PLAN = `typedef struct MordantTargetInfo {
  const char *name;
  MordantRole role;
  MordantPostFormat format;
  float scale; /* Each side is the output's times this, rounded up. */
} MordantTargetInfo;

typedef struct MordantReadInfo {
  const char *texture;
  uint32_t target; /* An index into the plan's targets, as in a step. */
} MordantReadInfo;

/* It holds when each of these groups of parameters has "enabled" on. */
typedef struct MordantConditionInfo {
  const char *const *switches;
  size_t switch_count;
} MordantConditionInfo;

/* One draw of three vertices. It writes every pixel, so its target need not be loaded. */
typedef struct MordantStepInfo {
  const char *pass;
  const MordantReadInfo *reads;
  size_t read_count;
  uint32_t target;
  bool stores_target;
  int32_t fetched; /* The target that is attachment 0, so that the step's own is attachment 1. -1 for none. */
  bool stores_fetched;
  const MordantConditionInfo *runs_when; /* It is needed when any of these holds, or always if there are none. */
  size_t runs_when_count;
} MordantStepInfo;

typedef struct MordantPlanInfo {
  const MordantTargetInfo *targets;
  size_t target_count;
  const MordantStepInfo *steps; /* In the order in which they run. */
  size_t step_count;
} MordantPlanInfo;`;

const shaders = (added: Added): string => `typedef struct MordantStageInfo {
  const char *file, *entry_point;
  bool fast_math; /* Whether Metal may compile it with fast maths. False on other targets. */
} MordantStageInfo;

/* Equal tables and states of one bundle have the same address. An empty table is null. */
typedef struct MordantPassInfo {
  const char *name;
  MordantStageInfo vertex, fragment;
  const MordantBlockInfo *blocks;
  size_t block_count;
  const MordantTextureInfo *textures;
  size_t texture_count;
  const MordantSamplerInfo *samplers;
  size_t sampler_count;
  const MordantAttributeInfo *attributes;
  size_t attribute_count;
  uint32_t vertex_stride;              /* Goes with the attributes' offsets. */
  const uint32_t *vertex_buffer_slots; /* Metal's buffer indices for vertex data. */
  size_t vertex_buffer_slot_count;
  const MordantColorTargetInfo *color_targets;
  size_t color_target_count;
  bool writes_depth; /* Whether the fragment stage computes a depth of its own. */
  const MordantRenderState *state;${added(`
  const MordantStorageBufferInfo *storage_buffers;
  size_t storage_buffer_count;
  MordantBufferSizesInfo buffer_sizes;`)}
} MordantPassInfo;

typedef struct MordantKernelInfo {
  const char *name;
  MordantStageInfo stage;
  uint32_t workgroup_size[3];
  const MordantBlockInfo *blocks;
  size_t block_count;
  const MordantTextureInfo *textures;
  size_t texture_count;
  const MordantSamplerInfo *samplers;
  size_t sampler_count;
  const MordantStorageBufferInfo *storage_buffers;
  size_t storage_buffer_count;
  const MordantStorageTextureInfo *storage_textures;
  size_t storage_texture_count;${added(`
  MordantBufferSizesInfo buffer_sizes;`)}
} MordantKernelInfo;

typedef struct MordantVariantInfo {
  const char *name, *tier;
  const MordantPassInfo *passes; /* One named "shadow" is for a shadow map. Draw the others in order. */
  size_t pass_count;
  const MordantKernelInfo *kernels;
  size_t kernel_count;
  const MordantPlanInfo *plan; /* Null unless it is a post chain. */
} MordantVariantInfo;

typedef struct MordantBakeInfo {
  MordantDimension dimension;
  uint32_t width, height, layers;
  MordantBakeFormat format;
  MordantBakeMipmaps mipmaps;
} MordantBakeInfo;

typedef struct MordantShaderInfo {
  const char *name, *params_file;
  const MordantVariantInfo *variants;
  size_t variant_count;
  const MordantBakeInfo *bake; /* The texture that a bake fills. Null for any other shader. */
} MordantShaderInfo;

typedef struct MordantMetalOptions {
  uint32_t language_major, language_minor;
  bool preserve_invariance;
} MordantMetalOptions;

typedef struct MordantBundleInfo {
  const char *target;
  const MordantMetalOptions *metal; /* Null on other targets. */
  const MordantShaderInfo *shaders;
  size_t shader_count;
} MordantBundleInfo;`;

const finder = (owner: string, item: string, table = `${item}s`): string => {
  const [ownerType, itemType] = [owner, item].map((word) => `const Mordant${capitalised(word)}Info *`);
  return `MORDANT_FUNCTION ${itemType}mordant_find_${item}(${ownerType}${owner}, const char *name) {
  for (size_t index = 0; ${owner} && name && index < ${owner}->${item}_count; index++)
    if (strcmp(${owner}->${table}[index].name, name) == 0) return &${owner}->${table}[index];
  return NULL;
}`;
};

const FINDERS = [
  finder('bundle', 'shader'),
  finder('shader', 'variant'),
  finder('variant', 'pass', 'passes'),
  finder('variant', 'kernel'),
  ...['attribute', 'block', 'texture', 'sampler'].map((item) => finder('pass', item)),
];

const STAND_INS = `/* The bake that fills a texture, which the host must run or load before it draws. Null for any other texture. */
MORDANT_FUNCTION const MordantShaderInfo *mordant_find_bake(const MordantBundleInfo *bundle,
                                                            const MordantTextureInfo *texture) {
  const MordantShaderInfo *shader = mordant_find_shader(bundle, texture ? texture->name : NULL);
  return shader && shader->bake ? shader : NULL;
}

/* The colour to bind for a texture that has no image. Null for a bake's result, for which no colour is right. */
MORDANT_FUNCTION const float *mordant_stand_in(const MordantBundleInfo *bundle, const MordantTextureInfo *texture) {
  return texture && !mordant_find_bake(bundle, texture) ? texture->neutral : NULL;
}`;

/** A format 1 header asks that `MORDANT_BUNDLE_FORMAT` be 1. It can follow either format, so both say that. */
function guarded(format: number): string {
  const added: Added = (members) => (format === 1 ? '' : members);
  const enums = Object.values(ENUMS).flatMap((each) => each.declarationFor(format) ?? []);
  return `#ifndef MORDANT_BUNDLE_FORMAT
#define MORDANT_BUNDLE_FORMAT 1${added('\n#define MORDANT_HAS_FORMAT_2')}

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

${[MACROS, ...enums, STATE, resources(added), PLAN, shaders(added)].join('\n\n')}

/* Each gives null for an unknown name or a null argument, so calls can nest. Names are UTF-8. */
${FINDERS.join('\n\n')}

${STAND_INS}

#elif MORDANT_BUNDLE_FORMAT != 1
#error "This bundle and one included before it have different formats. Build both with one version of Mordant."${added(`
#elif !defined(MORDANT_HAS_FORMAT_2)
#error "This bundle has format 2, and one included before it has format 1. Include this one first."`)}
#endif`;
}

/** `features` are those of format 2 that the bundle uses. A host that knew nothing of them would still compile, so it must say that it does. */
export function declarationsFor(features: readonly string[]): string {
  if (features.length === 0) return guarded(1);
  return `#if !defined(MORDANT_HOST_FORMAT) || MORDANT_HOST_FORMAT < 2
#error "This bundle has format 2, for ${features.join(', ')}. Once the host binds those, define MORDANT_HOST_FORMAT as 2."
#endif

${guarded(2)}`;
}
