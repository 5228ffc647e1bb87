/** Puts a host in place of a material's engines, and decides which variants are left. */

import {
  eachStage,
  HOST_TEXTURES,
  lackedBy,
  printModule,
  ShaderError,
  type Host,
  type MaterialShader,
  type Pass,
  type Variant,
} from '@mordant/ir';
import type { MaterialParts } from '../assembly.js';
import type { Base } from '../base.js';
import type { Engines } from '../variants.js';
import { HostedAssembly } from './assembly.js';
import { warnOfEngines } from './left-behind.js';
import { standInFor } from './stand-in.js';

type Drawn = Pick<MaterialShader, 'record' | 'variants' | 'engineTextures'> & Required<Pick<MaterialShader, 'hosting'>>;

export function drawnByHost(parts: Omit<MaterialParts, 'engine'>, engines: Engines, host: Host): Drawn {
  const { base, owner } = parts;
  const engine = standInFor(host, owner.site);
  const record: MaterialShader['record'] = (request) => {
    checkPass(request.pass, base, host);
    return new HostedAssembly({ ...parts, engine }, request, host).record();
  };
  return {
    record,
    variants: distinctVariants([...engines.keys()], (variant) => describeCode(variant, base.passes, record)),
    engineTextures: Object.values(HOST_TEXTURES),
    hosting: { host, warnings: warnOfEngines(parts, engines, host) },
  };
}

function checkPass(pass: Pass, { passes, lineage }: Base, host: Host): void {
  const need = host.lacksForPass(pass, passes);
  if (need === undefined) return;
  const { owner } = lineage.findLast(({ definition }) => definition.passes?.[pass.name]) ?? lineage[0]!;
  const origin = { owner, ...(owner.site && { site: owner.site }) };
  throw new ShaderError(lackedBy(host, `${need} for its pass \`${pass.name}\``, { origins: [origin] }));
}

/**
 * A host skins and instances by itself, so sets of options that leave the material's own code alike are one variant.
 * The one with the fewest options speaks for them, and has the tier's name if it is the tier's only one.
 */
function distinctVariants(variants: readonly Variant[], codeOf: (variant: Variant) => string): Variant[] {
  return [...new Set(variants.map(({ tier }) => tier))].flatMap((tier) => {
    const sets = variants.filter((one) => one.tier === tier).toSorted((a, b) => a.options.length - b.options.length);
    const codes = sets.length > 1 ? sets.map(codeOf) : [''];
    const distinct = sets.filter((_, index) => codes.indexOf(codes[index]!) === index);
    return distinct.length > 1 ? distinct : [{ ...distinct[0]!, name: tier }];
  });
}

function describeCode(variant: Variant, passes: readonly Pass[], record: MaterialShader['record']): string {
  try {
    const programs = passes.map((pass) => record({ variant, pass, without: [], instrumented: true, allSites: false }));
    return programs.flatMap((program) => eachStage(program).map(printModule)).join('\n');
  } catch (error) {
    // The build records it again, and reports the fault.
    if (error instanceof ShaderError) return error.message;
    throw error;
  }
}
