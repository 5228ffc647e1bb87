import type { RenderState } from '@mordant/format';
import type { Lanes, Ports } from '../quad.js';
import { blend, STENCIL_OPERATIONS } from './blending.js';
import { COMPARISONS } from './comparison.js';
import type { Footprint, Size } from './rasteriser.js';

const saturate = (value: number): number => (value > 0 ? Math.min(value, 1) : 0);

/** Colour targets that start as 0, a depth buffer that starts as 1, and a stencil buffer. Rows run from the top. */
export class Framebuffer implements Size {
  /** RGBA for each pixel, one target after another. */
  readonly colors: Float32Array;
  /** How many samples were taken for each pixel. */
  readonly samples: Uint32Array;
  readonly depths: Float32Array;
  private readonly stencils: Uint8Array;

  /** `rgba8` clamps what is written and rounds it to 8 bits. */
  constructor(
    readonly width: number,
    readonly height: number,
    private readonly format: 'float' | 'rgba8',
    targetCount = 1,
  ) {
    this.colors = new Float32Array(targetCount * width * height * 4);
    this.samples = new Uint32Array(width * height);
    this.depths = new Float32Array(width * height).fill(1);
    this.stencils = new Uint8Array(width * height);
  }

  /** The output merger: applies the fragment stage's results for a footprint to the targets. */
  merge(
    footprint: Footprint,
    state: RenderState,
    { outputs, stride, earlyFragmentTests }: Ports,
    { registers, discarded, samples }: Lanes,
  ): void {
    const ownDepth = outputs.find(({ variable }) => variable.slot === 'fragDepth');
    const firstColor = outputs.find(({ variable }) => variable.slot === 0);
    for (let lane = 0; lane < 4; lane++) {
      if (!((footprint.covered >> lane) & 1)) continue;
      const pixel = (footprint.y + (lane >> 1)) * this.width + footprint.x + (lane & 1);
      const start = lane * stride;
      this.samples[pixel]! += samples[lane]!;
      const passes = (depth: number): boolean =>
        this.test(pixel, Math.fround(saturate(depth)), footprint.frontFacing, state);
      if (earlyFragmentTests && !passes(footprint.depths[lane]!)) continue;
      // With one sample to the pixel, coverage is all or nothing.
      if (
        (discarded >> lane) & 1 ||
        (state.alphaToCoverage && firstColor && registers[start + firstColor.register + 3]! < 0.5)
      )
        continue;
      const depth = ownDepth ? registers[start + ownDepth.register]! : footprint.depths[lane]!;
      if (!earlyFragmentTests && !passes(depth)) continue;
      for (const {
        variable: { slot },
        register,
      } of outputs) {
        const at = start + register;
        if (typeof slot === 'number')
          this.write(
            slot * this.width * this.height + pixel,
            [registers[at]!, registers[at + 1]!, registers[at + 2]!, registers[at + 3]!],
            state,
          );
      }
    }
  }

  private test(pixel: number, incoming: number, frontFacing: boolean, { depth, stencil }: RenderState): boolean {
    let isKept = COMPARISONS[depth.compare](incoming, this.depths[pixel]!);
    if (stencil) {
      const { reference, readMask, writeMask } = stencil;
      const face = frontFacing ? stencil.front : stencil.back;
      const stored = this.stencils[pixel]!;
      const stencilPasses = COMPARISONS[face.compare](reference & readMask, stored & readMask);
      const operation = stencilPasses ? (isKept ? face.passOp : face.depthFailOp) : face.failOp;
      this.stencils[pixel] = (STENCIL_OPERATIONS[operation](stored, reference) & writeMask) | (stored & ~writeMask);
      isKept &&= stencilPasses;
    }
    if (isKept && depth.write) this.depths[pixel] = incoming;
    return isKept;
  }

  private write(index: number, color: number[], state: RenderState): void {
    const isFloat = this.format === 'float';
    const source = isFloat ? color : color.map(saturate);
    const result = state.blend
      ? blend(state.blend, source, [...this.colors.subarray(index * 4, index * 4 + 4)])
      : source;
    for (let channel = 0; channel < 4; channel++) {
      if (!state.colorWrite.includes('rgba'[channel]!)) continue;
      this.colors[index * 4 + channel] = isFloat
        ? result[channel]!
        : Math.round(saturate(result[channel]!) * 255) / 255;
    }
  }
}
