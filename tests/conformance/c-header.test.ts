import { join } from 'node:path';
import * as dsl from 'mordant';
import { commercialMaster, defaultEngine, pbr } from 'mordant/materials';
import { describe, expect, test } from 'vitest';
import { camera } from '../../examples/bloom.js';
import dress from '../../examples/dress.js';
import { meanLuminance, moveSparks } from '../../examples/kernels.js';
import steps from '../../examples/steps.js';
import { runProgram } from '../../tools/conformance/programs.js';
import { FEATURES } from '../support/features.js';
import { CLANG, PACK_HEADER_FOLDER, STRICT, writeBundle } from '../support/native.js';
import { Project, ROOT } from '../support/project.js';
import { STORAGE_SHADERS, TEXTURE_SHADERS } from '../support/storage-shaders.js';

const { arrayOf, f32, fullscreen, i32, isnan, mat2, mat3, material, program, struct, texture2d, u32 } = dsl;
const { uniformBlock, uvec3, vec2, vec3, vec4 } = dsl;

const COMPILERS = {
  'gcc as C99': ['gcc', '-x', 'c', '-std=c99'],
  'gcc as C++11': ['g++', '-x', 'c++', '-std=c++11'],
  'clang as C99': [CLANG, '-x', 'c', '-std=c99'],
  'clang as GNU C++20': [CLANG, '-x', 'c++', '-std=gnu++20'],
};
const ALL_COMPILERS = Object.keys(COMPILERS);

async function run(project, compiler, sources, flags = []) {
  const [command, ...language] = COMPILERS[compiler];
  const output = join(project.folder, 'program');
  const folders = ['-I', project.folder, '-I', PACK_HEADER_FOLDER];
  await runProgram(command, [...language, ...STRICT, ...folders, ...flags, ...sources, '-lm', '-o', output]);
  return (await runProgram(output, [])).toString();
}

function runSource(project, compiler, source, flags) {
  project.write({ 'main.c': source });
  return run(project, compiler, [join(project.folder, 'main.c')], flags);
}

// prettier-ignore
const AWKWARD_NAMES = [
  'int', 'int_', 'class', 'bool', 'NULL', 'linux', 'errno', 'near', 'int32_t', 'SIZE_MAX', 'SIZE-MAX', 'MORDANT_PREFIX', 'bundle',
  'padding', 'tested_bundle', '_', '_Bool', 'a__b', 'a b', 'a-b', 'a_b', 'A_b', '2d', 'café', 'cafe', '染料', '🎨7', '*/ #error /*',
  '??/', '??=??)', '"\\\n', '%s\t1', 'array<f32, 2>', 'f32', 'x'.repeat(100),
];

function shaderWith(name, index) {
  const one = (value) => ({ [name]: value });
  const block = uniformBlock(name, { group: 0, binding: 0, fields: one(arrayOf(struct(name, one(f32)), 2)) });
  return program(`названо${index}`, {
    attributes: one(vec2),
    vertex: ({ attributes }) => ({ position: vec4(attributes[name], 0, 1) }),
    fragment: () => texture2d(name).sample(vec2(block[name].at(1)[name])),
  });
}

const reading = (name, block, valueOf) => fullscreen(name, { fragment: () => vec4(valueOf(block)) });
const blockOf = (name, fields, more) => uniformBlock(name, { group: 0, binding: 0, fields, ...more });

const crowded = blockOf('Crowded', Object.fromEntries(AWKWARD_NAMES.map((name) => [name, f32])));

// prettier-ignore
const WORDS = {
  compare: ['never', 'less', 'equal', 'less-equal', 'greater', 'not-equal', 'greater-equal', 'always'],
  stencil: ['keep', 'zero', 'replace', 'invert', 'increment-clamp', 'decrement-clamp', 'increment-wrap', 'decrement-wrap'],
  factor: ['zero', 'one', 'src', 'one-minus-src', 'src-alpha', 'one-minus-src-alpha', 'dst', 'one-minus-dst', 'dst-alpha', 'one-minus-dst-alpha', 'src-alpha-saturated'],
  operation: ['add', 'subtract', 'reverse-subtract'],
  extreme: ['min', 'max'],
  cull: ['none', 'front', 'back'],
  wrap: ['repeat', 'clamp-to-edge', 'mirror-repeat'],
  mipmap: ['linear', 'nearest', 'none'],
  channels: ['r', 'gb', 'a', ''],
};

