/** Whole shaders in GLSL, WGSL or SPIR-V, for `cross` and for reports. */

import { basename, extname, resolve } from 'node:path';
import { checkKeys, depthTexture2d, importHooks, program, texture2d, vec4 } from '@mordant/dsl';
import type { Stage } from '@mordant/format';
import {
  componentCount,
  indicesBelow,
  interfaceOf,
  revise,
  rewriteModule,
  scalarOf,
  ShaderError,
  type Diagnostic,
  type ForeignShader,
  type Module,
  type Owner,
  type Sampler,
  type SourcePosition,
  type Texture,
  type Variable,
} from '@mordant/ir';
import { importSpirv, wordsOf, type ImportOptions } from '@mordant/spirv';
import { compileShader } from './glsl/shader.js';
import { unmarked } from './glsl/vocabulary.js';
import type { TextureArgument } from './library/front-end.js';
import type { PreprocessorOptions } from './text/preprocess.js';
import { decodeSource, fault, positionAt, readBytes, readSource, type Source } from './text/source.js';
import { compileWgsl } from './wgsl/compile.js';

/** The options of `importShaders`. */
export interface ShaderOptions extends PreprocessorOptions {
  /** The source, to use instead of reading the file. */
  readonly content?: string | Uint8Array | undefined;
  /** The name of the entry point. Default: all of them. */
  readonly entry?: string | undefined;
  /** Values for specialisation constants and overrides, by name or by id. */
  readonly constants?: Readonly<Record<string, number | boolean>> | undefined;
  /**
   * Which colour attachment each subpass input is, by its name or index, or `texture` for one that is none. Default: the
   * attachment of its own index, where the target has framebuffer fetch.
   */
  readonly inputAttachments?: Readonly<Record<string, number | 'texture'>> | undefined;
  /** The file of the vertex stage that a fragment stage links with. Default: for WebGL's GLSL, the `.vert` beside it. */
  readonly vertex?: string | undefined;
}

const GLSL_STAGES = new Map<string, Stage>([
  ['.vert', 'vertex'],
  ['.frag', 'fragment'],
  ['.comp', 'compute'],
]);

type EntryPoints = ReturnType<typeof importSpirv>;
type Constants = ReadonlyMap<string, number | boolean>;

/**
 * One shader for each entry point of a `.vert`, `.frag`, `.comp`, `.wgsl` or `.spv` file. They go to `cross` and `analyse` in
 * `mordant/compiler`. Paths are from the working folder.
 */
export function importShaders(path: string, options: ShaderOptions = {}): ForeignShader[] {
  checkKeys('`importShaders`', options, [
    'content',
    'entry',
    'constants',
    'inputAttachments',
    'vertex',
    'defines',
    'includePaths',
  ]);
  const file = resolve(path);
  const start = extname(file).toLowerCase() === '.spv' ? undefined : { file, line: 1, column: 1 };
  const owner: Owner = { kind: 'foreign', name: basename(file), site: { position: () => start } };
  const all = entryPointsOf(file, owner, options);
  const chosen = all.filter(({ name }) => name === (options.entry ?? name));
  if (chosen.length === 0)
    fault(
      'unknown-name',
      `There is no entry point \`${options.entry}\`.`,
      start,
      `Use one of: ${all.map(({ name }) => name).join(', ')}.`,
    );
  const vertices = all.filter(({ stage }) => stage === 'vertex');
  const partner = (): Module | undefined =>
    options.vertex === undefined
      ? vertices.length === 1
        ? vertices[0]!.read()
        : undefined
      : vertexStageOf(options.vertex, options);
  return chosen.map(({ name, stage, read }) =>
    asShader(
      all.length > 1 ? `${owner.name}:${name}` : owner.name,
      owner,
      stage === 'fragment' ? withAttachments(linkedTo(partner(), read()), options.inputAttachments) : read(),
    ),
  );
}

function entryPointsOf(file: string, owner: Owner, options: ShaderOptions): EntryPoints {
  const { content } = options;
  const extension = extname(file).toLowerCase();
  const bytes =
    (typeof content === 'string' ? new TextEncoder().encode(content) : content) ??
    readBytes(file) ??
    fault('missing-file', `There is no file ${file}.`, undefined, 'Check its path.');
  const constants = new Map(Object.entries(options.constants ?? {}));
  if (extension === '.spv') return importSpirv(wordsOf(bytes), { owner, constants });
  const source = decodeSource(file, bytes);
  return entryPointsOfText(source, owner, options, constants).map((entry) => ({
    ...entry,
    read: () => locatingIn(source, entry.read),
  }));
}

/** The keywords that set a mode of the whole stage. SPIR-V records no line for them. */
const MODE = /\b(?:early_depth_test|post_depth_coverage|pixel_center_integer|xfb_\w+|\w+_interlock_\w*ordered)\b/;

function locatingIn(source: Source, read: () => Module): Module {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    const placeOf = ({ code }: Diagnostic): SourcePosition =>
      positionAt(source, (code === 'unsupported' && MODE.exec(source.text)?.index) || 0);
    throw new ShaderError(
      ...error.diagnostics.map((found) => ({ ...found, position: found.position ?? placeOf(found) })),
    );
  }
}

