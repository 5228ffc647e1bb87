/** Warns of what a material's own engines do for it, and a host does not. */

import { ShaderError, type Diagnostic, type Host, type Site, type Variant } from '@mordant/ir';
import { requireRecorder } from '../../recording/recorder.js';
import { recordStages } from '../../shaders/stages.js';
import { Assembly, type MaterialParts } from '../assembly.js';
import { Engine } from '../engine.js';
import { FieldUses } from '../unread-fields.js';
import type { Engines } from '../variants.js';

type Parts = Omit<MaterialParts, 'engine'>;

export function warnOfEngines(parts: Parts, engines: Engines, host: Host): Diagnostic[] {
  return [...engines].flatMap(([variant, engine]) => {
    if (!engine) return [];
    const readers = readersOfInstanceColors(parts, variant, engine);
    return [
      ...(engine.definition.replaceable ? [] : [warnOfReplacing(engine, host)]),
      ...Array.from(readers, ([name, site]) => warnOfColors(name, site, host)),
    ];
  });
}

const warnOfReplacing = ({ owner }: Engine, { title }: Host): Diagnostic => ({
  code: 'not-exported',
  message: `Engine \`${owner.name}\` is not exported: ${title} places, lights and outputs the material by itself.`,
  position: owner.site?.position(),
  fix: 'Move whatever else it does into an effect. Then give it `replaceable: true`.',
});

const warnOfColors = (name: string, site: Site | undefined, { title }: Host): Diagnostic => ({
  code: 'not-exported',
  message: `\`${name}\` reads the colours of each instance, which it does not get in ${title}. All instances look alike there.`,
  position: site?.position(),
  fix: 'Give each look a material of its own in the engine, and export the material without instance colours.',
});

/** Only a recording with the material's own engine shows who asks for them. */
function readersOfInstanceColors(parts: Parts, variant: Variant, own: Engine): Map<string, Site | undefined> {
  const readers = new Map<string, Site | undefined>();
  if (!own.definition.instanceColors) return readers;
  const engine = new Engine(own.owner, own.attributes, {
    ...own.definition,
    instanceColors(pixel) {
      const colorAt = own.definition.instanceColors?.(pixel);
      if (!colorAt) return undefined;
      return (slot) => {
        const { effect } = requireRecorder('A material').newOrigin();
        const { name, site } = (parts.effects.find((part) => part.name === effect) ?? parts.base).owner;
        readers.set(name, site);
        return colorAt(slot);
      };
    },
  });
  try {
    for (const pass of parts.base.passes) {
      const request = { variant, pass, without: [], instrumented: true, allSites: false };
      recordStages(new Assembly({ ...parts, engine, fieldUses: new FieldUses() }, request), request);
    }
  } catch (error) {
    // The material's own engine may lack what the host has, and any other fault is the build's to report.
    if (!(error instanceof ShaderError)) throw error;
  }
  return readers;
}