/** Together they have every word of every state, and neighbouring members differ. */
const STATES = WORDS.factor.map((srcFactor, index) => {
  const word = (kind, step = 0) => WORDS[kind][(index + step) % WORDS[kind].length];
  const image = texture2d('image', {
    filter: index % 2 ? 'nearest' : 'linear',
    mipmap: word('mipmap'),
    wrap: [word('wrap'), word('wrap', 1), word('wrap', 2)],
    anisotropy: index === 0 ? 8 : 1,
    neutral: [0.1, -2, 1e21, 1e-60],
  });
  const operations = { failOp: word('stencil'), depthFailOp: word('stencil', 1), passOp: word('stencil', 2) };
  return fullscreen(`state${index}`, {
    state: {
      cull: word('cull'),
      blend: {
        color: { operation: word('operation'), srcFactor, dstFactor: 'dst' },
        alpha: { operation: word('extreme'), srcFactor: 'one', dstFactor: 'one' },
      },
      colorWrite: word('channels'),
      depth: { compare: word('compare'), write: index % 2 === 0 },
      depthBias: { constant: -index, slope: index / 3 },
      stencil: { ...operations, back: { compare: word('compare', 1) }, reference: index, readMask: 15, writeMask: 240 },
      alphaToCoverage: index % 2 === 1,
    },
    fragment: ({ uv }) => vec4(image.sample(uv).rgb, f32(isnan(uv.x))),
  });
});

const SHADERS = [
  ...FEATURES,
  ...STATES,
  ...AWKWARD_NAMES.map(shaderWith),
  reading('crowded', crowded, (block) => block.int),
  commercialMaster(),
  material('lit', { engine: defaultEngine({ shadows: true, imageLighting: true }), base: pbr({ castsShadow: true }) }),
];

function expectedPass({ vertexBufferSlots = [], ...pass }, metal) {
  let stride = 0;
  const attributes = pass.attributes.map((attribute) => {
    const offset = stride;
    stride += 4 * Number(/^vec(\d)/.exec(attribute.type)?.[1] ?? 1);
    return { ...attribute, offset };
  });
  const stage = (given) => ({ fastMath: metal?.fastMath ?? false, ...given });
  const { depthBias } = pass.state;
  return {
    ...pass,
    attributes,
    stride,
    vertexBufferSlot: undefined,
    vertexBufferSlots,
    stages: { vertex: stage(pass.stages.vertex), fragment: stage(pass.stages.fragment) },
    state: { ...pass.state, depthBias: { constant: depthBias.constant + 0, slope: Math.fround(depthBias.slope) } },
    blocks: pass.blocks.map((block) => ({ ...block, members: undefined })),
    textures: pass.textures.map((texture) => ({
      ...texture,
      // A header of format 1 has no member for it.
      levelsIdentifier: undefined,
      neutral: texture.neutral.map(Math.fround),
      sampler: pass.samplers.find(({ name }) => name === texture.sampler)?.state,
    })),
  };
}

const expectedTables = ({ target, metal, shaders }) => ({
  target,
  languageVersion: metal?.languageVersion,
  preserveInvariance: metal?.preserveInvariance,
  shaders: shaders.map(({ name, variants }) => ({
    name,
    params: `${name}.params`,
    variants: variants.map(({ name, tier, passes }) => ({
      name,
      tier,
      passes: passes.map((pass) => expectedPass(pass, metal)),
    })),
  })),
});

