import { aggregatesOf } from '../text/dialect.js';
import { REWRITES } from '../wgsl/emit.js';
import { WgslPrinter } from '../wgsl/printer.js';
import { isReservedInWgsl } from '../wgsl/reserved.js';
import { textureType } from '../wgsl/textures.js';
import { IncludeFile } from './include-file.js';
import type { IncludeInput, PrintedInclude } from './include.js';

export function printWgslInclude(input: IncludeInput): PrintedInclude {
  const file = new IncludeFile(input, { isReserved: isReservedInWgsl, rewrites: REWRITES, hasPreprocessor: false });
  const printer = new WgslPrinter({ ...file.module, functions: [] }, new Set(), file.names);
  file.nameGlobals(printer);
  const structs = [...new Set([...file.publicStructs, ...aggregatesOf(file.module)])].flatMap((type) =>
    type.kind === 'struct' ? [printer.types.structDeclaration(type, false)] : [],
  );
  const functions = file.functions(printer, ({ texture, name, samplerName }) => [
    `${name}: ${textureType(texture, false)}`,
    ...(samplerName ? [`${samplerName}: sampler`] : []),
  ]);
  return { code: file.print([...structs, ...functions]), identifiers: file.identifiers, warnings: [] };
}
