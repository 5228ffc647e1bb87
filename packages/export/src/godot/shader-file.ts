/** One `.gdshader`. Each of a material's functions is written out inside the processor function that runs it. */

import {
  capitalised,
  contains,
  interfaceOf,
  scalarOf,
  type HostedFunction,
  type HostedPass,
  type HostedVariant,
  type Module,
  type StageVariable,
  type Variable,
} from '@mordant/ir';
import {
  godotBlendOf,
  godotNames,
  GodotPrinter,
  godotRenderModesOf,
  godotStencilModesOf,
  indent,
  paragraphs,
  rewriteForGodot,
} from '@mordant/targets';
import {
  COLLAPSE,
  depthStatements,
  LIGHT_INPUTS,
  lightStatement,
  mendsTangents,
  movesVertices,
  PROJECT,
  surfaceInputsOf,
  surfaceStatements,
  tangentMending,
  VERTEX_INPUTS,
  vertexStatements,
  type TangentMending,
  type VertexNeeds,
} from './conventions.js';
import { claimHelperNames, helpersIn } from './helpers.js';
import { passesOf, type Layer } from './layers.js';
import { adaptReads, INVERSE_PROJECTION } from './reads.js';
import { Uniforms, type Declared } from './uniforms.js';

/** The expression for each input, by its name. */
type Sources = Readonly<Record<string, string>>;

const block = (opening: string, lines: readonly string[]): string[] =>
  lines.length === 0 ? [] : [`${opening}{`, ...indent(lines), '}'];

/** Godot knows which it is when it compiles the shader. */
function byShadow(inShadow: readonly string[], otherwise: readonly string[]): string[] {
  if (inShadow.length === 0) return block('if (!IN_SHADOW_PASS) ', otherwise);
  if (otherwise.length === 0) return block('if (IN_SHADOW_PASS) ', inShadow);
  return ['if (IN_SHADOW_PASS) {', ...indent(inShadow), '} else {', ...indent(otherwise), '}'];
}

const functionsOf = ({ vertex, surface, light }: HostedPass): HostedFunction[] =>
  light ? [vertex, surface, light] : [vertex, surface];

export class ShaderFile {
  readonly uniforms: Uniforms;
  readonly declared: Declared;
  private readonly names = godotNames();
  private readonly printer: GodotPrinter;
  private readonly modules: ReadonlyMap<HostedFunction, Module>;
  private readonly needs: VertexNeeds;
  private readonly writesPosition: boolean;
  private readonly mending: TangentMending | undefined;

  constructor(
    variant: HostedVariant,
    private readonly layer: Layer,
  ) {
    const passes = passesOf(layer);
    claimHelperNames(this.names);
    this.uniforms = new Uniforms(variant, this.names);
    this.printer = new GodotPrinter(this.names, {
      variable: (variable) => this.nameOf(variable),
      texture: (read) => this.uniforms.samplerNameOf(read),
    });
    const functions = passes.flatMap(functionsOf);
    this.declared = this.uniforms.usedBy(functions.map(({ module }) => module));
    this.modules = new Map(functions.map((one) => [one, rewriteForGodot(adaptReads(one.module, this.uniforms))]));
    const isPushedBack = layer.index > 0 && layer.state.depth.compare === 'less';
    this.needs = {
      transforms: isPushedBack || passes.some(({ vertex }) => movesVertices(vertex)),
      hasTangents: passes.some(({ surface }) => surface.inputs.tangent),
      isPushedBack,
    };
    this.writesPosition = isPushedBack || passes.some(({ vertex }) => vertex.outputs.clipPosition);
    this.mending = mendsTangents(layer.main)
      ? tangentMending(this.names.claim('isSkinned'), this.localName('input', 'tangent'), layer.state.cull)
      : undefined;
  }

  print(heading: string): string {
    const modules = [...this.modules.values()];
    const varyings = this.varyingLines();
    // Whatever a body must not shadow has its name before the first is printed.
    for (const { inputs, outputs } of modules.map(interfaceOf))
      for (const one of [...inputs, ...outputs]) this.nameOf(one);
    const code = [
      ...this.printer.definitions(modules),
      block('void vertex() ', [...(this.mending?.vertex ?? []), ...this.vertexLines()]),
      block('void fragment() ', this.fragmentLines()),
      block('void light() ', this.lightLines()),
    ];
    return paragraphs([
      [`// ${heading}`, 'shader_type spatial;', ...this.modeLines()],
      ...helpersIn(code.flat()),
      ...this.uniforms.declare(this.declared, this.printer),
      varyings,
      ...code,
    ]);
  }

  /** The functions of a file share the names of their stage variables, each of which is a local. */
  private nameOf(variable: Variable): string {
    const { space, name } = variable;
    if (variable === INVERSE_PROJECTION) return name;
    if (space !== 'input' && space !== 'output') return this.names.of(variable, name);
    return this.localName(space, name);
  }

  private localName(space: StageVariable['space'], name: string): string {
    return this.names.of(`${space} ${name}`, `${space === 'input' ? 'in' : 'out'}${capitalised(name)}`);
  }

  private varyingName({ name, type }: StageVariable): string {
    return this.names.of(`varying ${type.name} ${name}`, `v_${name}`);
  }

  private carriedName({ name }: StageVariable): string {
    return this.names.of(`carried ${name}`, `lit_${name}`);
  }