test.each(['msl', 'glsl-es', 'spirv'])("the %s header's tables say what its manifest says", async (target) => {
  const project = new Project();
  const manifest = await writeBundle(project, '.', SHADERS, target, { slots: { msl: { vertexBuffers: [29, 20] } } });
  expect(project.read('mordant_bundle.h')).toMatch(/^[\n -~]+$/);
  for (const compiler of ALL_COMPILERS) {
    const printed = await run(project, compiler, [join(ROOT, 'tests/support/print-bundle.c')]);
    expect(JSON.parse(printed.replace(/,(?=[\]}])/g, '')), compiler).toEqual(expectedTables(manifest));
  }
});

describe("a host's block", () => {
  const Inner = struct('Inner', { flag: u32, turn: mat2 });
  const Outer = struct('Outer', { inner: Inner, after: vec2 });
  const fields = { first: f32, point: vec3, count: i32, weights: arrayOf(f32, 3), cells: arrayOf(uvec3, 2) };
  const more = { bases: arrayOf(mat3, 2), outers: arrayOf(Outer, 2), late: vec2 };
  const shader = reading(
    'layout',
    blockOf('Layout', { ...fields, ...more }, { offsets: { late: 520 } }),
    ({ first }) => first,
  );

  /** Worked out from the std140 rules. */
  const OFFSETS = {
    first: 0,
    'point[2]': 24,
    count: 28,
    'weights[2][0]': 64,
    'cells[1][2]': 104,
    'bases[1][2][1]': 196,
    'outers[0].inner.turn[1][0]': 240,
    'outers[1].inner.flag': 272,
    'outers[1].after[1]': 324,
    'late[1]': 524,
  };
  const source = `#include <stdio.h>
#include "mordant_bundle.h"
int main(void) {
  static mordant_spirv_Layout block;
  const int32_t *count = &block.count;
  const uint32_t *cell = block.cells[0];
  ${Object.keys(OFFSETS)
    .map((path) => `printf("%d ", (int)((char *)&block.${path} - (char *)&block));`)
    .join('\n')}
  printf("%d", (int)sizeof block);
  return *count + (int)*cell;
}
`;

  test.each(ALL_COMPILERS)('has std140 offsets under %s, and does not compile with others', async (compiler) => {
    const project = new Project();
    await writeBundle(project, '.', shader, 'spirv');
    expect((await runSource(project, compiler, source)).split(' ').map(Number)).toEqual([
      ...Object.values(OFFSETS),
      528,
    ]);
    await expect(runSource(project, compiler, source, ['-Dfloat=double'])).rejects.toThrow(/std140.layout/);
  });

  test('keeps each name that C accepts, and names a layout after its shader where two differ', async () => {
    const project = new Project();
    const view = (name, type) => reading(name, blockOf('View', { eye: type }), ({ eye }) => vec4(eye));
    const shaders = [
      view('near', f32),
      view('wide', vec4),
      view('wider', vec4),
      reading('all', crowded, (block) => block.int),
    ];
    await writeBundle(project, '.', shaders, 'msl');
    const kept = ['int_', 'a_b', 'A_b', 'cafe', 'padding'];
    const figures = [
      ...['near', 'wide'].map((name) => `sizeof ((mordant_msl_View_${name} *)0)->eye`),
      ...kept.map((name) => `offsetof(mordant_msl_Crowded, ${name})`),
    ];
    const printing = figures.map((figure) => `printf("%d ", (int)(${figure}));`).join('\n');
    const printed = await runSource(
      project,
      'gcc as C99',
      `#include <stdio.h>\n#include "mordant_bundle.h"\nint main(void) { ${printing} }\n`,
    );
    expect(printed.trim().split(' ').map(Number)).toEqual([
      4,
      16,
      ...kept.map((name) => 4 * AWKWARD_NAMES.indexOf(name)),
    ]);
    expect(project.read('mordant_bundle.h')).not.toMatch(/\(View(_wider)?\)/);
  });
});

