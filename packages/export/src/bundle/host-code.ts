/** The bundle's `index.ts`: the types of its shaders, and a `pack` that takes them. */

import {
  passesAndKernelsOf,
  type BlockMember,
  type Parameter,
  type ShaderManifest,
  type ValueLayout,
} from '@mordant/format';
import { getOrInsert } from '@mordant/ir';

/** As a string literal, whatever the name holds. */
const quote = (name: string): string => JSON.stringify(name);

const key = (name: string): string => (/^[A-Za-z_]\w*$/.test(name) ? name : quote(name));

function hostType(parameter: Parameter, margin: string): string {
  switch (parameter.kind) {
    case 'number':
      return parameter.columns * parameter.rows === 1 ? 'number' : 'ArrayLike<number>';
    case 'toggle':
      return 'boolean';
    case 'color':
      return parameter.colorSpace === 'srgb'
        ? 'ColorValue'
        : '(ArrayLike<number> | Extract<ColorValue, { isColor: true }>)';
    case 'list':
      return `readonly ${hostType(parameter.element, margin)}[]`;
    case 'group': {
      const fields = parameter.fields.map(
        ({ name, parameter: field }) => `${margin}  ${key(name)}?: ${hostType(field, `${margin}  `)};\n`,
      );
      return fields.length === 0 ? 'Record<string, never>' : `{\n${fields.join('')}${margin}}`;
    }
  }
}

function memberType({ type, members, stride, element }: ValueLayout, margin: string): string {
  if (element) return `readonly (${memberType(element, margin)})[]`;
  if (members) return stride === undefined ? structType(members, margin) : `readonly ${structType(members, margin)}[]`;
  if (!/vec\d|mat\d/.test(type)) return stride === undefined ? 'number' : 'ArrayLike<number>';
  return stride === undefined ? 'ArrayLike<number>' : 'ArrayLike<number> | readonly ArrayLike<number>[]';
}

function structType(members: readonly BlockMember[], margin: string): string {
  const lines = members.map((member) => `${margin}  ${key(member.name)}?: ${memberType(member, `${margin}  `)};\n`);
  return `{\n${lines.join('')}${margin}}`;
}

const unionOf = (names: readonly string[]): string => [...new Set(names)].map(quote).join(' | ') || 'never';

const namesOf = (items: readonly { readonly name: string }[]): string => unionOf(items.map(({ name }) => name));

/** Declares `Shaders`, which has the runtime's `ShaderTypes` of each. It needs the type `ColorValue` in scope. */
export function declareShaderTypes(shaders: readonly ShaderManifest[]): string {
  // Many shaders share an engine, so each of its blocks is spelt out once.
  const aliases = new Map<string, string>();
  const aliasOf = (members: readonly BlockMember[]): string => {
    const type = structType(members, '');
    return getOrInsert(aliases, type, () => `Block${aliases.size + 1}`);
  };
  const entries = shaders.map(({ name, parameters, presets, variants, bake }) => {
    const passes = variants.flatMap(passesAndKernelsOf);
    const hostBlocks = passes.flatMap(({ blocks }) => blocks.filter(({ owner }) => owner === 'host'));
    const blocks = [...new Map(hostBlocks.map((block) => [block.name, block.members]))];
    const buffers = new Map(
      passes.flatMap(({ storageBuffers = [] }) => storageBuffers).map((buffer) => [buffer.name, buffer.element!]),
    );
    const elements = [...buffers].map(
      ([buffer, element]) =>
        ` ${key(buffer)}: ${element.members && !element.stride ? aliasOf(element.members) : memberType(element, '    ')};`,
    );
    const images = variants.flatMap(({ kernels = [] }) => kernels).flatMap(({ storageTextures }) => storageTextures);
    const storage = [
      ...(elements.length > 0 ? [`    storageBuffers: {${elements.join('')} };\n`] : []),
      ...(images.length > 0 && !bake ? [`    storageTextures: ${namesOf(images)};\n`] : []),
    ];
    return `  ${key(name)}: {
    params: ${hostType(parameters, '    ')};
    textures: ${namesOf(passes.flatMap(({ textures }) => textures))};
    tiers: ${namesOf(variants)};
    passes: ${namesOf(variants.flatMap((variant) => variant.passes))};
    presets: ${unionOf(Object.keys(presets))};
    blocks: {${blocks.map(([block, members]) => ` ${key(block)}: ${aliasOf(members)};`).join('')} };
${storage.join('')}  };\n`;
  });
  const blocks = [...aliases].map(([type, alias]) => `\ninterface ${alias} ${type}\n`);
  return `export interface Shaders {\n${entries.join('')}}\n${blocks.join('')}`;
}

export function hostCode(shaders: readonly ShaderManifest[]): string {
  return `// Written by \`mordant build\`, which replaces it each time.
import { pack as packAny, type ColorValue, type Manifest } from 'mordant/runtime';

export type { ColorValue, Manifest };

${declareShaderTypes(shaders)}
/** The bytes of a shader's material block. What is left out takes its default, and \`variant\` the shader's first. */
export function pack<Name extends keyof Shaders>(
  manifest: Manifest,
  shader: Name,
  values?: Shaders[Name]['params'],
  variant?: Shaders[Name]['tiers'],
): ArrayBuffer {
  return packAny(manifest, shader, values, variant);
}
`;
}
