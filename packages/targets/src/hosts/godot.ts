import type { Host } from '@mordant/ir';
import { GODOT_RENDERERS } from './godot-renderers.js';

export const GODOT: Host = {
  name: 'godot',
  title: 'Godot',
  renderers: GODOT_RENDERERS,
  lacksForPass: () => undefined,
  lacksFor: (instruction) => (instruction.op === 'texture' && instruction.texture.depth ? 'depth textures' : undefined),
};
