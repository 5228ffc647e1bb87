import {
  checkChoice,
  checkKeys,
  lookupTable,
  max,
  sqrt,
  vec3,
  type Bake,
  type None,
  type Params,
  type ParamValues,
  type Vec3,
} from '@mordant/dsl/public';

/** The options of `gradingTable`. */
export interface GradingTableOptions<P extends Params> {
  /** Texels a side. Default: 16. */
  readonly size?: number;
  readonly params?: P;
  /** Maps a linear colour from 0 to 1, as tone mapping leaves it, to a linear colour. */
  grade(color: Vec3, params: ParamValues<P>): Vec3;
}

/** A baked colour grade. */
export interface GradingTable {
  /** It is built with each shader that applies it. */
  readonly table: Bake;
  /** One sample, however much `grade` does. */
  apply(this: void, color: Vec3): Vec3;
}

/**
 * Bakes a colour grade to a 3D table. The table maps square roots to square roots, so shadows get more texels, and a
 * grade that changes nothing is exact.
 */
export function gradingTable<P extends Params = None>(name: string, options: GradingTableOptions<P>): GradingTable {
  checkKeys('`gradingTable`', options, ['size', 'params', 'grade'], ['grade']);
  checkChoice('The type of `grade`', typeof options.grade, ['function']);
  const { size = 16, params } = options;
  const table = lookupTable(name, {
    inputs: { red: { size }, green: { size }, blue: { size } },
    returns: vec3,
    params,
    body: ({ red, green, blue }, values) => rootOf(options.grade(squareOf(vec3(red, green, blue)), values)),
  });
  return {
    table,
    apply(color) {
      const { r: red, g: green, b: blue } = rootOf(color);
      return squareOf(table.lookup({ red, green, blue }));
    },
  };
}

const rootOf = (color: Vec3): Vec3 => sqrt(max(color, 0));
const squareOf = (color: Vec3): Vec3 => vec3(color * color);