describe.each(ALL_COMPILERS)('under %s', (compiler) => {
  async function threeBundles() {
    const project = new Project();
    await writeBundle(project, 'metal', dress, 'msl');
    await writeBundle(project, 'gl', dress, 'glsl-es');
    await writeBundle(
      project,
      'more',
      [steps, reading('other', blockOf('Frame', { time: f32 }), ({ time }) => time)],
      'msl',
    );
    return project;
  }

  test('one program can have several bundles, the packing library, and one header in two files', async () => {
    const project = await threeBundles();
    project.write({
      'second.c': `#include "metal/mordant_bundle.h"\nsize_t second(void);\nsize_t second(void) { return mordant_msl_bundle()->shader_count; }\n`,
      'main.c': `#include <stdio.h>
#define MORDANT_PACK_IMPLEMENTATION
#include "mordant_pack.h"
#include "metal/mordant_bundle.h"
#include "gl/mordant_bundle.h"
#define MORDANT_PREFIX more_
#include "more/mordant_bundle.h"
#include "metal/mordant_bundle.h"
size_t second(void);
int main(void) {
  printf("%s %s %s ", mordant_msl_bundle()->target, mordant_glsl_es_bundle()->target, more_bundle()->shaders[1].name);
  printf("%d %d %d", (int)sizeof(mordant_msl_Frame), (int)sizeof(more_Frame), (int)second());
}
`,
    });
    const sources = ['main.c', 'second.c'].map((name) => join(project.folder, name));
    expect(await run(project, compiler, sources)).toBe('msl glsl-es steps 752 16 1');
  });

  test('a second bundle of one target asks for a prefix, and a header compiles by itself', async () => {
    const project = await threeBundles();
    const both = '#include "metal/mordant_bundle.h"\n#include "more/mordant_bundle.h"\nint main(void) {}\n';
    await expect(runSource(project, compiler, both)).rejects.toThrow('Define MORDANT_PREFIX');
    const [command, ...language] = COMPILERS[compiler];
    await runProgram(command, [...language, ...STRICT, '-fsyntax-only', join(project.folder, 'more/mordant_bundle.h')]);
  });
});

test.each(ALL_COMPILERS)('%s finds a kernel, its size and its storage', async (compiler) => {
  const project = new Project();
  await writeBundle(project, '.', [meanLuminance, moveSparks], 'msl');
  const source = `#include <stdio.h>
#include "mordant_bundle.h"
static const MordantKernelInfo *kernel_of(const char *name) {
  return mordant_find_kernel(mordant_find_variant(mordant_find_shader(mordant_msl_bundle(), name), "default"), "main");
}
int main(void) {
  const MordantKernelInfo *mean = kernel_of("mean-luminance"), *move = kernel_of("move-sparks");
  printf("%u %d %d, ", mean->workgroup_size[1], mean->storage_textures[0].at.slot, mean->storage_textures[0].format == MORDANT_FORMAT_RGBA16FLOAT);
  printf("%s %d %u %d", move->storage_buffers[0].name, move->storage_buffers[0].at.slot, move->storage_buffers[0].size, move->storage_buffers[0].is_writable);
  return 0;
}
`;
  expect(await runSource(project, compiler, source)).toBe('8 1 1, sparks 1 32000 1');
});

