import type { GroupParameter, MaskChannel } from '@mordant/format';
import { SHADER, type Diagnostic, type MaterialShader } from '@mordant/ir';
import { checkDistinct, checkFileName, checkKeys, checkList } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { siteOfParameter } from '../param.js';
import { layOutParameters } from '../shaders/parameter-block.js';
import { recordStages } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import { Assembly, type MaterialParts } from './assembly.js';
import { MaskAtlas } from './atlas.js';
import { Base } from './base.js';
import type { MaskPins } from './channel-map.js';
import { Effect } from './effect.js';
import { Engine } from './engine.js';
import { checkValues, completePresets, type Presets } from './presets.js';
import { withUprightRows } from './row-order.js';
import { FieldUses } from './unread-fields.js';
import { listVariants, type VariantOptions } from './variants.js';

/** What `material` takes. */
export interface MaterialDefinition extends VariantOptions {
  /** Default: the base's. */
  readonly engine?: Engine;
  readonly base: Base;
  readonly effects?: readonly Effect[];
  readonly masks?: MaskPins;
  /** Named sets of parameter values. The build checks them, and the manifest has them. */
  readonly presets?: Presets;
}

function checkPart<T>(part: unknown, kind: new (...args: never[]) => T, subject: string, fix: string): T {
  return part instanceof kind ? part : fail('bad-option', `${subject} cannot be ${describe(part)}.`, fix);
}

/** A base and its effects, drawn by an engine. The parameters of the base and of each effect go under its name. */
export function material(name: string, definition: MaterialDefinition): MaterialShader {
  checkFileName('a shader', name, { dashes: true });
  checkKeys(
    '`material`',
    definition,
    ['engine', 'base', 'effects', 'masks', 'presets', 'budget', 'tiers', 'options'],
    ['base'],
  );
  const base = checkPart(
    definition.base,
    Base,
    '`base`',
    'Call one such as `pbr({})`, or declare your own with `base()`.',
  );
  const engine = checkPart(
    definition.engine ?? base.definition.engine,
    Engine,
    '`engine`',
    'Give the material one such as `defaultEngine()`.',
  );
  const effects = Array.from(checkList('`effects`', definition.effects ?? []), (entry) =>
    checkPart(entry, Effect, 'An effect', 'Call one such as `dye()`, or declare your own with `effect()`.'),
  );
  checkDistinct(
    'base or effect',
    [base, ...effects].map((part) => part.owner),
  );

  const site = captureSite();
  const fields = [base, ...effects].map((part) => ({ name: part.owner.name, parameter: part.parameters }));
  const parameters: GroupParameter = { kind: 'group', fields };
  const parameterBlock = layOutParameters(parameters);
  const owner = { kind: 'shader', name, site } as const;
  const declared = {
    [SHADER]: true,
    name,
    kind: 'material',
    site,
    parameters,
    parameterBlock,
    presets: completePresets(parameters, definition.presets ?? {}),
    engineTextures: (engine.definition.textures ?? []).map((texture) => texture.name),
    variants: listVariants(definition, effects, engine),
    passes: base.passes,
    packed: base.packed,
    siteOfParameter: (path: readonly string[]) =>
      siteOfParameter(
        parameters,
        path,
        [base, ...effects].find((part) => part.owner.name === path[0])?.owner.site ?? site,
      ),
    check: (values: unknown) => checkValues(parameters, effects, values),
  } as const;

  const fieldUses = new FieldUses();

  function withMasks(painted: readonly MaskChannel[]): MaterialShader {
    const atlas = new MaskAtlas(effects, definition.masks ?? {}, painted, site);
    const parts: MaterialParts = { owner, engine, base, effects, atlas, parameterBlock, fieldUses };
    const record = withUprightRows(
      (request) => recordStages(new Assembly(parts, request), request),
      base.passes,
      engine,
    );
    function findUnreadFields(instrumented: boolean): Diagnostic[] {
      // The build's own recordings have usually read them all. But it may have been of only some variants.
      for (const variant of declared.variants)
        for (const pass of base.passes)
          if (!fieldUses.areAllRead) record({ variant, pass, without: [], instrumented, allSites: false });
      return fieldUses.reportUnread();
    }
    return { ...declared, masks: atlas.channels, record, findUnreadFields, withMasks };
  }
  return withMasks([]);
}
