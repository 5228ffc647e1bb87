/** A whole GLSL shader, of any version, as SPIR-V. */

import type { Stage } from '@mordant/format';
import { ShaderError } from '@mordant/ir';
import { preprocess, type PreprocessorOptions } from '../text/preprocess.js';
import { unsupported, type Source } from '../text/source.js';
import { spell, tokenize, type Token } from '../text/tokens.js';
import { compileGlsl, type Compiled } from './glslang.js';
import { isKeptExtension, markWords, unmarked } from './vocabulary.js';
import { needsPlacing, placeDeclarations, type Placed } from './webgl.js';

/** The extensions of WebGL 1 that a shader may ask about. Later versions have their features built in. */
const OLD_EXTENSIONS = [
  'GL_OES_standard_derivatives',
  'GL_EXT_shader_texture_lod',
  'GL_EXT_frag_depth',
  'GL_EXT_draw_buffers',
];

export interface Unit {
  readonly tokens: readonly Token[];
  /** A number such as 100, 300 or 450. */
  readonly version: number;
  readonly isStated: boolean;
  readonly isVulkan: boolean;
  /** The directives that go before the tokens. */
  readonly header: readonly string[];
  /** The same for tokens that have been respelt, whatever their dialect. */
  readonly plainHeader: readonly string[];
  /** The names of the extensions that it asks for. */
  readonly extensions: readonly string[];
}

/** Preprocesses a source. Without a `#version` it is of `usualVersion`. */
export function readUnit(source: Source, options: PreprocessorOptions, usualVersion: number): Unit {
  const stated = tokenize(source).find(([hash, word]) => hash!.text === '#' && word?.text === 'version');
  const version = Number(stated?.[2]?.text ?? usualVersion);
  const isEs = version === 100 || stated?.[3]?.text === 'es' || !stated;
  const builtIn = {
    __VERSION__: version,
    __FILE__: 0,
    GL_ES: isEs,
    GL_FRAGMENT_PRECISION_HIGH: true,
    VULKAN: version >= 450 && 100,
    ...Object.fromEntries(OLD_EXTENSIONS.map((name) => [name, version === 100])),
  };
  const { tokens, extensions, pragmas } = preprocess([source], {
    ...options,
    defines: { ...builtIn, ...options.defines },
  });
  const invariant = pragmas.flat().find(({ text }) => text === 'invariant');
  if (invariant) {
    const fix = 'Name the outputs, as in `invariant gl_Position;`.';
    throw new ShaderError(unsupported('`#pragma STDGL invariant(all)`', invariant.position, fix));
  }
  const isVulkan = (version >= 310 && isVulkanStyle(tokens)) || (version >= 450 && !needsPlacing(tokens));
  const asked = extensions.map((line) => `#${spell(line)}`).filter((line) => !/GL_GOOGLE_/.test(line));
  const names = extensions.flatMap(([, name, , behaviour]) => (name && behaviour?.text !== 'disable' ? name.text : []));
  const plainHeader = [
    `#version ${version >= 460 ? 460 : 450}`,
    ...names.filter(isKeptExtension).map((name) => `#extension ${name} : enable`),
  ];
  return {
    tokens,
    version,
    isStated: stated !== undefined,
    isVulkan,
    header: isVulkan ? [spell(stated!), ...asked] : plainHeader,
    plainHeader,
    extensions: names,
  };
}

/** Versions from 3.10 serve both GL and Vulkan. These words are Vulkan's alone. */
const isVulkanStyle = (tokens: readonly Token[]): boolean =>
  tokens.some(
    ({ text }, index) =>
      /^(?:push_constant|constant_id|input_attachment_index|gl_VertexIndex|gl_InstanceIndex)$/.test(text) ||
      (text === 'set' && /^[(,]$/.test(tokens[index - 1]?.text ?? '')),
  );

export interface CompiledShader extends Compiled {
  readonly isVulkan: boolean;
}

/** `vertex` gives the source of the vertex stage, whose varyings a fragment stage without locations must match. */
export function compileShader(
  source: Source,
  stage: Stage,
  options: PreprocessorOptions,
  vertex: () => Source | undefined,
): CompiledShader {
  const unit = readUnit(source, options, 100);
  if (unit.isVulkan) return { ...compileGlsl(unit.header, unit.tokens, stage, (text) => text), isVulkan: true };
  const place = ({ tokens, version, extensions }: Unit, of: Stage, given?: Placed['varyings']): Placed =>
    placeDeclarations(markWords(tokens, version, extensions), of, given);
  const partner = stage === 'fragment' ? vertex() : undefined;
  const given = partner && place(readUnit(partner, options, 100), 'vertex').varyings;
  return { ...compileGlsl(unit.header, place(unit, stage, given).tokens, stage, unmarked), isVulkan: false };
}
