/** Shares a variant's passes out among the materials of a `next_pass` chain. */

import { SHADOW_PASS, type RenderState } from '@mordant/format';
import { HOST_TEXTURES, interfaceOf, type HostedPass, type HostedVariant } from '@mordant/ir';
import { godotLayersOf } from '@mordant/targets';

export interface Layer {
  readonly main: HostedPass;
  /** It runs first, for its discards. */
  readonly prepass: HostedPass | undefined;
  /** It runs in place of the others in a shadow map. */
  readonly shadow: HostedPass | undefined;
  readonly state: RenderState;
  /** Its place in the chain. Only the first casts a shadow. */
  readonly index: number;
  /** Whether it is drawn with the transparent objects, after all the opaque ones. */
  readonly isTransparent: boolean;
  /** Godot keeps no order among the passes of one queue, except by this. */
  readonly priority: number;
}

function needsTransparentQueue(state: RenderState, { surface }: HostedPass): boolean {
  const { blend, colorWrite, depth, stencil } = state;
  const scene: string[] = Object.values(HOST_TEXTURES);
  const readsScene = interfaceOf(surface.module).textures.some(({ name }) => scene.includes(name));
  const readsStencil = stencil !== null && stencil.front.compare !== 'always';
  const hasPlainDepth = depth.write && depth.compare.startsWith('less');
  return blend !== null || colorWrite === '' || !hasPlainDepth || readsStencil || readsScene;
}

export function layersOf({ passes }: HostedVariant): Layer[] {
  const named = (name: string | undefined): HostedPass | undefined => passes.find(({ pass }) => pass.name === name);
  const layers: Layer[] = [];
  for (const [index, { pass, prepass, state }] of godotLayersOf(passes.map((one) => one.pass)).entries()) {
    const [main, before] = [named(pass.name)!, layers.at(-1)];
    const isTransparent = before?.isTransparent === true || needsTransparentQueue(state, main);
    layers.push({
      main,
      prepass: named(prepass?.name),
      shadow: index === 0 ? named(SHADOW_PASS) : undefined,
      state,
      index,
      isTransparent,
      priority: before?.isTransparent === isTransparent ? before.priority + 1 : 0,
    });
  }
  return layers;
}

export const passesOf = ({ prepass, main, shadow }: Layer): HostedPass[] =>
  [prepass, main, shadow].filter((pass) => pass !== undefined);
