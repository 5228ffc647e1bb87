import type { GroupParameter, MaskChannel } from '@mordant/format';
import { SHADER, type Diagnostic, type Host, type MaterialShader, type Owner } from '@mordant/ir';
import { checkDistinct, checkFileName, checkKeys, checkList } from '../declarations.js';
import { describe, fail } from '../errors.js';
import { siteOfParameter } from '../param.js';
import { declarePlatforms, type PlatformOption } from '../platforms.js';
import { layOutParameters } from '../shaders/parameter-block.js';
import { recordStages } from '../shaders/stages.js';
import { captureSite } from '../site.js';
import { Assembly, type MaterialParts } from './assembly.js';
import { MaskAtlas } from './atlas.js';
import { checkBase, type Base } from './base.js';
import type { MaskPins } from './channel-map.js';
import { Effect } from './effect.js';
import type { Engine } from './engine.js';
import { drawnByHost } from './hosted/hosting.js';
import { checkValues, completePresets, type Presets } from './presets.js';
import { withUprightRows } from './row-order.js';
import { FieldUses } from './unread-fields.js';
import { listVariants, type Engines, type VariantOptions } from './variants.js';

/** What `material` takes. */
export interface MaterialDefinition extends VariantOptions, PlatformOption {
  /** Default: the base's. An export needs none. */
  readonly engine?: Engine;
  readonly base: Base;
  readonly effects?: readonly Effect[];
  readonly masks?: MaskPins;
  /** Named sets of parameter values. The build checks them, and the manifest has them. */
  readonly presets?: Presets;
}

function checkEffect(effect: unknown): Effect {
  if (effect instanceof Effect) return effect;
  const fix = 'Call one such as `dye()`, or declare your own with `effect()`.';
  return fail('bad-option', `An effect cannot be ${describe(effect)}.`, fix);
}

/** A base and its effects, drawn by an engine. The parameters of the base and of each effect go under its name. */
export function material(name: string, definition: MaterialDefinition): MaterialShader {
  checkFileName('a shader', name, { dashes: true });
  checkKeys(
    '`material`',
    definition,
    ['engine', 'base', 'effects', 'masks', 'presets', 'budget', 'tiers', 'options', 'platforms'],
    ['base'],
  );
  const base = checkBase('`base`', definition.base);
  const effects = Array.from(checkList('`effects`', definition.effects ?? []), checkEffect);
  const owners = [...base.lineage, ...effects];
  checkDistinct(
    'base or effect',
    owners.map((part) => part.owner),
  );
  const engines = listVariants(definition, effects, definition.engine ?? base.setting('engine'));

  const site = captureSite();
  const fields = owners.map((part) => ({ name: part.owner.name, parameter: part.parameters }));
  const parameters: GroupParameter = { kind: 'group', fields };
  const parameterBlock = layOutParameters(parameters);
  const owner = { kind: 'shader', name, site } as const;
  const declared = {
    [SHADER]: true,
    name,
    kind: 'material',
    ...declarePlatforms(definition),
    site,
    parameters,
    parameterBlock,
    presets: completePresets(parameters, definition.presets ?? {}),
    engineTextures: textureNamesOf(new Set(engines.values())),
    variants: [...engines.keys()],
    passes: base.passes,
    packed: base.lineage.flatMap(({ packed }) => packed),
    siteOfParameter: (path: readonly string[]) =>
      siteOfParameter(parameters, path, owners.find((part) => part.owner.name === path[0])?.owner.site ?? site),
    check: (values: unknown) => checkValues(parameters, effects, values),
  } as const;

  const ownUses = new FieldUses();

  function assemble(painted: readonly MaskChannel[], host: Host | undefined): MaterialShader {
    const atlas = new MaskAtlas(effects, definition.masks ?? {}, painted, site);
    const fieldUses = host ? new FieldUses() : ownUses;
    const parts = { owner, base, effects, atlas, parameterBlock, fieldUses };
    const drawn = { ...declared, ...(host ? drawnByHost(parts, engines, host) : drawnByEngines(parts, engines)) };
    function findUnreadFields(instrumented: boolean): Diagnostic[] {
      // The build's own recordings have usually read them all. But it may have been of only some variants.
      for (const variant of drawn.variants)
        for (const pass of drawn.passes)
          if (!fieldUses.areAllRead) drawn.record({ variant, pass, without: [], instrumented, allSites: false });
      return fieldUses.reportUnread();
    }
    return {
      ...drawn,
      masks: atlas.channels,
      findUnreadFields,
      withMasks: (channels) => assemble(channels, host),
      hostedBy: (other) => assemble(painted, other),
    };
  }
  return assemble([], undefined);
}

function drawnByEngines(parts: Omit<MaterialParts, 'engine'>, engines: Engines): Pick<MaterialShader, 'record'> {
  const recorders = new Map<string, MaterialShader['record']>(
    Array.from(engines, ([{ name }, engine]) => {
      if (!engine) return [name, () => failWithoutEngine(parts.owner)];
      const record: MaterialShader['record'] = (request) =>
        recordStages(new Assembly({ ...parts, engine }, request), request);
      return [name, withUprightRows(record, parts.base.passes, engine)];
    }),
  );
  return { record: (request) => recorders.get(request.variant.name)!(request) };
}

const failWithoutEngine = ({ site }: Owner): never =>
  fail('bad-option', '`engine` cannot be undefined.', 'Give the material one such as `defaultEngine()`.', { site });

/** Hosts bind by name in every tier, so a name that any engine lists is the engines' in all of them. */
function textureNamesOf(engines: Iterable<Engine | undefined>): string[] {
  return [...new Set([...engines].flatMap((engine) => engine?.definition.textures ?? []).map(({ name }) => name))];
}
