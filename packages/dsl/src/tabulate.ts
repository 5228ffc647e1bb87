import type { Bindings, ImageData, Quad } from '@mordant/evaluator';
import { vectorType, type StageVariable } from '@mordant/ir';
import { checkInteger, checkKeys } from './declarations.js';
import { fail } from './errors.js';
import { toType } from './recording/operands.js';
import { builder } from './recording/recorder.js';
import { compileQuad } from './recording/run.js';
import type { I32, Vec2, Vec3, Vec4 } from './values/types.js';
import { i32 } from './values/constructors.js';
import { wrap } from './values/objects.js';

/** The size of a table, in texels. */
export interface TableSize {
  readonly width: number;
  /** Default: the width. */
  readonly height?: number;
  /** Array layers, slices or cube faces. Default: 1. */
  readonly layers?: number;
}

/** What the callback of `tabulate` receives. */
export interface Texel {
  /** Its centre, so that a sample at the same `uv` reads it back. */
  readonly uv: Vec2;
  readonly layer: I32;
}

/** An image that was computed on the CPU. */
export interface Table extends ImageData {
  readonly layers: number;
  /** Linear RGBA, with rows from the top. */
  readonly data: Float32Array;
}

const MAX_SIDE = 4096;

/** As many as the largest square, whose floats take 256 MiB. */
const MAX_TEXELS = MAX_SIDE * MAX_SIDE;

const TEXEL: StageVariable = { space: 'input', name: 'texel', type: vectorType('f32', 3), slot: 0 };

/** Computes a texture on the CPU, with shader code for each texel. One that discards stays transparent black. */
export function tabulate(size: TableSize, colorOf: (texel: Texel) => Vec4, bindings: Bindings = {}): Table {
  checkKeys('`tabulate`', size, ['width', 'height', 'layers'], ['width']);
  const width = checkInteger('`width`', size.width, 1, MAX_SIDE);
  const height = checkInteger('`height`', size.height ?? width, 1, MAX_SIDE);
  const layers = checkInteger('`layers`', size.layers ?? 1, 1, MAX_SIDE);
  if (width * height * layers > MAX_TEXELS)
    fail('too-large', `This table has more than ${MAX_TEXELS} texels.`, 'Make it smaller.');
  const quad = compileQuad(() => {
    const texel = wrap<Vec3>(builder().load(TEXEL));
    return toType(colorOf({ uv: texel.xy, layer: i32(texel.z) }), vectorType('f32', 4), 'A texel');
  }, bindings);

  const table = { width, height, layers, data: new Float32Array(width * height * layers * 4) };
  for (let layer = 0; layer < layers; layer++)
    for (let top = 0; top < height; top += 2)
      for (let left = 0; left < width; left += 2) fillSquare(table, quad, left, top, layer);
  return table;
}

/** Four texels run together, which gives them derivatives. */
function fillSquare({ width, height, data }: Table, quad: Quad, left: number, top: number, layer: number): void {
  const { registers, stride, inputs, outputs } = quad;
  for (let lane = 0; lane < 4; lane++) {
    const uv = [(left + (lane & 1) + 0.5) / width, (top + (lane >> 1) + 0.5) / height].map(Math.fround);
    registers.set([...uv, layer], lane * stride + inputs[0]!.register);
  }
  quad.run();
  for (let lane = 0; lane < 4; lane++) {
    const [column, row] = [left + (lane & 1), top + (lane >> 1)];
    if (column >= width || row >= height || (quad.discarded >> lane) & 1) continue;
    const result = lane * stride + outputs[0]!.register;
    data.set(registers.subarray(result, result + 4), ((layer * height + row) * width + column) * 4);
  }
}
