/** The driver for functions alone: each goes through the passes and SPIR-V as a fragment stage does, and all into one file. */

import {
  bodiesOf,
  contains,
  interfaceOf,
  printModule,
  ShaderError,
  structType,
  validate,
  type Diagnostic,
  type Module,
  type ParameterBlock,
  type ShaderFunction,
  type Signature,
  type Site,
  type SourcePosition,
  type Trace,
} from '@mordant/ir';
import { DeclarationCheck, optimiseStage } from '@mordant/passes';
import { readSpirv, writeSpirv } from '@mordant/spirv';
import {
  includeDescriptorOf,
  type IncludeDescriptor,
  type IncludeLanguage,
  type PublicFunction,
  type TextureParameter,
} from '@mordant/targets';
import { compilerBug } from '../diagnostics.js';
import type { Observation } from '../observer.js';
import { asFunction, asStage, soleCalleeOf, withPlacedTextures } from './as-stage.js';
import { checkIncludable } from './checks.js';
import { Linker } from './linker.js';

/** As the DSL's `functionsExportedBy` gives it. */
interface Recordable {
  readonly name: string;
  readonly site: Site | undefined;
  readonly exportName: string;
  record(request: { readonly allSites: boolean; readonly instrumented: boolean }): readonly ShaderFunction[];
}

interface IncludeOptions extends Observation {
  readonly language: IncludeLanguage;
  /** The file's name, without its extension. */
  readonly stem: string;
  readonly prefix?: string | undefined;
  readonly instrumented?: boolean;
}

export interface Include {
  readonly code: string;
  readonly identifiers: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

interface Compiled {
  readonly name: string;
  readonly position: SourcePosition | undefined;
  readonly module: Module;
  readonly signature: Signature;
  readonly textures: readonly TextureParameter[];
}

const NO_PARAMETERS: ParameterBlock = {
  variable: { space: 'uniform', name: 'parameters', type: structType('', []) },
  slots: [],
};

const byName = (a: { readonly name: string }, b: { readonly name: string }): number =>
  Number(a.name > b.name) - Number(a.name < b.name);

/** Throws a `ShaderError` with the faults of all the functions. */
export async function compileInclude(functions: readonly Recordable[], options: IncludeOptions): Promise<Include> {
  const { stem, prefix = '' } = options;
  const language = includeDescriptorOf(options.language);
  const [compiled, faults]: [Compiled[], Diagnostic[]] = [[], []];
  for (const one of functions) {
    // Overloads, and functions from one factory, differ only in the names under which they are exported.
    const name = functions.some((other) => other !== one && other.name === one.name) ? one.exportName : one.name;
    try {
      compiled.push(compileFunction(one, name, language, options));
    } catch (error) {
      const found = error instanceof ShaderError ? error.diagnostics : [compilerBug(one, error)];
      faults.push(...found.map((fault) => ({ ...fault, position: fault.position ?? one.site?.position() })));
    }
  }
  compiled.sort(byName);
  faults.push(...compiled.filter(({ name }, index) => name === compiled[index - 1]?.name).map(describeNamesake));
  if (faults.length > 0) throw new ShaderError(...faults);

  const trace = traceOf(stem, options);
  const { code, identifiers, warnings } = (await language.load())({ stem, prefix, trace, ...link(compiled) });
  const renamed = compiled.flatMap(({ name, position }, index): Diagnostic[] => {
    if (identifiers[index] === prefix + name) return [];
    const message = `\`${name}\` is called \`${identifiers[index]}\` in the file, since ${language.language} does not allow its name.`;
    return [{ code: 'bad-name', message, position, fix: 'Call it by that name, or rename it.' }];
  });
  const placed = warnings.map(([index, warning]) => ({ ...warning, position: compiled[index]!.position }));
  return { code, identifiers, warnings: [...renamed, ...placed] };
}

const describeNamesake = ({ name, position }: Compiled): Diagnostic => ({
  code: 'duplicate-name',
  message: `More than one function would be called \`${name}\`.`,
  position,
  fix: 'Give each its own name, or export each by itself.',
});

function compileFunction(
  one: Recordable,
  name: string,
  language: IncludeDescriptor,
  options: IncludeOptions,
): Compiled {
  const functions = one.record({ allSites: true, instrumented: options.instrumented ?? false });
  const position = one.site?.position();
  const { module: recorded, signature } = asStage(functions, language.holdsTransposes ?? false);
  const trace = traceOf(name, options);
  new DeclarationCheck(NO_PARAMETERS.variable).check(recorded);
  const optimised = optimiseStage(recorded, { parameters: NO_PARAMETERS, trace });
  checkIncludable(optimised, signature, language);
  const placed = withPlacedTextures(optimised);
  validate(placed);
  return { name, position, module: readSpirv(writeSpirv(placed)), signature, textures: texturesOf(recorded) };
}

/** From the code as it was recorded, so that a signature does not depend on what the optimiser removes. */
function texturesOf(recorded: Module): TextureParameter[] {
  const distinct = new Map(interfaceOf(recorded).textures.map((texture) => [texture.name, texture]));
  return [...distinct.values()].toSorted(byName).map((texture) => ({
    texture,
    isSampled: bodiesOf(recorded).some((body) =>
      contains(
        body,
        (read) => read.op === 'texture' && read.texture.name === texture.name && read.sampler !== undefined,
      ),
    ),
  }));
}

function link(compiled: readonly Compiled[]): { module: Module; exported: PublicFunction[] } {
  const linker = new Linker();
  const exported: PublicFunction[] = [];
  for (const { name, module, signature, textures } of compiled) {
    for (const helper of module.functions) linker.add(helper);
    const whole = asFunction(module, signature);
    const callee = textures.length === 0 ? soleCalleeOf(whole) : undefined;
    const direct = callee && linker.resolve(callee);
    const isFree = direct !== undefined && exported.every((other) => other.signature !== direct);
    const linked = isFree ? direct : linker.add(whole, true);
    exported.push({ name, signature: linked, textures, identity: linker.identityOf(linked) });
  }
  validate(linker.module);
  return { module: linker.module, exported };
}

function traceOf(subject: string, { dump, verify }: Observation): Trace | undefined {
  if (!dump && !verify) return undefined;
  return (pass, module) => {
    dump?.(`${subject}, after ${pass}`, printModule(module));
    validate(module);
  };
}
