/**
 * Turns GLSL as WebGL takes it into Vulkan's: inputs and outputs get locations, textures and blocks get bindings, and loose
 * uniforms are gathered in a block. All of these go in the order of their declarations.
 */

import type { Stage } from '@mordant/format';
import { ShaderError } from '@mordant/ir';
import { fault, unsupported } from '../text/source.js';
import type { Token } from '../text/tokens.js';
import {
  Constants,
  has,
  isSampler,
  parseDeclaration,
  splitTopLevel,
  tokensAt,
  typeNameOf,
  type Declaration,
  type Declarator,
} from './declarations.js';
import { DRAW_BUFFERS, marked, unmarked } from './vocabulary.js';

/** Each stage is translated separately, so each has its own bindings and its own block. */
const STAGE_RESOURCES = {
  fragment: { firstBinding: 0, block: 'Uniforms' },
  compute: { firstBinding: 0, block: 'Uniforms' },
  vertex: { firstBinding: 64, block: 'VertexUniforms' },
};

interface Span {
  readonly first: number;
  readonly count: number;
}

export interface Placed {
  readonly tokens: readonly Token[];
  /** The locations of each varying, by the author's name. */
  readonly varyings: ReadonlyMap<string, Span>;
}

/** `given` has the locations at which the vertex stage writes its varyings. */
export function placeDeclarations(
  tokens: readonly Token[],
  stage: Stage,
  given: Placed['varyings'] | undefined,
): Placed {
  return new Placer(stage, given).place(tokens);
}

class Placer {
  private readonly varyings = new Map<string, Span>();
  private readonly constants = new Constants();
  private readonly structSizes = new Map<string, number>();
  private readonly taken = { in: new Set<number>(), out: new Set<number>(), binding: new Set<number>() };
  private readonly members: Token[] = [];
  /** The defaults so far: a precision for `float` and for `int`, and the order of matrices in blocks. */
  private readonly precisions = new Map<string, Token>();
  private matrixOrder: readonly Token[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly given: Placed['varyings'] | undefined,
  ) {}

  place(tokens: readonly Token[]): Placed {
    const items = itemsOf(tokens);
    for (const { declaration } of items) if (declaration) this.survey(declaration);
    for (const { first, count } of this.given?.values() ?? []) reserve(this.taken.in, first, count);
    const { firstBinding, block } = STAGE_RESOURCES[this.stage];
    const hasLoose = items.some(({ declaration }) => declaration && isLoose(declaration));
    const binding = takeFree(this.taken.binding, firstBinding, Number(hasLoose));

    // The block needs the structs and constants that its members name, and anything else may need the block.
    const [early, afresh, late]: [Token[], Token[], Token[]] = [[], [], []];
    for (const { item, declaration } of items) {
      if (item[0]!.text === 'precision' && item.length === 4) {
        // A precision statement applies from here on in both parts, and the later part starts afresh.
        this.precisions.set(item[2]!.text, item[1]!);
        early.push(...item);
        late.push(...item);
        afresh.push(...item.with(1, { ...item[1]!, text: 'highp' }));
        continue;
      }
      const placed = (declaration && this.placeOne(declaration)) ?? item;
      for (const token of placed) (declaration && namesTypes(declaration, item) ? early : late).push(token);
      const struct =
        declaration && isLoose(declaration) && typeNameOf(declaration) === 'struct' ? declaration.type : [];
      if (struct.length > 0) early.push(...struct, ...tokensAt(item[0]!, ';'));
    }
    const [first] = this.members;
    const opening = first ? tokensAt(first, `layout(std140, binding = ${binding}) uniform ${block} {`) : [];
    const gathered = first ? [...opening, ...this.members, ...tokensAt(first, '};')] : [];
    return { tokens: declareOldOutputs([...early, ...afresh, ...gathered, ...late]), varyings: this.varyings };
  }

  /** Records sizes, and the locations and bindings that the author has chosen. */
  private survey(declaration: Declaration): void {
    this.constants.note(declaration);
    const { type, declarators } = declaration;
    if (typeNameOf(declaration) === 'struct') this.structSizes.set(type[1]!.text, this.locationsOfType(declaration));
    const [direction, location, binding] = [
      this.directionOf(declaration),
      this.stated(declaration, 'location'),
      this.stated(declaration, 'binding'),
    ];
    if (binding !== undefined) this.taken.binding.add(binding);
    if (direction && location !== undefined && declarators[0])
      reserve(this.taken[direction], location, this.locationsOf(declaration, declarators[0]));
  }

