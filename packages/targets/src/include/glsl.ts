import { scalarOf, type Type } from '@mordant/ir';
import { REWRITES } from '../glsl-es/emit.js';
import { GlslPrinter } from '../glsl-es/printer.js';
import { isReservedInGlsl } from '../glsl-es/reserved.js';
import { samplerType } from '../glsl-es/textures.js';
import { aggregatesOf, indent, MemberNames } from '../text/dialect.js';
import { IncludeFile, NO_SLOTS } from './include-file.js';
import type { IncludeInput, PrintedInclude } from './include.js';

function precisionOf(type: Type, isHalf = false): string {
  if (type.kind === 'array') return precisionOf(type.element, isHalf);
  if (type.kind === 'struct' || type.kind === 'void' || scalarOf(type) === 'bool') return '';
  return isHalf ? 'mediump ' : 'highp ';
}

/** The default precision is the host's, and a statement of ours would change it for the host's own code. */
class IncludePrinter extends GlslPrinter {
  override declare(type: Type, name: string, isHalf = false): string {
    return precisionOf(type, isHalf) + super.declare(type, name);
  }
}

export function printGlslInclude(input: IncludeInput): PrintedInclude {
  const file = new IncludeFile(input, { isReserved: isReservedInGlsl, rewrites: REWRITES, hasPreprocessor: true });
  const printer = new IncludePrinter(file.names, file.module, {
    version: 300,
    slots: NO_SLOTS,
    plainDepths: new Set(),
  });
  file.nameGlobals(printer);
  const members = new MemberNames(file.names);
  const structs = [...new Set([...file.publicStructs, ...aggregatesOf(file.module)])].flatMap((type) => {
    if (type.kind !== 'struct') return [];
    const lines = type.members.map((member, index) => `${printer.declare(member.type, members.of(type, index))};`);
    return [file.struct(type, [`struct ${printer.typeName(type)} {`, ...indent(lines), '};'])];
  });
  const functions = file.functions(
    printer,
    ({ texture, name }) => [`highp ${samplerType(texture, false)} ${name}`],
    precisionOf,
  );
  return { code: file.print([...structs, ...functions]), identifiers: file.identifiers, warnings: [] };
}
