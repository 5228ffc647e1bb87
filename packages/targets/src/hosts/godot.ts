import type { Host } from '@mordant/ir';
import { godotLacksFor } from '../godot/lacks.js';
import { godotLacksForPass } from '../godot/render-modes.js';
import { GODOT_RENDERERS } from './godot-renderers.js';

export const GODOT: Host = {
  name: 'godot',
  title: 'Godot',
  renderers: GODOT_RENDERERS,
  lacksForPass: godotLacksForPass,
  lacksFor: godotLacksFor,
};
