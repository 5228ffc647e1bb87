import { POST_FORMATS, type ColorSpace, type PostFormat } from '@mordant/format';
import type { PostNode } from '@mordant/ir';
import { checkChoice, checkColorSpace, checkFileName, checkKeys } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { describeParams, param, type Params, type ParamValues } from '../param.js';
import type { None } from '../shaders/program.js';
import { captureSite } from '../site.js';
import type { Vec2, Vec4 } from '../values/types.js';

/** How a pass reads an image. Past its edge, the edge repeats. */
export interface ImageReader {
  /** At the pixel that is being drawn. It is filtered if the image has another size. */
  readonly color: Vec4;
  /** The image's size in pixels. */
  readonly size: Vec2<'uniform'>;
  /** Filtered between the four nearest pixels. */
  sample(uv: Vec2): Vec4;
  /** The one pixel that holds `uv`. */
  nearest(uv: Vec2): Vec4;
}

export type PostInputs = { readonly [name: string]: PostImage };

/** What a post pass's `fragment` receives. */
export interface PostPassContext<I extends PostInputs = PostInputs, P extends Params = Params> {
  readonly inputs: { readonly [Name in keyof I]: ImageReader };
  readonly params: ParamValues<P>;
  /** The centre of the pixel, from (0, 0) at the top left to (1, 1) at the bottom right. */
  readonly uv: Vec2;
  /** The size of the image that the pass draws, in pixels. */
  readonly size: Vec2<'uniform'>;
}

/** The options that every post pass has. */
export interface PostPassOptions {
  /** Its resolution, as a fraction of the screen's: 1, 1/2, 1/4 and so on to 1/64. Default: the first input's, or 1. */
  readonly scale?: number | undefined;
  /** Default: the chain's. */
  readonly format?: PostFormat | undefined;
  /** Gives it the parameter `enabled`. While that is off, it hands on its first input. Default: false. */
  readonly switchable?: boolean | undefined;
}

/** What `postPass` takes. */
export interface PostPassDefinition<I extends PostInputs, P extends Params> extends PostPassOptions {
  readonly inputs?: I;
  /** `srgb` if its result is encoded for a screen already. Default: as its first input, and a chain's are `linear`. */
  readonly colorSpace?: ColorSpace | undefined;
  /** The host sets them under the pass's name. */
  readonly params?: P;
  /** Returns the pixel's colour. */
  fragment(context: PostPassContext<I, P>): Vec4;
}

/** An input of a chain, or what a pass draws. */
export class PostImage {
  readonly site = captureSite();

  constructor(
    readonly name: string,
    readonly scale: number,
    /** Undefined where it is the chain's. */
    readonly format: PostFormat | undefined,
    /** Undefined for an input. */
    readonly pass?: DeclaredPass,
  ) {}
}

export interface DeclaredPass extends Pick<PostNode, 'bypass'> {
  readonly inputs: PostInputs;
  readonly colorSpace: ColorSpace;
  readonly params: Params;
  fragment(context: PostPassContext): Vec4;
}

/** Powers of two, so that every host and GPU rounds a size alike. */
const SCALES = [1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 1 / 32, 1 / 64];

export const checkFormat = (subject: string, format: PostFormat): PostFormat =>
  checkChoice(subject, format, Object.keys(POST_FORMATS) as PostFormat[]);

/** Returns `image` if it is an image of a post chain. Otherwise it fails at the caller's line. */
export function checkImage(subject: string, image: unknown): PostImage {
  if (image instanceof PostImage) return image;
  return fail(
    'bad-option',
    `${subject} must be an image of a post chain, but is ${describe(image)}.`,
    "Give one of the chain's inputs, or what a pass returns.",
  );
}

/** Declares a pass of a post chain, and returns the image that it draws. */
export function postPass<I extends PostInputs = None, P extends Params = None>(
  name: string,
  definition: PostPassDefinition<I, P>,
): PostImage {
  checkFileName('a pass', name);
  checkKeys(
    '`postPass`',
    definition,
    ['inputs', 'params', 'scale', 'format', 'colorSpace', 'switchable', 'fragment'],
    ['fragment'],
  );
  const { inputs = {}, params = {}, format, switchable = false } = definition;
  if (inputs instanceof PostImage || Array.isArray(inputs))
    fail('bad-option', "A pass's `inputs` need names.", 'Write them as `inputs: { source }`.');
  const [first] = Object.entries(inputs).map(([key, image]) => checkImage(`Input \`${key}\` of \`${name}\``, image));
  describeParams(params);
  if (checkChoice('`switchable`', switchable, [false, true])) checkSwitch(name, first, params);
  return new PostImage(
    name,
    checkChoice('`scale`', definition.scale ?? first?.scale ?? 1, SCALES),
    format === undefined ? undefined : checkFormat('`format`', format),
    {
      inputs,
      colorSpace: checkColorSpace(definition.colorSpace ?? first?.pass?.colorSpace ?? 'linear'),
      params: switchable ? { enabled: param.toggle(true), ...params } : params,
      bypass: switchable ? first!.name : undefined,
      fragment: (context) => definition.fragment(context as PostPassContext<I, P>),
    },
  );
}

function checkSwitch(name: string, first: PostImage | undefined, params: Params): void {
  if (!first)
    fail(
      'bad-option',
      `Pass \`${name}\` has no input to hand on while it is switched off.`,
      'Give it an input, or remove `switchable`.',
    );
  if ('enabled' in params)
    fail('duplicate-name', `The switch of pass \`${name}\` is its parameter \`enabled\`.`, 'Rename your own.');
}
