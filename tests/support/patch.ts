/** Materials on a flat patch that fills the picture, seen straight on, where every input can be chosen. */

import { material } from 'mordant';
import { render } from 'mordant/compiler';
import { defaultEngine } from 'mordant/materials';
import { expect } from 'vitest';

/** X and Y are clip space, and Z from 1 to -1 is depth from 0 to 1. */
export const ORTHOGRAPHIC = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -0.5, 0, 0, 0, 0.5, 1];

// prettier-ignore
const CORNERS = [[0, 0], [0, 1], [1, 0], [1, 0], [0, 1], [1, 1]];

/** `constant` gives attributes that are the same at every corner. From the back, the winding is reversed. */
export function patch({ back = false, half = 1, ...constant } = {}) {
  const corners = back ? CORNERS.toReversed() : CORNERS;
  const defaults = { normal: [0, 0, back ? -1 : 1], tangent: [1, 0, 0, 1], color: [1, 1, 1, 1], ...constant };
  return {
    vertexCount: 6,
    attributes: {
      position: corners.flatMap(([u, v]) => [half * (2 * u - 1), half * (1 - 2 * v), 0]),
      uv: corners.flat(),
      ...Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, corners.flatMap(() => value)])),
    },
  };
}

export const linear = (base, effects = [], engine = {}, rest = {}) =>
  material('test', { engine: defaultEngine({ output: 'linear', ...engine }), base, effects, ...rest });

/** A light of π falls straight on, and there is no other. Gives a function from column and row to RGBA. */
export function drawPatch(shader, { frame, uniforms, mesh = patch(), width = 1, ...options } = {}) {
  const Frame = {
    viewProjection: ORTHOGRAPHIC,
    lightDirection: [0, 0, 1],
    lightColor: Math.PI,
    ambientColor: 0,
    ...frame,
  };
  const { pixels } = render(shader, { width, mesh, uniforms: { Frame, ...uniforms }, ...options });
  return (column = 0, row = 0) => [...pixels.subarray(4 * (row * width + column), 4 * (row * width + column + 1))];
}

/** The colour at the origin. */
export const colorOf = (shader, options) => drawPatch(shader, options)().slice(0, 3);

export const near = (values, digits = 4) => values.map((value) => expect.closeTo(value, digits));

export const unit = (vector) => vector.map((component) => component / Math.hypot(...vector));
