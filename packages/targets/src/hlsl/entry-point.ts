/** What `main` takes and returns, with the semantics that bind each of those. */

import {
  componentCount,
  interfaceOf,
  scalarOf,
  vectorType,
  type BuiltinVariable,
  type Module,
  type StageVariable,
  type Type,
} from '@mordant/ir';
import type { DrawBase } from '../rewrites/draw-bases.js';
import { indent } from '../text/dialect.js';
import { postfix, primary, type Expression } from '../text/expression.js';
import type { Names } from '../text/names.js';
import { numericName } from './types.js';
import type { Varying } from './varyings.js';

/** Direct3D has no size or coordinates of a point, and does not tell a kernel how many workgroups there are. */
const SYSTEM_VALUES: Record<
  Exclude<BuiltinVariable, 'pointSize' | 'pointCoord' | 'workgroupCount' | DrawBase>,
  string
> = {
  position: 'SV_Position',
  fragCoord: 'SV_Position',
  vertexIndex: 'SV_VertexID',
  instanceIndex: 'SV_InstanceID',
  frontFacing: 'SV_IsFrontFace',
  fragDepth: 'SV_Depth',
  globalId: 'SV_DispatchThreadID',
  localId: 'SV_GroupThreadID',
  localIndex: 'SV_GroupIndex',
  workgroupId: 'SV_GroupID',
};

/** The last of a stage's 14 constant buffers, which the profile reserves. */
const DISPATCH_REGISTER = 13;

interface Field {
  readonly slot: StageVariable['slot'];
  readonly name: string;
  readonly type: Type;
  readonly modifiers: string;
  readonly semantic: string;
}

interface Struct {
  readonly typeName: string;
  readonly fields: readonly Field[];
}

export class EntryPoint {
  /** Undefined where the stage has nothing to put in it. */
  private readonly structs: Record<StageVariable['space'], Struct | undefined>;

  constructor(
    private readonly module: Module,
    varyings: readonly Varying[],
    private readonly names: Names,
  ) {
    for (const fixed of ['input', 'output']) names.claim(fixed);
    const { inputs, outputs } = interfaceOf(module);
    const between = (): Struct => this.struct('Varyings', varyingFields(module, varyings));
    const located = inputs.filter(({ slot }) => typeof slot === 'number' || slot === 'fragCoord');
    if (module.stage === 'vertex') {
      const attributes = located.map((attribute) => fieldOf(attribute, 'TEXCOORD'));
      this.structs = { input: located[0] && this.struct('VertexInput', attributes), output: between() };
    } else {
      const targets = outputs.map((output) => fieldOf(output, 'SV_Target'));
      this.structs = { input: located[0] && between(), output: outputs[0] && this.struct('PixelOutput', targets) };
    }
  }

  /** The statement that ends the entry point. */
  get exit(): string {
    return this.structs.output ? 'return output;' : 'return;';
  }

  variable(variable: StageVariable): Expression {
    const field = this.fieldFor(variable);
    if (!field) return primary(this.names.ofResource(variable, variable.name));
    const whole = primary(`${variable.space}.${field.name}`);
    return field.type === variable.type ? whole : postfix(whole, `.${'xyzw'.slice(0, componentCount(variable.type))}`);
  }

  declarations(): string[][] {
    const structs = Object.values(this.structs).filter((struct) => struct !== undefined);
    const count = interfaceOf(this.module).inputs.find(({ slot }) => slot === 'workgroupCount');
    const dispatch = count && [
      `cbuffer ${this.names.claim('Dispatch')} : register(b${DISPATCH_REGISTER}) {`,
      `  uint3 ${this.variable(count).text} : packoffset(c0);`,
      '};',
    ];
    const lineOf = ({ modifiers, type, name, semantic }: Field): string =>
      `${modifiers}${numericName(type)} ${name} : ${semantic};`;
    return [
      dispatch ?? [],
      ...structs.map(({ typeName, fields }) => [`struct ${typeName} {`, ...indent(fields.map(lineOf)), '};']),
    ];
  }

  /** `printBody` is called once the parameters have their names. */
  definition(printBody: () => readonly string[]): string[] {
    const { input, output } = this.structs;
    // These come last, where they move no varying to another register.
    const systemValues = interfaceOf(this.module)
      .inputs.filter((variable) => !this.fieldFor(variable) && variable.slot !== 'workgroupCount')
      .map((variable) => `${numericName(variable.type)} ${this.variable(variable).text} : ${semanticOf(variable, '')}`);
    const parameters = [...(input ? [`${input.typeName} input`] : []), ...systemValues];
    const size = this.module.workgroupSize;
    const body = printBody();
    return [
      ...(this.module.earlyFragmentTests ? ['[earlydepthstencil]'] : []),
      ...(size ? [`[numthreads(${size.join(', ')})]`] : []),
      `${output?.typeName ?? 'void'} main(${parameters.join(', ')}) {`,
      ...indent(output ? [`${output.typeName} output = (${output.typeName})0;`, ...body, this.exit] : body),
      '}',
    ];
  }

  private fieldFor({ space, slot }: StageVariable): Field | undefined {
    const wanted = slot === 'fragCoord' ? 'position' : slot;
    return this.structs[space]?.fields.find((field) => field.slot === wanted);
  }

  private struct(name: string, fields: readonly Field[]): Struct {
    const own = this.names.separate();
    return {
      typeName: this.names.claim(name),
      fields: fields.map((field) => ({ ...field, name: own.claim(field.name) })),
    };
  }
}

/** `prefix` goes before a location. */
function semanticOf({ slot }: Pick<StageVariable, 'slot'>, prefix: string): string {
  if (typeof slot === 'number') return `${prefix}${slot}`;
  if (slot in SYSTEM_VALUES) return SYSTEM_VALUES[slot as keyof typeof SYSTEM_VALUES];
  throw new Error(`HLSL has no ${slot}.`);
}

const fieldOf = (variable: Pick<StageVariable, 'slot' | 'name' | 'type'>, prefix: string, modifiers = ''): Field => ({
  slot: variable.slot,
  name: variable.name,
  type: variable.type,
  modifiers,
  semantic: semanticOf(variable, prefix),
});

function varyingFields(module: Module, varyings: readonly Varying[]): Field[] {
  const precision = (invariant: boolean | undefined): string =>
    invariant && module.stage === 'vertex' ? 'precise ' : '';
  const position = interfaceOf(module).outputs.find(({ slot }) => slot === 'position');
  return [
    fieldOf({ slot: 'position', name: 'position', type: vectorType('f32', 4) }, '', precision(position?.invariant)),
    ...varyings.map((varying) => fieldOf(varying, 'TEXCOORD', precision(varying.invariant) + interpolationOf(varying))),
  ];
}

function interpolationOf({ type, flat, linear, centroid }: Varying): string {
  if (flat || scalarOf(type) !== 'f32') return 'nointerpolation ';
  return (linear ? 'noperspective ' : '') + (centroid ? 'centroid ' : '');
}
