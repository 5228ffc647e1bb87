/**
 * Writes the C++ that calls an MSL entry point. It knows the shader only as Metal does, by the attributes in its text,
 * so it drives SPIRV-Cross's output as well as ours, and a wrong slot or location shows as a wrong picture.
 */

import type { Port, Ports } from '@mordant/evaluator';
import { vectorType, type BuiltinVariable, type Scalar, type StageVariable } from '@mordant/ir';

export interface DrivenStage extends Ports {
  /** Defines `void drive(double*)`. It goes in a namespace with the shader. */
  readonly driver: string;
}

interface Declaration {
  readonly type: string;
  readonly name: string;
  readonly attributes: string;
}

const SCALARS: Record<string, Scalar> = { float: 'f32', int: 'i32', uint: 'u32', bool: 'bool' };

const BUILTINS: Record<string, BuiltinVariable> = {
  vertex_id: 'vertexIndex',
  instance_id: 'instanceIndex',
  base_vertex: 'baseVertex',
  base_instance: 'baseInstance',
  front_facing: 'frontFacing',
  depth: 'fragDepth',
  thread_position_in_grid: 'globalId',
  thread_position_in_threadgroup: 'localId',
  thread_index_in_threadgroup: 'localIndex',
  threadgroup_position_in_grid: 'workgroupId',
  threadgroups_per_grid: 'workgroupCount',
};

const declarationsIn = (text: string): Declaration[] =>
  [...text.matchAll(/(\w+(?:<[\w:, ]+>)?\*?)&? (\w+) \[\[(.*?)\]\]/g)].map(([, type, name, attributes]) => ({
    type: type!,
    name: name!,
    attributes: attributes!,
  }));

/** Before Metal 3 a matrix has no constructor in threadgroup memory, and a bool there can crash the compiler. */
function checkThreadgroupMemory(code: string): void {
  const check = (declaration: string): void => {
    const [type] = /\b(?:bool[234]?|(?:float|half)[234]x[234])\b/.exec(declaration) ?? [];
    if (type) throw new Error(`Metal 2 cannot keep a ${type} in threadgroup memory.`);
    for (const [, struct] of declaration.matchAll(/(\w+)(?:, \d+>)* \w+;/g))
      check(new RegExp(`struct ${struct} \\{([^}]*)\\}`).exec(code)?.[1] ?? '');
  };
  for (const [declaration] of code.matchAll(/^\s*threadgroup .*;/gm)) check(declaration);
}

export function driveStage(code: string, entryPoint: string): DrivenStage {
  const [, stage, result, parameters] =
    new RegExp(`^(?:\\[\\[.*?\\]\\] )?(vertex|fragment|kernel) (\\w+) ${entryPoint}\\(([^{]*)\\)\\s*\\{`, 'm').exec(
      code,
    ) ?? [];
  if (!stage || !result) throw new Error(`There is no entry point ${entryPoint} in:\n${code}`);
  checkThreadgroupMemory(code);
  const membersOf = (struct: string): Declaration[] =>
    declarationsIn(new RegExp(`struct ${struct}\\s*\\{([^}]*)\\}`).exec(code)?.[1] ?? '');
  const ports = { input: [] as Port[], output: [] as Port[] };
  let stride = 0;

  /** Gives a variable registers, and returns the statements that copy it from them or to them. */
  function connect(space: StageVariable['space'], { type, name, attributes }: Declaration, path: string): string {
    const [, scalar = '', size = '1'] = /^([a-z]+)(\d)?$/.exec(type) ?? [];
    const location = /(?:attribute\(|user\(locn|color\()(\d+)/.exec(attributes)?.[1];
    const builtin = BUILTINS[/\w+/.exec(attributes)![0]] ?? (space === 'input' ? 'fragCoord' : 'position');
    const variable = {
      space,
      name,
      type: vectorType(SCALARS[scalar]!, Number(size)),
      slot: location ? Number(location) : builtin,
      flat: /\bflat\b/.test(attributes) || scalar !== 'float',
      fetched: space === 'input' && attributes.startsWith('color('),
    };
    ports[space].push({ variable, register: stride });
    return Array.from({ length: Number(size) }, (_, index) => {
      const [component, register] = [size === '1' ? path : `${path}[${index}]`, `registers[${stride++}]`];
      return space === 'input' ? `${component} = ${scalar}(${register});` : `${register} = ${component};`;
    }).join(' ');
  }

  const setUp = declarationsIn(parameters ?? '').map((parameter, index) => {
    const { type, attributes } = parameter;
    const [, table, slot] = /^(buffer|texture|sampler)\((\d+)\)$/.exec(attributes) ?? [];
    if (type.endsWith('*')) return `auto argument${index} = static_cast<${type}>(rig::storage(${slot}));`;
    if (table === 'buffer')
      return `auto& argument${index} = *static_cast<const ${type}*>(rig::buffer(${slot}, sizeof(${type})));`;
    if (table)
      return `${type} argument${index}; argument${index}.${table === 'texture' ? 'image = rig::image' : 'state = *rig::sampler'}(${slot});`;
    const copies =
      attributes === 'stage_in'
        ? membersOf(type).map((member) => connect('input', member, `argument${index}.${member.name}`))
        : [connect('input', parameter, `argument${index}`)];
    return `${type} argument${index}; ${copies.join(' ')}`;
  });
  const call = `${result === 'void' ? '' : 'auto result = '}${entryPoint}(${setUp.map((_, index) => `argument${index}`).join(', ')});`;
  const results = membersOf(result).map((member) => connect('output', member, `result.${member.name}`));
  return {
    inputs: ports.input,
    outputs: ports.output,
    stride,
    earlyFragmentTests: /\[\[ ?early_fragment_tests/.test(code),
    driver: `void drive(double* registers) {\n${[...setUp, call, ...results].join('\n')}\n}`,
  };
}