  private modeLines(): string[] {
    const { state, main, shadow, isTransparent } = this.layer;
    const modes = [
      ...godotRenderModesOf(state, isTransparent, shadow !== undefined),
      ...{ none: ['unshaded'], standard: ['diffuse_burley', 'specular_schlick_ggx'], own: [] }[main.lighting],
      ...(this.needs.transforms ? ['skip_vertex_transform'] : []),
    ];
    const stencil = state.stencil ? [`stencil_mode ${godotStencilModesOf(state.stencil).join(', ')};`] : [];
    return [`render_mode ${modes.join(', ')};`, ...stencil];
  }

  private varyingLines(): string[] {
    const { printer } = this;
    const varyings = passesOf(this.layer).flatMap((pass) => pass.varyings);
    const declare = (varying: StageVariable): string =>
      `varying ${varying.flat || scalarOf(varying.type) !== 'f32' ? 'flat ' : ''}${printer.declare(varying.type, this.varyingName(varying))};`;
    return [
      ...new Set(varyings.map(declare)),
      ...(this.mending?.varying ?? []),
      ...this.layer.main.carried.map((one) => `varying ${printer.declare(one.type, this.carriedName(one))};`),
    ];
  }

  /** A function's inputs, outputs and statements. */
  private run(hosted: HostedFunction, sources: Sources): string[] {
    const module = this.modules.get(hosted)!;
    const { inputs, outputs } = interfaceOf(module);
    const declare = (variable: StageVariable): string => this.printer.declare(variable.type, this.nameOf(variable));
    return [
      ...inputs.map((input) => `${declare(input)} = ${sources[input.name]};`),
      ...((hosted === this.layer.main.surface && this.mending?.surface) || []),
      ...outputs.map((output) => `${declare(output)};`),
      ...this.printer.statements(module),
    ];
  }

  private resultsOf({ outputs }: HostedFunction): Sources {
    return Object.fromEntries(Object.keys(outputs).map((name) => [name, this.localName('output', name)]));
  }

  private vertexLines(): string[] {
    const { main, prepass, shadow, index, isTransparent } = this.layer;
    const forVaryings = ({ vertex, varyings }: HostedPass): string[] => [
      ...this.run(vertex, VERTEX_INPUTS),
      ...varyings.map((varying) => `${this.varyingName(varying)} = ${this.localName('output', varying.name)};`),
    ];
    const whole = (pass: HostedPass): string[] => {
      const lines = [...forVaryings(pass), ...vertexStatements(this.resultsOf(pass.vertex), this.needs)];
      // Once one pass of a file writes POSITION, Godot projects no vertex of it.
      const isProjected = pass.vertex.outputs.clipPosition !== undefined || this.needs.isPushedBack;
      return this.writesPosition && !isProjected ? [...lines, PROJECT] : lines;
    };
    const before = prepass?.varyings.length ? block('', forVaryings(prepass)) : [];
    const drawn = [...before, ...whole(main)];
    if (shadow) return byShadow(whole(shadow), drawn);
    return index === 0 || isTransparent
      ? drawn
      : byShadow([COLLAPSE, ...(this.writesPosition ? [PROJECT] : [])], drawn);
  }

  private fragmentLines(): string[] {
    const { main, prepass, shadow, state } = this.layer;
    const run = ({ surface, varyings }: HostedPass): string[] => {
      const interpolated = Object.fromEntries(varyings.map((varying) => [varying.name, this.varyingName(varying)]));
      const lines = this.run(surface, { ...surfaceInputsOf(state.cull), ...interpolated });
      return [...lines, ...depthStatements(this.resultsOf(surface))];
    };
    const hasEffect = ({ surface }: HostedPass): boolean =>
      surface.outputs.depth !== undefined || contains(surface.module.body, ({ op }) => op === 'discard');
    const forDiscards = (pass: HostedPass | undefined): string[] => (pass && hasEffect(pass) ? run(pass) : []);
    const drawn = [
      ...block('', forDiscards(prepass)),
      ...run(main),
      ...surfaceStatements(this.resultsOf(main.surface), main),
      ...this.alphaLines(),
      ...main.carried.map((one) => `${this.carriedName(one)} = ${this.localName('output', one.name)};`),
    ];
    // Once one pass of a file writes DEPTH, every pixel must.
    const writesDepth = passesOf(this.layer).some(({ surface }) => surface.outputs.depth);
    return [
      ...(writesDepth ? ['DEPTH = FRAGCOORD.z;'] : []),
      ...(shadow ? byShadow(forDiscards(shadow), drawn) : drawn),
    ];
  }

  /** A shader that mentions ALPHA is transparent. */
  private alphaLines(): string[] {
    const { main, state, isTransparent } = this.layer;
    if (!isTransparent) return [];
    const isBlended = state.blend !== null && godotBlendOf(state.blend)!.readsAlpha;
    const alpha = isBlended ? this.resultsOf(main.surface).alpha : undefined;
    return [`ALPHA = ${state.colorWrite === '' ? '0.0' : (alpha ?? '1.0')};`];
  }

  private lightLines(): string[] {
    const { light } = this.layer.main;
    if (!light) return [];
    const carried = this.layer.main.carried.map((one) => [one.name, this.carriedName(one)]);
    return [
      ...this.run(light, { ...LIGHT_INPUTS, ...Object.fromEntries(carried) }),
      lightStatement(this.localName('output', 'response')),
    ];
  }
}
