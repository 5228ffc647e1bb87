/** From the image that a chain's callback returned to the list of all that it depends on. */

import type { PostFormat } from '@mordant/format';
import { MAIN_PASS, type PostNode } from '@mordant/ir';
import { checkDistinct } from '../declarations.js';
import { fail } from '../errors.js';
import { describeParams, param, type Param, type Params } from '../param.js';
import { texture2d, type Texture2d } from '../texture.js';
import type { DeclaredPass, PostImage } from './pass.js';

/** An image within one tier of one chain. */
export interface PlacedImage {
  readonly node: PostNode;
  readonly pass: DeclaredPass | undefined;
  readonly texture: Texture2d;
}

export interface ChainImages {
  readonly inputs: readonly PostImage[];
  readonly format: PostFormat;
  readonly outputFormat: PostFormat;
}

const MAX_PASSES = 64;

/** By name, with each after all that it reads. */
export function placeImages(output: PostImage, chain: ChainImages): Map<string, PlacedImage> {
  checkOutput(output, chain.outputFormat);
  const images = new Set<PostImage>();
  const visit = (image: PostImage, depth: number): void => {
    if (images.has(image)) return;
    if (Math.max(depth, images.size - chain.inputs.length) >= MAX_PASSES)
      fail('too-large', `This chain has more than ${MAX_PASSES} passes.`, 'Do more in each, or make two chains.');
    for (const input of Object.values(image.pass?.inputs ?? {})) visit(input, depth + 1);
    images.add(checkPlace(image, chain.inputs));
  };
  for (const input of chain.inputs) visit(input, 0);
  visit(output, 0);
  checkDistinct('pass or input', [...images]);
  return new Map(
    [...images].map((image) => [
      image.name,
      place(image, image === output ? chain.outputFormat : (image.format ?? chain.format)),
    ]),
  );
}

function place({ name, site, scale, pass }: PostImage, format: PostFormat): PlacedImage {
  const colorSpace = format === 'rgba8unorm-srgb' ? 'srgb' : 'linear';
  return {
    node: { name, site, scale, format, isInput: !pass, bypass: pass?.bypass },
    pass,
    texture: texture2d(name, { colorSpace, wrap: 'clamp-to-edge', mipmap: 'none', neutral: [0, 0, 0, 1] }),
  };
}

function checkPlace(image: PostImage, inputs: readonly PostImage[]): PostImage {
  const { name, site, pass } = image;
  if (!pass && !inputs.includes(image))
    fail('bad-option', `\`${name}\` is an input of another chain.`, 'Use the inputs that `build` is given.');
  if (name === MAIN_PASS)
    fail('bad-name', `\`${MAIN_PASS}\` is the name of a chain's last step.`, 'Choose another name.', { site });
  return image;
}

function checkOutput({ name, site, scale, format, pass }: PostImage, outputFormat: PostFormat): void {
  if (!pass) fail('bad-output', `\`build\` returned the input \`${name}\`, so the chain does nothing.`, 'Add a pass.');
  if (scale !== 1)
    fail('bad-output', `The last pass, \`${name}\`, has a scale of ${scale}.`, 'Give it `scale: 1`.', { site });
  if (pass.colorSpace === 'srgb' && outputFormat === 'rgba8unorm-srgb') {
    fail(
      'bad-output',
      `The result of \`${name}\` is encoded as sRGB already, and the output's format would encode it again.`,
      "Give `toneMapping` the option `output: 'linear'`, or make the output `rgba8unorm`. If a pass decodes it, give that pass `colorSpace: 'linear'`.",
      { site },
    );
  }
  if (format !== undefined && format !== outputFormat) {
    fail(
      'bad-output',
      `The last pass, \`${name}\`, asks for ${format}, but the chain's output is ${outputFormat}.`,
      "Remove its `format`, or state the chain's as `output: { format }`.",
      { site },
    );
  }
}

/** A group for each pass that has parameters. Tiers share their values, so they must agree on what each one is. */
export function gatherParams(images: readonly PlacedImage[]): Params {
  const groups = new Map<string, Map<string, Param>>();
  const spell = (declared: Param): string => JSON.stringify(describeParams({ declared }));
  for (const { node, pass } of images) {
    for (const [name, declared] of Object.entries(pass?.params ?? {})) {
      const group = groups.get(node.name) ?? new Map<string, Param>();
      if (spell(group.get(name) ?? declared) !== spell(declared)) {
        fail(
          'bad-parameter',
          `\`${node.name}.${name}\` is declared differently in two tiers, which share their values.`,
          'Declare it alike in both, or give one of the passes another name.',
          { site: node.site },
        );
      }
      groups.set(node.name, group.set(name, declared));
    }
  }
  return Object.fromEntries([...groups].map(([name, group]) => [name, param.group(Object.fromEntries(group))]));
}