describe('a bundle that needs format 2', () => {
  const chosen = ['add', 'rain', 'stripes', 'warm', 'integers', 'fetchedDepth', 'probes'];
  const shaders = [...new Set([...STORAGE_SHADERS, ...TEXTURE_SHADERS])].filter(({ name }) => chosen.includes(name));
  const [NEW, OLD] = ['new', 'old'].map((folder) => `#include "${folder}/mordant_bundle.h"\n`);
  const AWARE = '#define MORDANT_HOST_FORMAT 2\n';

  test.each(['gcc as C99', 'clang as GNU C++20'])('has its additions in the tables, under %s', async (compiler) => {
    const project = new Project();
    await writeBundle(project, 'new', shaders, 'msl');
    await writeBundle(project, 'old', [moveSparks], 'spirv');
    const source = `${AWARE}${NEW}${OLD}#include <stdio.h>
static const MordantVariantInfo *of(const char *name) { return mordant_find_shader(mordant_msl_bundle(), name)->variants; }
int main(void) {
  const MordantPassInfo *stripes = of("stripes")->passes;
  for (size_t index = 0; index < stripes->storage_buffer_count; index++) {
    const MordantStorageBufferInfo *buffer = &stripes->storage_buffers[index];
    printf("%s %u %u %u, ", buffer->name, buffer->at.stages, buffer->size, buffer->stride);
  }
  printf("%u %u, ", stripes->buffer_sizes.stages, of("add")->kernels->buffer_sizes.stages);
  printf("%d %d %d %d %d, ", of("warm")->kernels->storage_textures[1].access == MORDANT_ACCESS_READ_WRITE,
         mordant_find_texture(of("integers")->passes, "offsets")->scalar == MORDANT_SCALAR_I32,
         of("fetchedDepth")->passes->textures->is_raw_depth, of("probes")->passes->textures->dimension == MORDANT_DIMENSION_CUBE_ARRAY,
         of("rain")->kernels->buffer_sizes.slot >= 0);
  printf("%u", mordant_spirv_bundle()->shaders->variants->kernels->storage_buffers->size);
  return 0;
}
`;
    expect(await runSource(project, compiler, source, ['-Wno-missing-field-initializers'])).toBe(
      'colors 2 0 16, columns 1 16 4, 2 0, 1 1 1 1 1, 32000',
    );
  });

  test('does not compile in a host that has not heard of it, or after a header of format 1', async () => {
    const project = new Project();
    await writeBundle(
      project,
      'new',
      shaders.filter(({ name }) => name === 'integers'),
      'msl',
    );
    await writeBundle(project, 'old', [moveSparks], 'spirv');
    const compileWith = (head) => runSource(project, 'gcc as C99', `${head}int main(void) { return 0; }\n`);
    await expect(compileWith(NEW)).rejects.toThrow('format 2, for integer textures. Once the host binds those');
    await expect(compileWith(AWARE + OLD + NEW)).rejects.toThrow('Include this one first.');
    await compileWith(AWARE + NEW);
  });
});

test.each(ALL_COMPILERS)("%s walks a post chain's plan", async (compiler) => {
  const project = new Project();
  await writeBundle(project, '.', [camera], 'msl');
  const source = `#include <stdio.h>
#include "mordant_bundle.h"
static void walk(const char *variant) {
  const MordantPlanInfo *plan = mordant_find_variant(mordant_find_shader(mordant_msl_bundle(), "camera"), variant)->plan;
  for (const MordantStepInfo *step = plan->steps; step < plan->steps + plan->step_count; step++) {
    const MordantTargetInfo *target = &plan->targets[step->target];
    printf("%s: %s at %g", step->pass, target->name, (double)target->scale);
    if (target->role == MORDANT_ROLE_OUTPUT && target->format == MORDANT_POST_FORMAT_RGBA8UNORM) printf(" shown");
    for (size_t index = 0; index < step->read_count; index++)
      printf(" %s=%s", step->reads[index].texture, plan->targets[step->reads[index].target].name);
    if (step->runs_when_count) printf(" if %s", step->runs_when[0].switches[0]);
    if (step->fetched >= 0) printf(" fetches %s %d %d", plan->targets[step->fetched].name, step->stores_fetched, step->stores_target);
    puts("");
  }
}
int main(void) {
  walk("high");
  walk("low-fetch");
  return 0;
}
`;
  expect((await runSource(project, compiler, source)).trim().split('\n')).toEqual([
    'bloomBright: bloomBright at 0.25 scene=scene if bloom',
    'bloomBlurX: bloomBlurX at 0.25 bloomBright=bloomBright if bloom',
    'bloomBlurY: bloomBright at 0.25 bloomBlurX=bloomBlurX if bloom',
    'main: vignette at 1 shown scene=scene bloomBlurY=bloomBright',
    'main: vignette at 1 shown fetches scene 0 1',
  ]);
});
