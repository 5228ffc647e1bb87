/** What saved values and a host's code depend on. Whatever the compiler chooses, a host reads from the manifest, so that is left out. */

import {
  LARGEST_FLOAT,
  rangeOfNumber,
  toCells,
  type BlockMember,
  type NumberParameter,
  type Parameter,
  type PostPlan,
  type SamplerState,
} from '@mordant/format';
import {
  arrayType,
  describeMembers,
  engineTexturesOf,
  interfaceOf,
  locatedValuesOf,
  presetsOf,
  samplersByTexture,
  sizeOf,
  UNSIZED,
  wordStrideOf,
  type ArrayType,
  type BuiltPass,
  type BuiltVariant,
  type Placement,
  type Shader,
} from '@mordant/ir';
import type { InterfacePart, PartKind, Trait } from '../report.js';
import { byName } from './baseline.js';
import { describePins, type Pins } from './describe-pins.js';

const part = (
  kind: PartKind,
  name: string,
  traits: InterfacePart['traits'],
  parts: readonly InterfacePart[] = [],
): InterfacePart => ({ kind, name, traits, ...(parts.length > 0 && { parts }) });

const toTrait = (value: unknown): Trait => (typeof value === 'object' ? JSON.stringify(value) : (value as Trait));

/** By path, down to what is not a plain object. */
function traitsOf(values: object, prefix = ''): [string, Trait][] {
  return Object.entries(values).flatMap(([key, value]: [string, unknown]) =>
    typeof value === 'object' && value !== null && !Array.isArray(value)
      ? traitsOf(value, `${prefix}${key}.`)
      : [[prefix + key, toTrait(value)]],
  );
}

export function interfaceOfShader(shader: Shader): InterfacePart[] {
  return [
    ...shader.parameters.fields.map((field) => describeParameter(field.name, field.parameter)),
    ...Object.entries(presetsOf(shader)).map(([preset, values]) =>
      part('preset', preset, Object.fromEntries(traitsOf(values))),
    ),
    ...(shader.kind === 'bake' ? [part('bake', shader.name, { ...shader.bake })] : []),
  ];
}

function describeParameter(path: string, parameter: Parameter): InterfacePart {
  const described = (traits: InterfacePart['traits'], parts?: InterfacePart[]) =>
    part('parameter', path, traits, parts);
  switch (parameter.kind) {
    case 'group':
      return described(
        { type: 'group' },
        parameter.fields.map((field) => describeParameter(`${path}.${field.name}`, field.parameter)),
      );
    case 'list':
      return described({ type: 'list', max: parameter.max, default: toTrait(parameter.default) }, [
        describeParameter(`${path}[]`, parameter.element),
      ]);
    case 'toggle':
      return described({ type: 'toggle', default: parameter.default });
    case 'color': {
      const { channels, colorSpace } = parameter;
      // A colour has several spellings, and a new spelling is no change.
      const spelt = toCells(parameter, undefined).map((channel) => Number(channel.toPrecision(5)));
      return described({ type: 'color', channels, colorSpace, default: toTrait(spelt) });
    }
    case 'number': {
      const [min = null, max = null] = rangeOfNumber(parameter).map((end) =>
        Math.abs(end) < LARGEST_FLOAT ? end : null,
      );
      return described({ type: typeOfNumber(parameter), min, max, default: toTrait(parameter.default) });
    }
  }
}

const typeOfNumber = ({ scalar, columns, rows }: NumberParameter): string =>
  columns > 1 ? `mat${columns}x${rows}<${scalar}>` : rows > 1 ? `vec${rows}<${scalar}>` : scalar;

/** A resource that several passes use is there once. */
export function interfaceOfVariant(built: BuiltVariant, pins: Pins): InterfacePart[] {
  const sampling = samplingIn(built.passes);
  const parts = built.passes.flatMap((pass) => [
    describePass(pass),
    ...describeAttributes(pass),
    ...describeResources(built, pass, sampling),
  ]);
  return [...new Map(parts.map((one) => [`${one.kind} ${one.name}`, one])).values(), ...describePins(built, pins)];
}