  /** Returns undefined for a declaration that can stay as it is. */
  private placeOne(declaration: Declaration): Token[] | undefined {
    const { type, declarators } = declaration;
    const direction = this.directionOf(declaration);
    // It is what Vulkan's GLSL means anyway, so glslang would drop it.
    const origin = declaration.layout.flat().find(({ text }) => text === 'origin_upper_left');
    if (origin) throw new ShaderError(unsupported('`origin_upper_left`', origin.position));
    if (isImage(declaration)) return undefined;
    if (isLoose(declaration)) return this.gather(declaration);
    if (!direction && !has(declaration, 'uniform')) return undefined;
    if (direction && !needsLocation(declaration)) return undefined;
    if (!direction && !isSampler(declaration)) {
      const order = declaration.layout.findLast(([word]) => word?.text.endsWith('_major')) ?? this.matrixOrder;
      if (type.length === 0) {
        this.matrixOrder = order;
        return [];
      }
      const layout = ['std140', ...order.map(({ text }) => text), `binding = ${this.bindingFor(declaration, 1)}`];
      return respell(declaration, layout.join(', '), 'uniform', declarators[0]);
    }
    return (declarators.length > 0 ? declarators : [undefined]).flatMap((declarator) => {
      const layout = direction
        ? `location = ${this.locationFor(declaration, declarator, direction)}`
        : `binding = ${this.bindingFor(declaration, this.constants.lengthOf(declaration, declarator))}`;
      return respell(declaration, layout, direction ?? 'uniform', declarator);
    });
  }

  private gather(declaration: Declaration): Token[] {
    const type = typeNameOf(declaration) === 'struct' ? declaration.type.slice(1, 2) : declaration.type;
    const [, integer, float] = /^(?:(u?int|[iu]vec\d)|(float|vec\d|mat\d.*))$/.exec(type[0]!.text) ?? [];
    const precision = this.precisions.get(integer ? 'int' : float ? 'float' : '');
    for (const { name, tokens } of declaration.declarators) {
      if (tokens.some(({ text }) => text === '='))
        throw new ShaderError(
          unsupported('a uniform with an initial value', name.position, 'Let the host set it, or make it `const`.'),
        );
      this.members.push(...tokensAt(name, precision?.text ?? ''), ...type, ...tokens, ...tokensAt(name, ';'));
    }
    return [];
  }

  private directionOf(declaration: Declaration): 'in' | 'out' | undefined {
    if (this.stage === 'compute') return undefined;
    if (has(declaration, 'varying')) return this.stage === 'vertex' ? 'out' : 'in';
    return has(declaration, 'in', 'attribute') ? 'in' : has(declaration, 'out') ? 'out' : undefined;
  }

  private stated({ layout }: Declaration, key: string): number | undefined {
    const [word, , ...value] = layout.find(([first]) => first?.text === key) ?? [];
    return word && this.constants.evaluate(word, value);
  }

  private bindingFor(declaration: Declaration, count: number): number {
    return (
      this.stated(declaration, 'binding') ??
      takeFree(this.taken.binding, STAGE_RESOURCES[this.stage].firstBinding, count)
    );
  }

  private locationFor(declaration: Declaration, declarator: Declarator | undefined, direction: 'in' | 'out'): number {
    const isVarying = (direction === 'out') === (this.stage === 'vertex');
    // A block goes by its own name, not by its instance's.
    const key =
      declaration.type.at(-1)!.text === '}' && typeNameOf(declaration) !== 'struct'
        ? typeNameOf(declaration)
        : declarator?.name.text;
    const name = unmarked(key ?? '');
    const count = this.locationsOf(declaration, declarator);
    const first =
      this.stated(declaration, 'location') ??
      (isVarying ? this.given?.get(name)?.first : undefined) ??
      takeFree(this.taken[direction], 0, count);
    if (isVarying) this.varyings.set(name, { first, count });
    return first;
  }

  private locationsOf(declaration: Declaration, declarator: Declarator | undefined): number {
    return this.locationsOfType(declaration) * this.constants.lengthOf(declaration, declarator);
  }

  private locationsOfType(declaration: Declaration): number {
    const { type } = declaration;
    const name = typeNameOf(declaration);
    const opening = type.findIndex(({ text }) => text === '{');
    if (opening < 0) return this.structSizes.get(name) ?? Number(/^(?:f16)?mat(\d)/.exec(name)?.[1] ?? 1);
    const closing = type.findLastIndex(({ text }) => text === '}');
    const members = splitTopLevel(type.slice(opening + 1, closing)).map((member) =>
      parseDeclaration(member.slice(0, -1)),
    );
    return members.reduce(
      (sum, member) => member.declarators.reduce((more, one) => more + this.locationsOf(member, one), sum),
      0,
    );
  }
}

