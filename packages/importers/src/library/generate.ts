/** Writes the TypeScript that declares each function of a source. */

import type { Diagnostic, StructType } from '@mordant/ir';
import type { PreprocessorOptions } from '../text/preprocess.js';
import { faultsOf, type ForeignFunction, type ForeignParameter, type FrontEnd } from './front-end.js';
import { spellDeclaration, spellFields, spellType } from './signatures.js';

/** The module that `declareFile` wrote, with a warning for each function that it left out. */
export interface GeneratedModule {
  /** Its first line is the same in every such module. */
  readonly text: string;
  readonly exported: number;
  /** The faults of the functions that are left out. */
  readonly warnings: readonly Diagnostic[];
}

const HEADING = '// Written by `mordant declare`. Run that again instead of editing this file.';

/** What JavaScript reserves, and what the module may import or declare for itself. */
const RESERVED = new RegExp(
  `^(?:${`arguments await break case catch class const continue debugger default delete do else enum eval export exports
  extends false finally for function globalThis if implements import in instanceof interface let new null package private
  protected public require return static super switch then this throw true try typeof undefined var void while with yield
  library struct arrayOf bool [fiu]32 [biu]?vec\\d mat\\d(?:x\\d)? storageBuffer (?:depthT|integerT|storageT|t)exture(?:2d|3d|Cube)(?:Array)?`.replace(
    /\s+/g,
    '|',
  )})$`,
);

export function writeModule(
  frontEnd: FrontEnd,
  tag: string,
  path: string,
  options: PreprocessorOptions,
): GeneratedModule {
  const writer = new ModuleWriter(tag, frontEnd.names);
  const warnings: Diagnostic[] = [];
  for (const name of frontEnd.names) {
    const { overloads, faulty } = frontEnd.overloadsOf(name);
    const faults = faultsOf(faulty);
    const subject = overloads.length > 0 ? `An overload of \`${name}\`` : `\`${name}\``;
    writer.addOverloads(overloads, faults.length > 0);
    warnings.push(...faults.map((fault) => ({ ...fault, message: `${subject} is left out. ${fault.message}` })));
  }
  const stated = Object.entries(options).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  const args = [path, ...(stated.length > 0 ? [Object.fromEntries(stated)] : [])].map((arg) => JSON.stringify(arg));
  const imports = [...writer.imports].toSorted().join(', ');
  const sections = [
    [HEADING],
    [...(imports ? [`import { ${imports} } from 'mordant';`] : []), `import { ${tag} } from 'mordant/import';`],
    [`const library = ${tag}.file(${args.join(', ')});`],
    writer.structs,
    writer.functions,
  ];
  const text = sections.flatMap((lines) => (lines.length > 0 ? `${lines.join('\n')}\n` : [])).join('\n');
  return { text, exported: writer.functions.length, warnings };
}

class ModuleWriter {
  readonly imports = new Set<string>();
  readonly structs: string[] = [];
  readonly functions: string[] = [];
  private readonly structNames = new Map<StructType, string>();
  private readonly taken = new Set<string>();

  constructor(
    tag: string,
    private readonly functionNames: readonly string[],
  ) {
    this.taken.add(tag);
  }

  /** Overloads are named after their parameters, so that a new one does not rename the others. */
  addOverloads(overloads: readonly ForeignFunction[], hasFaulty: boolean): void {
    // Among overloads that the DSL's types do not tell apart, `fn` would choose the first.
    const distinct = new Map<string, ForeignFunction>();
    for (const overload of overloads.toReversed()) distinct.set(spellDeclaration(overload), overload);
    for (const foreign of overloads.filter((overload) => [...distinct.values()].includes(overload))) {
      const declaration = spellDeclaration(foreign, (type) => this.spell(type));
      const types = distinct.size > 1 || hasFaulty ? foreign.parameters.map(({ type }) => wordFor(type)) : [];
      const name = this.claim([foreign.name, ...types].join('_'), types.length === 0);
      this.functions.push(`export const ${name} = library.fn('${foreign.name}', ${declaration});`);
    }
  }

  private spell(type: ForeignParameter['type']): string {
    // A caller needs the struct to declare the buffer.
    if (type.kind === 'buffer' && type.element?.kind === 'struct') this.spell(type.element);
    if (type.kind === 'struct') return this.structNames.get(type) ?? this.addStruct(type);
    const spelt = type.kind === 'array' ? `arrayOf(${this.spell(type.element)}, ${type.length})` : spellType(type);
    this.imports.add(spelt.replace(/\(.*/, ''));
    return spelt;
  }

  private addStruct(type: StructType): string {
    const fields = spellFields(type.members, (member) => this.spell(member));
    const name = this.claim(type.name, false);
    this.imports.add('struct');
    this.structNames.set(type, name);
    this.structs.push(`export const ${name} = struct('${type.name}', ${fields});`);
    return name;
  }

  /** A function has the first right to its own name. */
  private claim(wanted: string, isOwn: boolean): string {
    const isFree = (name: string): boolean =>
      !RESERVED.test(name) &&
      !this.taken.has(name) &&
      ((isOwn && name === wanted) || !this.functionNames.includes(name));
    let name = wanted;
    while (!isFree(name)) name += '_';
    this.taken.add(name);
    return name;
  }
}

function wordFor(type: ForeignParameter['type']): string {
  if (type.kind === 'array') return `${wordFor(type.element)}x${type.length}`;
  return type.kind === 'struct' ? type.name : spellType(type);
}
