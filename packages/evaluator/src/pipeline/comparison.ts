import type { CompareFunction } from '@mordant/format';

export function passes(compare: CompareFunction, incoming: number, stored: number): boolean {
  switch (compare) {
    case 'never':
      return false;
    case 'less':
      return incoming < stored;
    case 'equal':
      return incoming === stored;
    case 'less-equal':
      return incoming <= stored;
    case 'greater':
      return incoming > stored;
    case 'not-equal':
      return incoming !== stored;
    case 'greater-equal':
      return incoming >= stored;
    case 'always':
      return true;
  }
}
