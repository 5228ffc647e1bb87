/** A base may return fields of its own, so a misspelt name shows only in that nothing reads it. */

import { getOrInsert, nearestOf, ShaderError, type Diagnostic, type Owner } from '@mordant/ir';
import { STANDARD_FIELDS } from './surface.js';

/** What other engines call the standard fields. */
const OTHER_NAMES = new Map([
  ...['baseColor', 'color', 'colour', 'diffuse'].map((name) => [name, 'albedo'] as const),
  ['emission', 'emissive'],
  ['opacity', 'alpha'],
  ['metalness', 'metallic'],
  ['ao', 'occlusion'],
]);

/** A value that a part has put into a field. */
interface Gift {
  readonly field: string;
  /** What to say if no recording reads it. A sure mistake is an error. */
  readonly complaint: () => Diagnostic & { readonly isSure: boolean };
  isRead: boolean;
}

/** What becomes of the surface's fields, over all the recordings of one material. No recording depends on it. */
export class FieldUses {
  private readonly gifts = new Map<string, Gift>();

  get areAllRead(): boolean {
    return [...this.gifts.values()].every(({ isRead }) => isRead);
  }

  /** Follows the surface of one recording. */
  follow(): FollowedSurface {
    const held: Gift[] = [];
    return {
      give: (base, returned, { isExtended }) => {
        // A base that is extended is written for more than this material, so only its sure mistakes count.
        const own = returned.filter((field) => !STANDARD_FIELDS.includes(field));
        for (const field of isExtended ? own.filter((name) => unreadField(base, name, returned).isSure) : own)
          held.push(this.gift(base, field, () => unreadField(base, field, returned)));
      },
      read(field) {
        for (const gift of held) gift.isRead ||= gift.field === field;
      },
      setAfterLighting: (effect, field) => {
        // Whether a pass wants the alpha is up to the base.
        if (field !== 'alpha') held.push(this.gift(effect, field, () => lateField(effect, field)));
      },
    };
  }

  /** Returns the warnings, or throws the errors. */
  reportUnread(): Diagnostic[] {
    const found = [...this.gifts.values()].filter(({ isRead }) => !isRead).map(({ complaint }) => complaint());
    const among = (areSure: boolean): Diagnostic[] =>
      found.flatMap(({ isSure, ...diagnostic }) => (isSure === areSure ? [diagnostic] : []));
    if (among(true).length > 0) throw new ShaderError(...among(true));
    return among(false);
  }

  private gift({ name }: Owner, field: string, complaint: Gift['complaint']): Gift {
    return getOrInsert(this.gifts, JSON.stringify([name, field]), () => ({ field, complaint, isRead: false }));
  }
}

export interface FollowedSurface {
  /** Notes the fields that a base's `surface` has returned. */
  give(base: Owner, returned: readonly string[], options: { readonly isExtended: boolean }): void;
  read(field: string): void;
  setAfterLighting(effect: Owner, field: string): void;
}

function unreadField({ name, site }: Owner, field: string, returned: readonly string[]): ReturnType<Gift['complaint']> {
  const left = STANDARD_FIELDS.filter((standard) => !returned.includes(standard));
  const meant = left.find((standard) => standard === OTHER_NAMES.get(field)) ?? nearestOf(field, left);
  return {
    code: 'unread-field',
    message: `Base \`${name}\` returns the surface field \`${field}\`, which nothing reads.`,
    position: site?.position(),
    fix: meant
      ? `Did you mean \`${meant}\`?`
      : `Read it or remove it. The standard fields are: ${STANDARD_FIELDS.join(', ')}.`,
    // A longer name, such as `normal2`, may well be for an effect that this material leaves out.
    isSure: meant !== undefined && !field.startsWith(meant),
  };
}

const lateField = ({ name, site }: Owner, field: string): ReturnType<Gift['complaint']> => ({
  code: 'unread-field',
  message: `Effect \`${name}\` sets \`surface.${field}\` in \`finish\`, after the lighting, and nothing reads it again.`,
  position: site?.position(),
  fix: 'Set it in `apply`, or change `lit.color`.',
  isSure: true,
});
