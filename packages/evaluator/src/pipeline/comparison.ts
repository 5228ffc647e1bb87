import type { CompareFunction } from '@mordant/format';

export const COMPARISONS: Record<CompareFunction, (incoming: number, stored: number) => boolean> = {
  never: () => false,
  less: (incoming, stored) => incoming < stored,
  equal: (incoming, stored) => incoming === stored,
  'less-equal': (incoming, stored) => incoming <= stored,
  greater: (incoming, stored) => incoming > stored,
  'not-equal': (incoming, stored) => incoming !== stored,
  'greater-equal': (incoming, stored) => incoming >= stored,
  always: () => true,
};
