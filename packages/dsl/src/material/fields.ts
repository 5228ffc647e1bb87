/** The named, typed values that a base or an effect declares: surface fields and varyings. */

import { filled, type Member, type Owner, type Value } from '@mordant/ir';
import { checkKeys } from '../declarations.js';
import { fail } from '../errors.js';
import { checkStageType } from '../shaders/stages.js';
import { typeOfSchema, type Schemas } from '../values/schema.js';
import type { SurfaceValues } from './surface.js';

export function declareFields(kind: 'Field' | 'Varying', schemas: Schemas = {}): Member[] {
  checkKeys(`A list of ${kind.toLowerCase()}s`, schemas, Object.keys(Object(schemas) as object));
  return Object.entries(schemas).map(([name, schema]) => ({ name, type: typeOfSchema(schema, `${kind} \`${name}\``) }));
}

export function declareVaryings(part: { readonly varyings?: Schemas; readonly vertex?: unknown }): Member[] {
  const varyings = declareFields('Varying', part.varyings);
  for (const { name, type } of varyings) checkStageType(`Varying \`${name}\``, type);
  if (varyings.length > 0 && !part.vertex)
    fail('bad-option', 'Nothing assigns to these `varyings`.', 'Add a `vertex` function that does.');
  return varyings;
}

export const zeroed = (members: readonly Member[]): Record<string, Value> =>
  Object.fromEntries(members.map(({ name, type }) => [name, filled(type, 0)]));

/** `provider` is the base that should have made the surface's fields. */
export function checkFields(
  user: Owner,
  needed: readonly Member[],
  provider: Owner | undefined,
  surface: SurfaceValues,
): void {
  const missing = needed.find(({ name, type }) => surface[name]?.type !== type);
  if (!missing) return;
  const { name, type } = missing;
  const subject = `${user.kind === 'base' ? 'Base' : 'Effect'} \`${user.name}\` needs the surface field \`${name}: ${type.name}\``;
  const found = Object.hasOwn(surface, name) ? `but it is ${surface[name]!.type.name}` : undefined;
  fail(
    'unknown-field',
    `${subject}, ${found ?? (provider ? `which base \`${provider.name}\` does not have` : 'but extends no base')}.`,
    found
      ? 'Give it that type, or another name.'
      : "Use a base that has it, or return it from the base's `surface`. A tier that leaves out the effect which adds it must leave out those that need it.",
    { site: user.site },
  );
}
