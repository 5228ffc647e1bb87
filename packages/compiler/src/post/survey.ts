/** Records each pass of a chain by itself, to learn what it really reads. */

import {
  bodiesOf,
  channelsOf,
  contains,
  isSample,
  needsDerivatives,
  positionOf,
  ShaderError,
  walkModule,
  type Instruction,
  type Module,
  type PostChainShader,
  type PostNode,
  type Program,
  type StepRequest,
  type Taps,
  type Variant,
} from '@mordant/ir';
import { Demand, liveCode } from '@mordant/passes';

export interface SurveyedNode extends PostNode {
  /** Only the reads that its result depends on. */
  readonly reads: ReadonlyMap<string, Taps>;
  readonly isAlphaRead: boolean;
  /** It compares neighbouring pixels, so it can run only at the pixel that is being drawn. */
  readonly takesDerivatives: boolean;
  /** It uses derivatives for more than the choice of a mip level. */
  readonly measuresSlopes: boolean;
}

export interface Survey {
  /** The nodes that the output depends on, by name, in dependency order. */
  readonly nodes: ReadonlyMap<string, SurveyedNode>;
  readonly output: SurveyedNode;
  /** The passes that the output does not depend on. */
  readonly dead: readonly string[];
  readonly opaque: readonly string[];
  /** The live fragment code of a step that might be made. */
  codeOf(step: Omit<StepRequest, 'opaque'>): Module;
}

const ALPHA = 1 << 3;

/** The survey works back from the output, since what a pass needs depends on whether its own alpha is read. */
export function surveyChain(shader: PostChainShader, variant: Variant, instrumented: boolean): Survey {
  const { graphs, keepsAlpha, record } = shader.chain;
  const declared = graphs.get(variant.tier)!.nodes;
  const request = { variant, without: [], instrumented, allSites: false };
  const liveFragmentOf = (program: Program): Module =>
    liveCode(program, { parameters: shader.parameterBlock }).fragment!;
  const isAlphaRead = new Map([[declared.at(-1)!.name, keepsAlpha]]);
  const nodes: SurveyedNode[] = [];
  for (const node of declared.toReversed()) {
    const wanted = isAlphaRead.get(node.name);
    if (wanted === undefined) continue;
    const found = {
      ...node,
      isAlphaRead: wanted,
      reads: new Map<string, Taps>(),
      takesDerivatives: false,
      measuresSlopes: false,
    };
    nodes.unshift(found);
    if (node.isInput) continue;
    const { program, taps } = record({ draws: node.name, inlined: [], opaque: wanted ? [] : [node.name] }, request);
    const fragment = liveFragmentOf(program);
    refuseDiscard(fragment, node);
    found.takesDerivatives = bodiesOf(fragment).some((body) => contains(body, needsDerivatives));
    found.measuresSlopes = bodiesOf(fragment).some((body) => contains(body, isSlope));
    for (const [name, channels] of channelsRead(fragment)) {
      if (!taps.has(name)) refuseShadowing(name, declared, node);
      else found.reads.set(name, taps.get(name)!);
      isAlphaRead.set(name, isAlphaRead.get(name) === true || (channels & ALPHA) !== 0);
    }
  }
  const opaque = nodes.filter((node) => !node.isAlphaRead).map(({ name }) => name);
  return {
    nodes: new Map(nodes.map((node) => [node.name, node])),
    output: nodes.at(-1)!,
    dead: declared.filter(({ name, isInput }) => !isInput && !isAlphaRead.has(name)).map(({ name }) => name),
    opaque,
    codeOf: (step) => liveFragmentOf(record({ ...step, opaque }, request).program),
  };
}

const isSlope = (instruction: Instruction): boolean => instruction.op === 'apply' && needsDerivatives(instruction);

/** The channels that are read of each texture, as a bit mask. */
function channelsRead(fragment: Module): Map<string, number> {
  const demand = new Demand(fragment.body);
  const channels = new Map<string, number>();
  walkModule(fragment, (read) => {
    if (isSample(read))
      channels.set(read.texture.name, (channels.get(read.texture.name) ?? 0) | channelsOf(read, demand.of(read)));
  });
  return channels;
}

function refuseDiscard(fragment: Module, { name, site }: PostNode): void {
  walkModule(fragment, (instruction) => {
    if (instruction.op !== 'discard') return;
    throw new ShaderError({
      code: 'post-discard',
      message: `Pass \`${name}\` discards a pixel, which would then show whatever its target last held.`,
      position: positionOf(instruction) ?? site.position(),
      fix: 'Return a colour for every pixel, choosing it with `select`.',
    });
  });
}

/** The plan would bind the image in the place of the author's texture. */
function refuseShadowing(texture: string, nodes: readonly PostNode[], { name, site }: PostNode): void {
  if (!nodes.some((node) => node.name === texture)) return;
  throw new ShaderError({
    code: 'duplicate-name',
    message: `Pass \`${name}\` reads a texture named \`${texture}\`, which is also an image of its chain.`,
    position: site.position(),
    fix: "List the image among the pass's `inputs`, or give the texture another name.",
  });
}
