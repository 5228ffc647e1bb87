import type { Report, Rules } from '@mordant/analysis';
import { getOrInsert, type Diagnostic, type Host, type HostedMaterial, type Shader } from '@mordant/ir';
import { compileAll, inOrder } from '../compile.js';
import type { CompileOptions } from '../options.js';

export interface HostCompilation {
  readonly report: Report;
  /** Empty unless `report.ok`. */
  readonly materials: readonly HostedMaterial[];
}

/** Compiles each material to the functions that a host calls, and checks the budgets and proofs of that code. */
export function compileForHost(
  given: Shader | readonly Shader[],
  host: Host,
  options: CompileOptions = {},
): HostCompilation {
  const shaders = inOrder(given);
  const declared = shaders.filter((shader) => shader.kind === 'material');
  const materials = declared.map((material) => material.hostedBy(host));
  const declaredAs = new Map<Shader, Shader>(materials.map((material, index) => [material, declared[index]!]));
  const rulesOf = rulesWithoutSlots((material) => options.rulesOf?.(declaredAs.get(material) ?? material));
  const { report, hosted, bakes } = compileAll(materials, { ...options, ...NO_SLOTS, rulesOf });
  const read = materials.flatMap((material) => bakes.readBy(material));
  const others = shaders
    .filter(({ kind, site }) => kind !== 'material' && !read.some((bake) => bake.site === site))
    .map((shader) => noteOther(shader, host));
  const diagnostics = materials.length > 0 ? report.diagnostics : others;
  const warnings = materials.length > 0 ? [...report.warnings, ...others] : [];
  const ok = diagnostics.length === 0;
  return {
    report: { ...report, host: host.name, ok, diagnostics, warnings },
    materials: ok ? materials.map((shader) => ({ shader, variants: hosted.get(shader)! })) : [],
  };
}

/** The config's slots and bindings are for its bundles. A host assigns its own. */
const NO_SLOTS = { slots: undefined, bindings: undefined };

/** Shaders that share their rules must still share them, since the rules are warned of together. */
function rulesWithoutSlots(rulesOf: (shader: Shader) => Rules | undefined): typeof rulesOf {
  const known = new Map<Rules, Rules>();
  return (shader) => {
    const rules = rulesOf(shader);
    return rules && getOrInsert(known, rules, () => ({ ...rules, ...NO_SLOTS }));
  };
}

const noteOther = ({ name, site }: Shader, { title }: Host): Diagnostic => ({
  code: 'not-exported',
  message: `\`${name}\` is not a material, so it is not exported to ${title}.`,
  position: site.position(),
  fix: 'Write it with `material()`, or keep it in a module that you do not export.',
});