function entryPointsOfText(source: Source, owner: Owner, options: ShaderOptions, constants: Constants): EntryPoints {
  const { file } = source.start;
  const extension = extname(file).toLowerCase();
  if (extension === '.wgsl') {
    const lines = source.text.split('\n');
    const locate = (line: number): SourcePosition => ({ file, line, column: lines[line - 1]!.search(/\S|$/) + 1 });
    return importSpirv(compileWgsl(source, constants), { owner, locate });
  }

  const stage =
    GLSL_STAGES.get(extension) ??
    fault(
      'bad-option',
      `${basename(file)} is not a shader that Mordant reads.`,
      undefined,
      'Name it .vert, .frag, .comp, .wgsl or .spv.',
    );
  const vertex = options.vertex ?? `${file.slice(0, -extension.length)}.vert`;
  const { words, isVulkan, ...compiled } = compileShader(source, stage, options, () =>
    GLSL_STAGES.has(extname(vertex).toLowerCase()) ? readSource(resolve(vertex)) : undefined,
  );
  const dialect: Partial<ImportOptions> = isVulkan ? {} : { rename: unmarked, spreadsArrays: true };
  return importSpirv(words, { owner, constants, ...compiled, ...dialect });
}

function vertexStageOf(path: string, { defines, includePaths }: ShaderOptions): Module {
  const file = resolve(path);
  const entry = entryPointsOf(file, { kind: 'foreign', name: basename(file) }, { defines, includePaths }).find(
    ({ stage }) => stage === 'vertex',
  );
  return (
    entry?.read() ?? fault('bad-option', `${basename(file)} has no vertex stage.`, undefined, 'Name the file of one.')
  );
}

/** Vulkan and WebGPU link stages by location, and Vulkan lets an output be wider. GL ES goes by name and type. */
function linkedTo(vertex: Module | undefined, fragment: Module): Module {
  const outputs = vertex ? interfaceOf(vertex).outputs : [];
  const linked = new Map<Variable, Variable>(
    interfaceOf(fragment).inputs.map((input) => {
      const { name, type } = outputs.find(({ slot }) => slot === input.slot) ?? input;
      const isWider = scalarOf(type) === scalarOf(input.type) && componentCount(type) > componentCount(input.type);
      return [input, { ...input, name, type: isWider ? type : input.type }];
    }),
  );
  return rewriteModule(fragment, (load, rewriter) => {
    const variable = load.op === 'load' ? linked.get(load.variable) : undefined;
    if (load.op !== 'load' || !variable) return rewriter.keep(load);
    if (variable.type === load.variable.type) return rewriter.keep(revise(load, { variable }));
    const components = indicesBelow(componentCount(load.type));
    return rewriter.swizzle(rewriter.load(variable), components);
  });
}

function withAttachments(fragment: Module, given: ShaderOptions['inputAttachments'] = {}): Module {
  const inputs = interfaceOf(fragment).textures.filter(({ subpass }) => subpass);
  const placed = new Map<Texture, Texture>();
  for (const [key, attachment] of Object.entries(given)) {
    const input = inputs.find(({ name, subpass }) => key === name || key === String(subpass!.index));
    const fix = inputs.length > 0 ? `It reads ${inputs.map(({ name }) => name).join(', ')}.` : 'It reads none.';
    if (!input) fault('bad-option', `The shader reads no subpass input \`${key}\`.`, undefined, fix);
    if (attachment !== 'texture' && !(Number.isInteger(attachment) && attachment >= 0))
      fault(
        'bad-option',
        `\`${key}\` cannot be attachment ${attachment}.`,
        undefined,
        'Give a number from 0, or `texture`.',
      );
    placed.set(input, { ...input, subpass: { ...input.subpass!, attachment } });
  }
  return rewriteModule(fragment, (read, rewriter) =>
    rewriter.keep(
      read.op === 'texture' && placed.has(read.texture) ? revise(read, { texture: placed.get(read.texture)! }) : read,
    ),
  );
}

/** The shader's own host chooses how to sample. The DSL's defaults are for tools that draw it without one. */
function withHostDefaults(module: Module): Module {
  const [textures, samplers] = [new Map<Texture, Texture>(), new Map<Sampler | undefined, Sampler>()];
  return rewriteModule(module, (read, rewriter) => {
    if (read.op !== 'texture') return rewriter.keep(read);
    const { texture, sampler } = read;
    const usual = (): TextureArgument => importHooks.textureOf((texture.depth ? depthTexture2d : texture2d)('usual'))!;
    if (!textures.has(texture)) textures.set(texture, { ...usual().texture, ...texture });
    if (sampler && !samplers.has(sampler)) samplers.set(sampler, { ...usual().sampler, ...sampler });
    return rewriter.emit(revise(read, { texture: textures.get(texture)!, sampler: samplers.get(sampler) }));
  });
}

function asShader(name: string, { site }: Owner, read: Module): ForeignShader {
  const module = withHostDefaults(read);
  const standIn = program('standIn', { state: { cull: 'none' }, vertex: () => ({ position: vec4(0) }) });
  return {
    ...standIn,
    name,
    site: site!,
    kind: 'foreign',
    stage: module.stage,
    record: (request) =>
      module.stage === 'compute' ? { compute: module } : { ...standIn.record(request), [module.stage]: module },
  };
}
