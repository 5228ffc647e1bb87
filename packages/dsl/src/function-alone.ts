/** Records a `fn` or an imported function outside any shader, for an include file. */

import { ShaderError, type Member, type Owner, type ShaderFunction, type Site } from '@mordant/ir';
import { diagnose } from './errors.js';
import { recordModule } from './recording/module.js';
import { wrap } from './values/objects.js';

export const HEADING: unique symbol = Symbol('heading');

/** What a `fn` and an imported function both say of themselves. */
export interface Heading {
  readonly name: string;
  readonly site: Site | undefined;
  readonly parameters: readonly Member[];
  /** A declaration for each parameter that is a resource. */
  resources?(): Record<string, unknown>;
}

export interface ExportedFunction extends Pick<Heading, 'name' | 'site'> {
  /** The name under which its module exports it. */
  readonly exportName: string;
  /** The function comes last, after those that it calls. */
  record(request: { readonly allSites: boolean; readonly instrumented: boolean }): readonly ShaderFunction[];
}

type Callable = ((args: object) => unknown) & { readonly [HEADING]?: Heading };

/** The shader functions among a module's exports, alone or in arrays. Each comes once. */
export function functionsExportedBy(exports: object): ExportedFunction[] {
  const found = new Map<Callable, ExportedFunction>();
  for (const [exportName, exported] of Object.entries(exports)) {
    for (const call of [exported].flat() as Callable[]) {
      const heading = typeof call === 'function' ? call[HEADING] : undefined;
      if (heading && !found.has(call))
        found.set(call, {
          name: heading.name,
          site: heading.site,
          exportName,
          record: (request) => record(call, heading, request),
        });
    }
  }
  return [...found.values()];
}

function record(
  call: Callable,
  heading: Heading,
  request: Parameters<ExportedFunction['record']>[0],
): readonly ShaderFunction[] {
  const owner: Owner = { kind: 'shader', name: heading.name, ...(heading.site && { site: heading.site }) };
  try {
    return recordModule('fragment', owner, request, (recorder) => {
      const args = heading.parameters.map(({ name, type }, slot) => [
        name,
        wrap(recorder.load({ space: 'input', name, type, slot })),
      ]);
      recorder.runAs(owner, () => call({ ...Object.fromEntries(args), ...heading.resources?.() }));
      // A result that nothing uses would pass for a condition that JavaScript has tested.
      const result = recorder.instructions.findLast(({ op }) => op === 'call')!;
      if (result.type.kind === 'vector')
        recorder.store({ space: 'output', name: 'result', type: result.type, slot: 0 }, result);
    }).functions;
  } catch (thrown) {
    throw new ShaderError(...diagnose(thrown));
  }
}
