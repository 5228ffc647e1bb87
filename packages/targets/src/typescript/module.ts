/** Prints a foreign shader as a module of the DSL. */

import {
  bodiesOf,
  componentCount,
  endsInJump,
  filled,
  instructionsOf,
  interfaceOf,
  revise,
  rewriteModule,
  scalarOf,
  ShaderError,
  times,
  VEC2,
  vectorType,
  VOID,
  type Drawn,
  type Module,
  type ShaderFunction,
  type Signature,
  type StageVariable,
  type Type,
  type Value,
  type Variable,
} from '@mordant/ir';
import { matchBlockLayouts } from '../rewrites/block-layout.js';
import { replaceDrawBases } from '../rewrites/draw-bases.js';
import { dropLateDepth } from '../rewrites/early-tests.js';
import { wrapNestedArrays } from '../rewrites/nested-arrays.js';
import { indent, paragraphs } from '../text/dialect.js';
import { Names } from '../text/names.js';
import type { Surroundings } from './expressions.js';
import { forgetMachineNames } from './machine-names.js';
import { functionNameOf } from './operators.js';
import { between, braces, entry, ModuleScope, quote, toCamelCase } from './scope.js';
import { Statements } from './statements.js';

const located = (variables: readonly StageVariable[]): StageVariable[] =>
  variables.filter(({ slot }) => typeof slot === 'number');

function prepare(module: Module | undefined): Module | undefined {
  return (
    module &&
    forgetMachineNames(
      matchBlockLayouts(wrapNestedArrays(dropLateDepth(replaceDrawBases(module))), { followsStd140: true }),
    )
  );
}

/** Stages may see one binding as different blocks, as they often do push constants. In the DSL each needs its own. */
function separateBlocks(modules: readonly (Module | undefined)[]): (Module | undefined)[] {
  const blocks = modules.flatMap((module) => (module ? interfaceOf(module).blocks : []));
  const stated = new Set(blocks.map(({ placement }) => `${placement!.group} ${placement!.binding}`));
  const occupants = new Map<string, Type>();
  const placed = new Map<Variable, Variable>();
  for (const block of blocks) {
    const { group, binding: own } = block.placement!;
    const isFree = (at: string, isOwn: boolean): boolean =>
      occupants.has(at) ? occupants.get(at) === block.type : isOwn || !stated.has(at);
    let binding = own;
    while (!isFree(`${group} ${binding}`, binding === own)) binding++;
    occupants.set(`${group} ${binding}`, block.type);
    placed.set(block, { ...block, placement: { group, binding } });
  }
  return modules.map(
    (module) =>
      module &&
      rewriteModule(module, (load, rewriter) =>
        rewriter.keep(
          load.op === 'load' ? revise(load, { variable: placed.get(load.variable) ?? load.variable }) : load,
        ),
      ),
  );
}

/** A stage that is left out gets a stand-in. */
export function printTypeScript(stages: Partial<Drawn<Module>>, name: string): string {
  const [vertex, fragment] = separateBlocks([prepare(stages.vertex), prepare(stages.fragment)]);
  const modules = [vertex, fragment].filter((module) => module !== undefined);
  const operations = instructionsOf(...modules.flatMap(bodiesOf)).filter((operation) => operation.op === 'apply');
  const scope = new ModuleScope(new Set(operations.map(({ builtin }) => functionNameOf(builtin))));
  // Resources get their names first, so that no value hides one.
  for (const { blocks, textures, storageBuffers } of modules.map(interfaceOf)) {
    blocks.forEach((block) => scope.block(block));
    textures.forEach((texture) => scope.texture(texture));
    storageBuffers.forEach((buffer) => scope.buffer(buffer));
  }
  const [kind, members] = new ShaderPrinter(scope, vertex, fragment).print();
  const title = quote(name.replace(/[^\p{L}\p{N}_-]|^-/gu, '_').slice(0, 100));
  const shader = [`export default ${scope.import(kind)}(${title}, {`, ...indent(members), '});'];
  return paragraphs([scope.importLines(), ...scope.declarations, shader]);
}

