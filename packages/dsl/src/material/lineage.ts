/** Calls a base and the bases that it extends. Each callback runs on behalf of its own base, with that base's parameters. */

import { filled, VEC3 } from '@mordant/ir';
import { checkKeys } from '../declarations.js';
import { blaming } from '../errors.js';
import type { Params, ParamValues } from '../param.js';
import { toType, toValue } from '../recording/operands.js';
import type { None } from '../shaders/program.js';
import { wrap } from '../values/objects.js';
import type { Vec3 } from '../values/types.js';
import type { Base, PixelContext, SurfaceContext } from './base.js';
import { runAs, runFor } from './engine-calls.js';
import { checkFields } from './fields.js';
import { defaultSurface, withFields, type Surface, type SurfaceValues } from './surface.js';
import { checkSource, type GivenSource, type Source } from './light-sources.js';
import type { FollowedSurface } from './unread-fields.js';

export type ResponseHook = 'direct' | 'ambient' | 'unlit';

type Lit = Omit<SurfaceContext<Params, None>, 'params'>;

/** What a base or an effect has declared, as its callbacks for a pixel receive it. */
export interface OwnContext {
  readonly params: ParamValues<Params>;
  readonly varyings: None;
}

export class Lineage {
  constructor(
    private readonly bases: readonly Base[],
    private readonly ownContext: (base: Base) => OwnContext,
  ) {}

  surface(context: Omit<PixelContext<Params>, 'params'>, followed: FollowedSurface): SurfaceValues {
    let values = defaultSurface(context.geometry);
    for (const base of this.bases) {
      const { owner, definition } = base;
      checkFields(owner, base.fields, definition.extends?.owner, values);
      if (!definition.surface) continue;
      const inherited = inheritedFields(values, followed);
      const fields = runAs(base, () => definition.surface!({ ...context, ...this.ownContext(base), inherited }));
      const before = values;
      values = blaming(owner.site, () => withFields(before, fields));
      followed.give(owner, Object.keys(fields), { isExtended: base !== this.bases.at(-1) });
    }
    return values;
  }

  /** The answer of the nearest base that has the hook, among the first `count`. */
  respond(hook: ResponseHook, pixel: Lit, source: Source, count = this.bases.length): Vec3 {
    const index = this.bases.findLastIndex(({ definition }, at) => at < count && definition[hook]);
    const base = this.bases[index];
    if (!base) return wrap(filled(VEC3, 0));
    const inherited = (changes: GivenSource & { readonly surface?: object } = {}): Vec3 => {
      checkKeys('`inherited`', changes, ['surface', ...Object.keys(source)]);
      const { surface, ...others } = changes;
      const changed = surface ? { ...pixel, surface: withChanges(pixel.surface, surface) } : pixel;
      return this.respond(hook, changed, { ...source, ...checkSource(others) }, index);
    };
    const context = { ...pixel, ...source, ...this.ownContext(base), inherited };
    return runFor(base, hook, VEC3, () => base.definition[hook]?.(context as never));
  }
}

function inheritedFields(values: SurfaceValues, followed: FollowedSurface): Surface {
  const properties = Object.entries(values).map(([name, value]) => {
    const field = wrap(value);
    const get = (): unknown => {
      followed.read(name);
      return field;
    };
    return [name, { get, enumerable: true }];
  });
  return Object.freeze(Object.create(null, Object.fromEntries(properties))) as Surface;
}

/** The fields that are not changed are still read from the surface, and only if they are needed. */
export function withChanges(surface: Surface, changes: object): Surface {
  checkKeys('The surface', changes, Object.keys(surface));
  const changed = new Map(
    Object.entries(changes).map(([name, value]) => {
      const { type } = toValue(Reflect.get(surface, name));
      return [name, wrap(toType(value, type, `\`${name}\``))];
    }),
  );
  return new Proxy(surface, { get: (_, name: string): unknown => changed.get(name) ?? Reflect.get(surface, name) });
}
