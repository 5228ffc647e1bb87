/**
 * The entry points of a Custom Function node in Unity's Shader Graph. The node calls `NAME_float` or `NAME_half` with its
 * input ports and then its output ports, by position. A port holds floats, a square matrix or a texture, so the rest is taken apart.
 */

import { capitalised, partTypes, VOID, type Signature, type Type } from '@mordant/ir';
import type { HlslPrinter } from '../hlsl/printer.js';
import { numericName } from '../hlsl/types.js';
import { indent } from '../text/dialect.js';
import type { Names } from '../text/names.js';
import type { TextureNames } from './include-file.js';

export const NODE_PRECISIONS = ['float', 'half'] as const;

/** Nobody would add more to a node by hand. */
const MAX_PORTS = 64;

/** The port and the struct that stand for each kind of texture. */
const TEXTURE_PORTS: Partial<Record<string, readonly [string, string]>> = {
  '2d': ['Texture 2D', 'UnityTexture2D'],
  '2d-array': ['Texture 2D Array', 'UnityTexture2DArray'],
  '3d': ['Texture 3D', 'UnityTexture3D'],
  cube: ['Cubemap', 'UnityTextureCube'],
};

interface Port {
  readonly name: string;
  readonly type: Type;
}

const fitsPort = (type: Type): boolean =>
  type.kind === 'vector' || (type.kind === 'matrix' && type.columns === type.rows);

/** Even a Boolean port is a float in the graph's code. */
const portType = (type: Type, precision: string): string => numericName(type).replace(/^[a-z]+/, precision);

function portLabel(type: Type): string {
  if (type.kind !== 'vector') return `Matrix ${partTypes(type).length}`;
  return type.size > 1 ? `Vector ${type.size}` : type.scalar === 'bool' ? 'Boolean' : 'Float';
}

function fromPort({ name, type }: Port): string {
  if (type.kind !== 'vector' || type.scalar === 'f32') return name;
  return type.scalar === 'bool' ? `${name} != 0.0` : `(${numericName(type)})round(${name})`;
}

export class GraphNode {
  /** What the node's Name field must hold. */
  readonly name: string;
  private readonly names: Names;
  private readonly inputs: Port[] = [];
  private readonly outputs: (Port & { readonly value: string })[] = [];
  private readonly lines: string[] = [];

  constructor(
    private readonly printer: HlslPrinter,
    private readonly identifier: string,
    private readonly signature: Signature,
    private readonly textures: readonly TextureNames[],
  ) {
    this.name = identifier.replace(/_$/, '');
    this.names = printer.names.inner();
  }

  obstacle(): { message: string; fix: string } | undefined {
    const { parameters, result } = this.signature;
    if (result === VOID) return { message: 'a node needs an output', fix: 'For a graph, give it a result.' };
    const texture = this.textures.find(({ texture }) => texture.scalar || !TEXTURE_PORTS[texture.dimension]);
    if (texture)
      return {
        message: `no port holds a texture of the kind of \`${texture.name}\``,
        fix: 'For a graph, pass the texels as arguments.',
      };
    const count = [...parameters.map(({ type }) => type), result].reduce((sum, type) => sum + portCount(type), 0);
    if (count > MAX_PORTS)
      return {
        message: `it would need ${count} ports`,
        fix: `For a graph, wrap it in a function with at most ${MAX_PORTS}.`,
      };
    return undefined;
  }

  print(): string[] {
    this.connect();
    const { inputs, outputs, textures } = this;
    const labelled = (ports: readonly Port[]): string[] =>
      ports.map(({ name, type }) => `${name} (${portLabel(type)})`);
    const kinds = textures.map(({ texture, name }) => [name, ...TEXTURE_PORTS[texture.dimension]!] as const);
    const definitions = NODE_PRECISIONS.flatMap((precision) => {
      const parameters = [
        ...inputs.map(({ name, type }) => `${portType(type, precision)} ${name}`),
        ...kinds.map(([name, , struct]) => `${struct} ${name}`),
        ...outputs.map(({ name, type }) => `out ${portType(type, precision)} ${name}`),
      ];
      const results = outputs.map(({ name, type, value }) =>
        portType(type, precision) === numericName(type)
          ? `${name} = ${value};`
          : `${name} = (${portType(type, precision)})${value};`,
      );
      return [
        `void ${this.name}_${precision}(${parameters.join(', ')}) {`,
        ...indent([...this.lines, ...results]),
        '}',
      ];
    });
    return [
      `// For a Custom Function node in Shader Graph with the name ${this.name}, and these ports in this order.`,
      `// Inputs: ${[...labelled(inputs), ...kinds.map(([name, label]) => `${name} (${label})`)].join(', ') || 'none'}`,
      `// Outputs: ${labelled(outputs).join(', ')}`,
      // Elsewhere than in Unity those structs do not exist.
      ...(textures.length > 0 ? ['#ifdef UNITY_TEXTURE_INCLUDED', ...definitions, '#endif'] : definitions),
    ];
  }

  private connect(): void {
    const { parameters, result } = this.signature;
    const args = parameters.map(({ name, type }) => {
      const value = this.gather(name, type);
      return type.kind === 'struct' || type.kind === 'array' ? this.define(name, type, value) : value;
    });
    for (const { name, samplerName } of this.textures)
      args.push(`${name}.tex`, ...(samplerName ? [`${name}.samplerstate`] : []));
    const call = `${this.identifier}(${args.join(', ')})`;
    if (fitsPort(result)) this.scatter('result', result, call);
    else this.scatter(result.kind === 'struct' ? '' : 'result', result, this.define('results', result, call));
  }

  private define(wanted: string, type: Type, value: string): string {
    const name = this.names.claim(wanted);
    this.lines.push(`${this.printer.declare(type, name)} = ${value};`);
    return name;
  }

  /** Adds the input ports of a value, and gives the expression that puts it together. */
  private gather(wanted: string, type: Type): string {
    if (fitsPort(type)) {
      this.inputs.push({ name: this.names.claim(wanted), type });
      return fromPort(this.inputs.at(-1)!);
    }
    const parts = partTypes(type).map((part, index) => this.gather(nameOfPart(wanted, type, index), part));
    return type.kind === 'matrix' ? `${numericName(type)}(${parts.join(', ')})` : `{${parts.join(', ')}}`;
  }

  private scatter(wanted: string, type: Type, value: string): void {
    if (fitsPort(type)) return void this.outputs.push({ name: this.names.claim(wanted), type, value });
    partTypes(type).forEach((part, index) => {
      const access = type.kind === 'struct' ? `.${this.printer.types.members.of(type, index)}` : `[${index}]`;
      this.scatter(nameOfPart(wanted, type, index), part, value + access);
    });
  }
}

function nameOfPart(whole: string, type: Type, index: number): string {
  if (type.kind !== 'struct') return `${whole}${type.kind === 'matrix' ? 'Row' : ''}${index}`;
  const { name } = type.members[index]!;
  return whole === '' ? name : whole + capitalised(name);
}

function portCount(type: Type): number {
  if (type.kind === 'array') return type.length * portCount(type.element);
  return fitsPort(type) ? 1 : partTypes(type).reduce((sum, part) => sum + portCount(part), 0);
}