class ShaderPrinter implements Surroundings {
  private readonly fields = { attribute: new Names(() => false), varying: new Names(() => false) };
  private readonly callees = new Map<Signature, ReturnType<Surroundings['callee']>>();
  private readonly varyings: readonly StageVariable[];
  private readonly isFullscreen: boolean;
  private stage: Module['stage'] = 'vertex';

  constructor(
    readonly scope: ModuleScope,
    private readonly vertex: Module | undefined,
    private readonly fragment: Module | undefined,
  ) {
    const inputs = fragment ? interfaceOf(fragment).inputs : [];
    // The stage that reads a varying says how it is interpolated.
    this.varyings = located(vertex ? interfaceOf(vertex).outputs : inputs).map((varying) => ({
      ...varying,
      flat: (inputs.find(({ slot }) => slot === varying.slot) ?? varying).flat === true,
    }));
    const unwritten = located(inputs).find(
      ({ slot, type }) => !this.varyings.some((varying) => varying.slot === slot && varying.type === type),
    );
    if (unwritten) refuseUnwritten(unwritten);
    const isGiven = ({ slot, type, flat }: StageVariable): boolean => slot === 'fragCoord' || (type === VEC2 && !flat);
    this.isFullscreen = !vertex && this.varyings.length <= 1 && inputs.every(isGiven);
  }

  print(): [kind: string, members: string[]] {
    const { vertex, fragment } = this;
    const first = vertex ? this.vertexMembers(vertex) : this.isFullscreen ? [] : this.passThrough();
    const last = fragment ? this.callback(fragment) : [`fragment: () => ${this.scope.import('vec4')}(1),`];
    return [this.isFullscreen ? 'fullscreen' : 'program', [...first, ...last]];
  }

  input(variable: StageVariable): string {
    if (typeof variable.slot !== 'number') return variable.slot;
    if (this.stage === 'vertex') return `attributes.${this.field('attribute', variable)}`;
    return this.isFullscreen ? 'uv' : `varyings.${this.field('varying', variable)}`;
  }

  callee(signature: Signature): ReturnType<Surroundings['callee']> {
    return this.callees.get(signature)!;
  }

  private field(kind: keyof typeof this.fields, { slot, name }: StageVariable): string {
    return this.fields[kind].of(slot, kind === 'varying' ? toCamelCase(name) : name);
  }

  private vertexMembers(vertex: Module): string[] {
    const { inputs, outputs } = interfaceOf(vertex);
    // Locations follow the order of declaration, so a gap needs filling.
    const attributes = times(Number(located(inputs).at(-1)?.slot ?? -1) + 1, (slot) => {
      const input = inputs.find((candidate) => candidate.slot === slot) ?? {
        space: 'input',
        slot,
        name: `unused${slot}`,
        type: VEC2,
      };
      return entry(this.field('attribute', input), this.scope.type(input.type));
    });
    return [
      ...(attributes.length > 0 ? between('attributes: ', braces(attributes), ',') : []),
      "state: { cull: 'none' },",
      ...(outputs.some(({ invariant }) => invariant) ? ['invariant: true,'] : []),
      ...this.callback(vertex),
    ];
  }

  private passThrough(): string[] {
    const position = this.fields.varying.claim('position');
    const attributes = this.varyings.map((varying) =>
      entry(this.field('varying', varying), this.scope.type(varying.type)),
    );
    const varyings = this.varyings.map((varying) =>
      this.varying(varying, `attributes.${this.field('varying', varying)}`),
    );
    return [
      ...between('attributes: ', braces([entry(position, this.scope.import('vec4')), ...attributes]), ','),
      "state: { cull: 'none' },",
      'vertex: ({ attributes }) => ({',
      ...indent([
        `position: attributes.${position},`,
        ...(varyings.length > 0 ? between('varyings: ', braces(varyings), ',') : []),
      ]),
      '}),',
    ];
  }

  private varying(variable: StageVariable, text: string): string {
    const isFlat = variable.flat && scalarOf(variable.type) === 'f32';
    return entry(this.field('varying', variable), isFlat ? `${this.scope.import('flat')}(${text})` : text);
  }