function describePass({ pass: { name, state }, stages }: BuiltPass): InterfacePart {
  if (stages.compute)
    return part('pass', name, { type: 'kernel', workgroupSize: toTrait(stages.compute.module.workgroupSize) });
  const targets = locatedValuesOf(interfaceOf(stages.fragment!.module).outputs).map(({ location, type }) =>
    part('output', `${location} of pass ${name}`, { type }),
  );
  const traits = Object.entries(state).map(([key, value]) => [key, value === null ? 'none' : toTrait(value)]);
  return part('pass', name, { type: 'draw', ...Object.fromEntries(traits) }, targets);
}

const describeAttributes = ({ stages: { vertex } }: BuiltPass): InterfacePart[] =>
  locatedValuesOf(vertex ? interfaceOf(vertex.module).inputs : []).map(({ name, ...traits }) =>
    part('attribute', name, traits),
  );

function describeResources(
  { shader, materialBlock }: BuiltVariant,
  pass: BuiltPass,
  sampling: Sampling,
): InterfacePart[] {
  const { blocks, textures, storageBuffers, storageTextures } = pass.resources;
  const stated = (placement: Placement | undefined): Placement | undefined =>
    shader.kind === 'foreign' ? placement : undefined;
  return [
    ...textures.map(({ name, resource: { dimension, depth, scalar, colorSpace, neutral, placement } }) =>
      part('texture', name, {
        type: [...(depth ? ['depth'] : []), ...(scalar ? [scalar] : []), dimension].join(' '),
        owner: engineTexturesOf(shader).includes(name) ? 'engine' : 'material',
        colorSpace: colorSpace!,
        neutral: toTrait(neutral),
        ...describeSampling(sampling.get(name)),
        ...stated(placement),
      }),
    ),
    ...blocks
      .filter(({ resource }) => resource !== materialBlock.variable)
      .map(({ name, resource: { type, placement, slot } }) =>
        part(
          'block',
          name,
          { bytes: sizeOf(type), ...placement, ...(slot !== undefined && { slot }) },
          describeLayout(name, describeMembers(type)),
        ),
      ),
    ...storageBuffers.map(({ name, resource: { type, element, isWritable, placement } }) =>
      part('storage', name, { type: describeBuffer(type, element), writable: isWritable, ...stated(placement) }),
    ),
    ...storageTextures.map(({ name, resource: { dimension, format, access, placement } }) =>
      part('storage', name, {
        type: `${access === 'write' ? '' : `${access} `}${dimension} ${format}`,
        ...stated(placement),
      }),
    ),
  ];
}

/** Where the host chooses the length, the stride is all that it must agree on. */
const describeBuffer = (type: ArrayType, element = type.element): string =>
  type.length === UNSIZED && element !== type.element
    ? `${type.name} of ${4 * wordStrideOf(arrayType(element, UNSIZED))} bytes each`
    : type.name;

/** A texture that no pass samples is only fetched from or measured, and needs no mipmaps. */
const describeSampling = (state: SamplerState | undefined): InterfacePart['traits'] =>
  state ? Object.fromEntries(traitsOf(state)) : { mipmap: 'none' };

/** By texture. */
type Sampling = ReadonlyMap<string, SamplerState | undefined>;

function samplingIn(passes: readonly BuiltPass[]): Sampling {
  const samplers = byName(passes.flatMap(({ resources }) => resources.samplers));
  const pairs = passes.flatMap((pass) => [...samplersByTexture(pass)]);
  return new Map(pairs.map(([texture, sampler]) => [texture, samplers.get(sampler)?.resource.state]));
}

const describeLayout = (path: string, layout: readonly BlockMember[]): InterfacePart[] =>
  layout.map(({ name, type, offset, stride, members = [] }) =>
    part(
      'member',
      `${path}.${name}`,
      { type, offset, ...(stride !== undefined && { stride }) },
      describeLayout(`${path}.${name}`, members),
    ),
  );

/** A chain's passes, and the textures between them, are the compiler's. Its host draws the inputs and gives the output. */
export function interfaceOfChain(lowered: readonly InterfacePart[], { targets, steps }: PostPlan): InterfacePart[] {
  const planned = new Set(steps.flatMap(({ reads }) => reads.map(({ texture }) => texture)));
  return [
    ...lowered.filter(({ kind, name }) => kind !== 'pass' && !(kind === 'texture' && planned.has(name))),
    ...targets.flatMap(({ name, role, format, scale }) =>
      role === 'intermediate' ? [] : [part(role, role === 'input' ? name : 'of the chain', { format, scale })],
    ),
  ];
}
