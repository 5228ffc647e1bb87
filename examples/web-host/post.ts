import { loadBundle, WebGl2PostRenderer } from 'mordant/runtime';

/** `scene` is a texture of the canvas's size, which the app draws into before each call of the result. */
export async function startCamera(gl: WebGL2RenderingContext, url: string, scene: WebGLTexture): Promise<() => void> {
  const bundle = await loadBundle(url);
  const renderer = new WebGl2PostRenderer(gl);
  const camera = await renderer.createMaterial(bundle.shader('camera'), { tier: 'high' });
  camera.setTexture('scene', scene);
  camera.params.set({ bloom: { enabled: true, strength: 0.3 }, toneMapping: { exposure: 1.2 } });

  return () => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    renderer.run(camera);
  };
}