  private callback(module: Module): string[] {
    this.stage = module.stage;
    for (const shaderFunction of module.functions) this.declareFunction(shaderFunction);
    const statements = new Statements(this, this.scope.names.inner(), module.body);
    const lines = statements.block(module.body);
    const result = module.stage === 'vertex' ? this.vertexResult(statements) : this.fragmentResult(statements);
    const given = [...new Set(interfaceOf(module).inputs.map((input) => this.input(input).split('.')[0]!))];
    return [
      `${module.stage}(${given.length > 0 ? `{ ${given.join(', ')} }` : ''}) {`,
      ...indent([...lines, ...between('return ', result, ';')]),
      '},',
    ];
  }

  private vertexResult({ outputs, expressions }: Statements): string[] {
    const valueOf = (slot: StageVariable['slot']): Value =>
      [...outputs].find(([output]) => 'slot' in output && output.slot === slot)![1];
    const varyings = this.varyings.map((varying) => this.varying(varying, expressions.typed(valueOf(varying.slot))));
    return [
      '{',
      ...indent([
        `${entry('position', expressions.exact(valueOf('position')))},`,
        ...(varyings.length > 0 ? between('varyings: ', braces(varyings), ',') : []),
      ]),
      '}',
    ];
  }

  private fragmentResult({ outputs, expressions }: Statements): string[] {
    const written = new Map([...outputs].map(([output, value]) => [(output as StageVariable).slot, value]));
    const depth = written.get('fragDepth');
    const widened = (color: Value): string => {
      const size = componentCount(color.type);
      if (size === 4) return expressions.exact(color);
      return `${this.scope.type(vectorType(scalarOf(color.type), 4))}(${[expressions.exact(color), ...[0, 0, 1].slice(size - 1)].join(', ')})`;
    };
    const colors = times(written.size - Number(depth !== undefined), (slot) =>
      widened(written.get(slot) ?? refuseGap(slot)),
    );
    if (colors.length === 1 && !depth) return colors;
    const entries = [
      ...(colors.length > 0 ? [`colors: [${colors.join(', ')}]`] : []),
      ...(depth ? [entry('depth', expressions.exact(depth))] : []),
    ];
    return entries.length > 0 ? braces(entries) : ['{}'];
  }

  private declareFunction({ signature, body }: ShaderFunction): void {
    const { scope } = this;
    const names = scope.names.inner();
    let parameters: string[] = [];
    const name = scope.declare(signature, signature.name, () => {
      const statements = new Statements(this, names, body);
      parameters = signature.parameters.map((parameter) => statements.expressions.typed(parameter));
      const types = signature.parameters.map(({ type }, index) => entry(parameters[index]!, scope.type(type)));
      const lines = statements.block(body);
      if (signature.result !== VOID && body.at(-1)?.op !== 'return' && endsInJump(body))
        lines.push(`return ${statements.expressions.typed(filled(signature.result, 0))};`);
      return [
        `${scope.import('fn')}(${quote(signature.name.slice(0, 100))}, {`,
        ...indent([
          ...between('params: ', types.length > 0 ? braces(types) : ['{}'], ','),
          ...(signature.result === VOID ? [] : [`returns: ${scope.type(signature.result)},`]),
          `body(${parameters.length > 0 ? `{ ${parameters.join(', ')} }` : ''}) {`,
          ...indent(lines),
          '},',
        ]),
        '})',
      ];
    });
    this.callees.set(signature, { name, parameters });
  }
}

function refuseGap(slot: number): never {
  throw new ShaderError({
    code: 'unsupported',
    message: `This shader writes colour targets past ${slot} but not that one, which Mordant cannot express in the DSL.`,
    fix: 'Number its outputs from 0, or choose another target.',
  });
}

function refuseUnwritten({ name, type, slot }: StageVariable): never {
  throw new ShaderError({
    code: 'type-mismatch',
    message: `The fragment stage reads \`${name}\`, but the vertex stage writes no ${type.name} at location ${slot}.`,
    fix: 'Give the vertex stage that it links with.',
  });
}
