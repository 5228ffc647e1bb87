/** Where an overlay's layer is sampled. All of it is in full precision. */

import {
  atan,
  cos,
  dFdx,
  dFdy,
  dot,
  f32,
  fract,
  length,
  param,
  radians,
  round,
  select,
  sin,
  vec2,
  type None,
  type ParamValues,
  type PixelContext,
  type Vec2,
} from '@mordant/dsl/public';

type Pixel = Omit<PixelContext<None>, 'params'>;

/** The world's planes are seen from +Z, from above and from +X, the right way up. */
const SPACES = {
  uv: ({ geometry }) => geometry.uv,
  uv2: ({ geometry }) => geometry.uv2,
  screen: ({ geometry, viewport }) => vec2(geometry.fragCoord.xy / viewport()),
  worldXY: ({ geometry }) => vec2(geometry.position.xy * vec2(1, -1)),
  worldXZ: ({ geometry }) => geometry.position.xz,
  worldZY: ({ geometry }) => vec2(-geometry.position.zy),
} satisfies Record<string, (pixel: Pixel) => Vec2>;

/** The coordinates in which an overlay's layer is placed. */
export type OverlaySpace = keyof typeof SPACES;

export const OVERLAY_SPACES = Object.keys(SPACES) as OverlaySpace[];
export const OVERLAY_WARPS = ['none', 'radial', 'polar'] as const;

export interface Placement {
  readonly space: OverlaySpace;
  readonly warp: (typeof OVERLAY_WARPS)[number];
  readonly scrolls: boolean;
}

export const TRANSFORM_PARAMS = {
  /** What it turns, grows and warps about. */
  pivot: param.vec2([0.5, 0.5]),
  /** In degrees. The picture turns anticlockwise. */
  rotation: param.float(0, { min: -360, max: 360 }),
  /** Scales the coordinates, so at 2 the picture is half the size. */
  scale: param.vec2([1, 1], { min: -4096, max: 4096 }),
  offset: param.vec2([0, 0]),
  /** Added to the offset each second. */
  scroll: param.vec2([0, 0], { min: -64, max: 64 }),
  /** The strength of a radial warp: the coordinates grow by this much times the squared distance from the pivot. */
  bulge: param.float(1, { min: -16, max: 16 }),
};

type Transform = ParamValues<typeof TRANSFORM_PARAMS>;

export interface Coordinates {
  readonly uv: Vec2;
  /** How they change to the next pixel across and down, without the jump of a polar warp. */
  readonly across: Vec2;
  readonly down: Vec2;
}

/** `repeats` says whether a shift by two whole pictures changes nothing. */
export function overlayCoordinates(
  { space, warp, scrolls }: Placement,
  transform: Transform,
  pixel: Pixel,
  repeats: boolean,
): Coordinates {
  const { pivot, scale } = transform;
  const angle = radians(transform.rotation);
  // Rows, scaled before they meet the pixel, so that all of this is done on the CPU.
  const stretch = warp === 'polar' ? vec2(1) : scale;
  const rows = [vec2(cos(angle), -sin(angle)) * stretch.x, vec2(sin(angle), cos(angle)) * stretch.y] as const;
  const turned = (point: Vec2): Vec2 => vec2(dot(rows[0], point), dot(rows[1], point));
  const offset = scrolls
    ? vec2(transform.offset + scrolled(vec2(transform.scroll * pixel.time()), repeats))
    : transform.offset;
  const point = SPACES[space](pixel);
  if (warp === 'polar') return polar(turned(vec2(point - pivot)), scale, offset);
  const uv =
    warp === 'radial'
      ? vec2(turned(bulged(vec2(point - pivot), transform)) + (pivot + offset))
      : vec2(turned(point) + (pivot - turned(pivot) + offset));
  return { uv, across: dFdx(uv), down: dFdy(uv) };
}

/** Time is large, and would swallow the low bits of the coordinates. This is the same for all pixels, so it makes no seam. */
const scrolled = (distance: Vec2, repeats: boolean): Vec2 => (repeats ? vec2(fract(distance * 0.5) * 2) : distance);

const bulged = (point: Vec2, { bulge }: Transform): Vec2 => vec2(point * (dot(point, point) * bulge + 1));

/** Across is the angle, clockwise from the left. Down is the distance, which is 1 at the edge of the unit square. */
function polar(point: Vec2, scale: Vec2, offset: Vec2): Coordinates {
  const radius = length(point).named('radius');
  const turns = f32(atan(point.y, select(radius > 0, point.x, 1)) * (0.5 / Math.PI) + 0.5).named('turns');
  const unrolled = vec2(turns, radius * 2);
  // Where the angle jumps by a whole turn, the hardware would choose the smallest mip level and draw a line.
  const unwrapped = (change: Vec2): Vec2 => vec2(vec2(change.x - round(change.x), change.y) * scale);
  return { uv: vec2(unrolled * scale + offset), across: unwrapped(dFdx(unrolled)), down: unwrapped(dFdy(unrolled)) };
}
