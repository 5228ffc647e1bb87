/** The bundle's `index.ts`: types for its parameters, and a `pack` that takes them. */

import type { Parameter, ShaderManifest } from '@mordant/runtime';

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
      return parameter.colorSpace === 'srgb' ? 'ColorValue' : 'ArrayLike<number>';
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

export function hostCode(shaders: readonly ShaderManifest[]): string {
  const members = (typeOf: (shader: ShaderManifest) => string): string =>
    shaders.map((shader) => `  ${key(shader.name)}: ${typeOf(shader)};\n`).join('');
  return `// Written by \`mordant build\`, which replaces it each time.
import { pack as packAny, type ColorValue, type Manifest } from 'mordant/runtime';

export type { ColorValue, Manifest };

/** By shader. What is left out takes its default. */
export interface ParameterValues {
${members(({ parameters }) => hostType(parameters, '  '))}}

export interface VariantNames {
${members(({ variants }) => variants.map(({ name }) => quote(name)).join(' | '))}}

/** The bytes of a shader's material block. \`variant\` defaults to the shader's first. */
export function pack<Shader extends keyof ParameterValues>(
  manifest: Manifest,
  shader: Shader,
  values?: ParameterValues[Shader],
  variant?: VariantNames[Shader],
): ArrayBuffer {
  return packAny(manifest, shader, values, variant);
}
`;
}
