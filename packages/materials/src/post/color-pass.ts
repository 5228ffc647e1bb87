import { checkImage, checkKeys, postPass, vec4 } from '@mordant/dsl/public';
import type { Params, PostImage, PostPassContext, PostPassOptions, Vec3 } from '@mordant/dsl/public';

/** The options of a post pass that only changes colours. */
export interface ColorPassOptions extends Omit<PostPassOptions, 'scale'> {
  /** The name of the pass, and so of its parameters. Default: the function's name. */
  readonly name?: string;
}

type Context<P extends Params> = PostPassContext<{ readonly image: PostImage }, P>;

/** A pass that changes the colour of one image, and keeps its alpha and size. `ownOptions` are the caller's. */
export function colorPass<P extends Params>(
  kind: string,
  image: PostImage,
  options: ColorPassOptions,
  definition: {
    readonly ownOptions?: readonly string[];
    readonly colorSpace?: 'srgb' | 'linear';
    readonly params: P;
    color(context: Context<P>): Vec3;
  },
): PostImage {
  checkImage(`What \`${kind}\` is given`, image);
  checkKeys(`\`${kind}\``, options, ['name', 'format', 'switchable', ...(definition.ownOptions ?? [])]);
  const { name = kind, format, switchable } = options;
  return postPass(name, {
    inputs: { image },
    params: definition.params,
    colorSpace: definition.colorSpace,
    format,
    switchable,
    fragment: (context) => vec4(definition.color(context), context.inputs.image.color.a),
  });
}
