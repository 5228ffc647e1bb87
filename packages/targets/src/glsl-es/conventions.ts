/**
 * Makes GL draw what WebGPU draws. GL's depth runs from -1 to 1 and its rows from the bottom up. That suits the
 * canvas, which is shown bottom row last; but a texture must be drawn upside down, so that v = 0 is its top.
 */

import {
  BOOL,
  F32,
  filled,
  rewriteModule,
  storedValue,
  type Builder,
  type Instruction,
  type LooseUniform,
  type Module,
  type Value,
} from '@mordant/ir';

export const TO_TEXTURE: LooseUniform = { space: 'loose', name: 'mordant_toTexture', type: BOOL };

/** Declared only by shaders that read `fragCoord`, and used only on the canvas. */
export const CANVAS_HEIGHT: LooseUniform = { space: 'loose', name: 'mordant_canvasHeight', type: F32 };

export function adoptGlConventions(module: Module): Module {
  return rewriteModule(module, (instruction, rewriter, original) => {
    if (
      instruction.op === 'store' &&
      instruction.variable.space === 'output' &&
      instruction.variable.slot === 'position'
    ) {
      return rewriter.store(instruction.variable, toGlClipSpace(rewriter, storedValue(instruction)));
    }
    if (readsFragCoordWithoutY(original)) return rewriter.emit(original);
    const kept = rewriter.keep(instruction);
    if (kept.op === 'apply' && kept.builtin === 'dFdy') return byTarget(rewriter, kept, rewriter.apply('neg', kept));
    return isFragCoord(kept) ? fromTopLeft(rewriter, kept) : kept;
  });
}

const isFragCoord = (value: Value | undefined): boolean =>
  value?.op === 'load' && value.variable.space === 'input' && value.variable.slot === 'fragCoord';

function readsFragCoordWithoutY(instruction: Instruction): boolean {
  const components =
    instruction.op === 'extract' ? [instruction.index] : instruction.op === 'swizzle' ? instruction.components : [1];
  return !components.includes(1) && isFragCoord(instruction.operands[0]);
}

const byTarget = (builder: Builder, onTexture: Value, onCanvas: Value): Value =>
  builder.select(builder.load(TO_TEXTURE), onTexture, onCanvas);

function toGlClipSpace(builder: Builder, position: Value): Value {
  const [x, y, z, w] = builder.parts(position) as [Value, Value, Value, Value];
  const depth = builder.apply('sub', builder.apply('mul', filled(F32, 2), z), w);
  return builder.construct(position.type, [x, byTarget(builder, builder.apply('neg', y), y), depth, w]);
}

function fromTopLeft(builder: Builder, fragCoord: Value): Value {
  const y = builder.extract(fragCoord, 1);
  const row = byTarget(builder, y, builder.apply('sub', builder.load(CANVAS_HEIGHT), y));
  return builder.construct(fragCoord.type, [builder.extract(fragCoord, 0), row, builder.swizzle(fragCoord, [2, 3])]);
}
