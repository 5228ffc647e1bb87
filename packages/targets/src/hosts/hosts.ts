import { GODOT } from './godot.js';

/** The engines that materials are exported to, by the name that `--to` takes. */
export const HOSTS = { godot: GODOT };

export type HostName = keyof typeof HOSTS;
