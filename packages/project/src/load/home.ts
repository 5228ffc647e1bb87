import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Shader } from '@mordant/ir';

/** The module that declares a shader, whose lock and budgets apply whoever exports it. Packages do not count. */
export function homeOf(shader: Shader, exporter: string): string {
  const file = shader.site.position()?.file;
  return file !== undefined && existsSync(file) && !file.split(/[\\/]/).includes('node_modules')
    ? resolve(file)
    : exporter;
}
