/** The text of an imported shader module: its JavaScript, and its declarations. */

import type { CompiledModule } from './compiled-module.js';

const quote = JSON.stringify;

const DECLARATIONS_HEADER = '// Written by mordant/vite, which replaces it each time.';

export const declarationsFileOf = (source: string): string => source.replace(/\.\w+$/, '.mordant.d.ts');

/** `shaderNamed` gives the text that stands for one shader. */
function exportLines(
  { exports }: CompiledModule,
  declare: (local: string, text: string) => string,
  shaderNamed: (name: string) => string,
): string {
  const lines = Object.entries(exports).map(([name, shaders], index) => {
    const text = typeof shaders === 'string' ? shaderNamed(shaders) : `[${shaders.map(shaderNamed).join(', ')}]`;
    return `${declare(`export${index}`, text)};\nexport { export${index} as ${/^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name)} };\n`;
  });
  return lines.join('');
}

export function declarationsOf(compiled: CompiledModule): string {
  return `${DECLARATIONS_HEADER}
import type { ColorValue, CompiledShader } from 'mordant/runtime';

${exportLines(
  compiled,
  (local, type) => `declare const ${local}: ${type}`,
  (name) => `CompiledShader<Shaders[${quote(name)}]>`,
)}
export type { ColorValue };

${compiled.types}`;
}

/** Each target's code is a module of its own, so a page downloads only the one that it draws with. */
export function javaScriptOf(compiled: CompiledModule, codeModules: Readonly<Record<string, string>>): string {
  const loaders = Object.entries(codeModules).map(([target, id]) => `${quote(target)}: () => import(${quote(id)})`);
  const names = [...new Set(Object.values(compiled.exports).flat())];
  const shape = quote(quote(compiled.exports));
  return `import { CompiledShader, updateShader } from 'mordant/runtime';

const loaders = { ${loaders.join(', ')} };
async function sourceOf(target) {
  if (!loaders[target]) throw new Error(\`mordant/vite has not built \${target}. Add it to its targets.\`);
  const { manifest, files } = (await loaders[target]()).default;
  return { manifest, read: (file) => files[file] };
}

let shaders = new Map(${quote(names)}.map((name) => [name, new CompiledShader(name, sourceOf)]));

if (import.meta.hot) {
  // Importers hold the original objects, so those are updated in place. Other exports need the importers to run again.
  const { data } = import.meta.hot;
  data.hasOtherExports = data.shape !== undefined && data.shape !== ${shape};
  if (data.shape === ${shape}) {
    for (const [name, shader] of data.shaders) updateShader(shader, shaders.get(name));
    shaders = data.shaders;
  }
  Object.assign(data, { shaders, shape: ${shape} });
  import.meta.hot.accept((updated) => updated && data.hasOtherExports && import.meta.hot.invalidate());
}

${exportLines(
  compiled,
  (local, value) => `const ${local} = ${value}`,
  (name) => `shaders.get(${quote(name)})`,
)}`;
}

/** Engines parse JSON faster than the same as JavaScript. */
export const dataModuleOf = (data: unknown): string => `export default JSON.parse(${quote(quote(data))});\n`;
