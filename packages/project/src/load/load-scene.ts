import { checkKeys, loaderHooks } from '@mordant/dsl';
import type { RenderOptions } from '@mordant/evaluator';
import { ShaderError, type Shader } from '@mordant/ir';
import { UsageError } from '../usage-error.js';
import { findModules } from './find-modules.js';
import { importModules } from './load-shaders.js';

const KEYS = ['mesh', 'textures', 'uniforms', 'params', 'storageBuffers'] as const;

export type Scene = Pick<RenderOptions, (typeof KEYS)[number]>;

/** Returns the module's default export, or if that is a function, what it returns for the shader. */
export async function loadScene(path: string, shader: Shader): Promise<Scene> {
  const files = await findModules([path]);
  const [exports] = files.length === 1 ? await importModules(files) : [];
  const exported = (exports as { default?: Scene | ((shader: Shader) => Scene) } | undefined)?.default;
  if (exported === undefined)
    throw new UsageError(`--scene takes one module with a default export, which ${path} is not.`);
  try {
    const scene = typeof exported === 'function' ? exported(shader) : exported;
    checkKeys('A scene', scene, KEYS);
    return scene;
  } catch (thrown) {
    throw new ShaderError(...loaderHooks.diagnose(thrown));
  }
}