const itemsOf = (tokens: readonly Token[]): { item: Token[]; declaration: Declaration | undefined }[] =>
  splitTopLevel(tokens).map((item) => ({
    item,
    declaration: item.at(-1)!.text === ';' ? parseDeclaration(item.slice(0, -1)) : undefined,
  }));

/** Whether it has a declaration that GL takes and Vulkan does not. */
export const needsPlacing = (tokens: readonly Token[]): boolean =>
  itemsOf(tokens).some(({ declaration }) => {
    if (!declaration || declaration.type.length === 0) return false;
    const states = (key: string): boolean =>
      [...declaration.layout.flat(), ...declaration.type].some(({ text }) => text === key);
    if (has(declaration, 'uniform')) return isLoose(declaration) || !states('binding');
    return has(declaration, 'in', 'out', 'attribute', 'varying') && needsLocation(declaration) && !states('location');
  });

/** A mode of the whole stage needs no location, and nor does a built-in that is declared again. */
const needsLocation = (declaration: Declaration): boolean =>
  declaration.type.length > 0 &&
  ![typeNameOf(declaration), declaration.declarators[0]?.name.text].some((name) => name?.startsWith('gl_'));

const isImage = (declaration: Declaration): boolean =>
  /^[iu]?image(?:[123]D|Cube|Buffer)/.test(typeNameOf(declaration));

const isLoose = (declaration: Declaration): boolean =>
  has(declaration, 'uniform') &&
  !isSampler(declaration) &&
  !isImage(declaration) &&
  declaration.declarators.length > 0 &&
  (typeNameOf(declaration) === 'struct' || declaration.type.at(-1)!.text !== '}');

const namesTypes = (declaration: Declaration, [first]: readonly Token[]): boolean =>
  has(declaration, 'const') || (first!.text === 'struct' && declaration.declarators.length === 0);

/** More locations or bindings than any platform has. */
const MAX_PLACES = 1024;

function reserve(taken: Set<number>, first: number, count: number): number {
  for (let offset = 0; offset < Math.min(count, MAX_PLACES); offset++) taken.add(first + offset);
  return first;
}

function takeFree(taken: Set<number>, lowest: number, count: number): number {
  let first = lowest;
  for (let offset = 0; offset < Math.min(count, MAX_PLACES); offset++)
    if (taken.has(first + offset)) [first, offset] = [first + offset + 1, -1];
  return reserve(taken, first, count);
}

const STORAGE = new Set(['uniform', 'attribute', 'varying', 'in', 'out']);

/** The layout qualifiers that this file rewrites. All others stay, for glslang or the SPIR-V reader to check. */
const RESTATED = /^(?:location|binding|std140|shared|packed|(?:row|column)_major|)$/;

function respell(
  { layout: stated, qualifiers, type }: Declaration,
  layout: string,
  storage: string,
  declarator: Declarator | undefined,
): Token[] {
  const at = declarator?.name ?? type[0]!;
  const others = qualifiers.filter(({ text }) => !STORAGE.has(text));
  const kept = stated.filter(([word]) => !RESTATED.test(word?.text ?? ''));
  return [
    ...tokensAt(at, `layout(${[layout, ...kept.map((part) => part.map(({ text }) => text).join(' '))].join(', ')})`),
    ...others,
    ...tokensAt(at, storage),
    ...type,
    ...(declarator?.tokens ?? []),
    ...tokensAt(at, ';'),
  ];
}

/** Version 1.00 has its outputs built in. */
function declareOldOutputs(tokens: readonly Token[]): readonly Token[] {
  const uses = tokens.flatMap((token, index) =>
    /^gl_Frag(?:Color|Data)$/.test(token.text) ? [{ token, index: tokens.slice(index + 2, index + 4) }] : [],
  );
  const first = uses[0]?.token;
  if (!first) return tokens;
  const other = uses.find(({ token }) => token.text !== first.text)?.token;
  if (other)
    fault(
      'glsl',
      'A shader writes either `gl_FragColor` or `gl_FragData`, not both.',
      other.position,
      'Use one of them.',
    );
  const count = uses.reduce(
    (most, { index: [number, close] }) =>
      Math.max(most, number?.kind === 'number' && close?.text === ']' ? Number(number.text) + 1 : DRAW_BUFFERS),
    1,
  );
  const name = marked(`frag${first.text.slice('gl_Frag'.length)}`) + '_';
  const declaration = tokensAt(
    first,
    `layout(location = 0) out highp vec4 ${name}${first.text === 'gl_FragData' ? `[${count}]` : ''};`,
  );
  return [...declaration, ...tokens.map((token) => (token.text === first.text ? { ...token, text: name } : token))];
}
