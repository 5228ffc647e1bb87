import { F32, filled, rewriteModule, type Module, type Value } from '@mordant/ir';

const W = 3;

/**
 * Direct3D agrees with WebGPU on clip space, rows and derivatives. But a pixel's `SV_Position.w` is the clip-space W,
 * where every other target has its reciprocal.
 */
export function invertFragCoordW(module: Module): Module {
  return rewriteModule(module, (instruction, rewriter, original) => {
    const inverted = (w: Value): Value => rewriter.apply('div', filled(F32, 1), w);
    // A part that is read straight from the input needs no new vector.
    const part = isFragCoord(original.operands[0]) ? original : undefined;
    if (part?.op === 'extract') return part.index === W ? inverted(rewriter.emit(part)) : rewriter.emit(part);
    if (part?.op === 'swizzle' && !part.components.includes(W)) return rewriter.emit(part);
    const kept = rewriter.keep(instruction);
    if (!isFragCoord(kept)) return kept;
    return rewriter.construct(kept.type, [rewriter.swizzle(kept, [0, 1, 2]), inverted(rewriter.extract(kept, W))]);
  });
}

const isFragCoord = (value: Value | undefined): boolean =>
  value?.op === 'load' && value.variable.space === 'input' && value.variable.slot === 'fragCoord';
