import type { BlendComponent, BlendFactor, BlendState, StencilOperation } from '@mordant/format';

type Color = readonly number[];

function factorOf(factor: BlendFactor, channel: number, source: Color, stored: Color): number {
  if (factor === 'zero' || factor === 'one') return Number(factor === 'one');
  if (factor === 'src-alpha-saturated') return channel === 3 ? 1 : Math.min(source[3]!, 1 - stored[3]!);
  const value = (factor.includes('src') ? source : stored)[factor.endsWith('alpha') ? 3 : channel]!;
  return factor.startsWith('one-minus') ? 1 - value : value;
}

const OPERATIONS: Record<BlendComponent['operation'], (source: number, stored: number) => number> = {
  add: (source, stored) => source + stored,
  subtract: (source, stored) => source - stored,
  'reverse-subtract': (source, stored) => stored - source,
  min: Math.min,
  max: Math.max,
};

export function blend(state: BlendState, source: Color, stored: Color): number[] {
  return source.map((value, channel) => {
    const { operation, srcFactor, dstFactor } = channel === 3 ? state.alpha : state.color;
    return OPERATIONS[operation](
      value * factorOf(srcFactor, channel, source, stored),
      stored[channel]! * factorOf(dstFactor, channel, source, stored),
    );
  });
}

export const STENCIL_OPERATIONS: Record<StencilOperation, (stored: number, reference: number) => number> = {
  keep: (stored) => stored,
  zero: () => 0,
  replace: (_, reference) => reference,
  invert: (stored) => ~stored,
  'increment-clamp': (stored) => Math.min(stored + 1, 255),
  'decrement-clamp': (stored) => Math.max(stored - 1, 0),
  'increment-wrap': (stored) => stored + 1,
  'decrement-wrap': (stored) => stored - 1,
};
