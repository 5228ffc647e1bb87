import { loadBundle, loadImage, WebGl2Baker, type Mesh } from 'mordant/runtime';

/** Draws a face whose lipstick the player picks. `url` is a GLSL ES bundle of `makeup.ts`, with its images beside it. */
export async function prepare(gl: WebGL2RenderingContext, url: string, head: Mesh): Promise<(color: string) => void> {
  const bundle = await loadBundle(url);
  const baker = new WebGl2Baker(gl);
  const face = await baker.createMaterial(bundle.shader('face'));
  const makeup = await baker.createBake(bundle.shader('makeup'));
  for (const name of ['skin', 'lipstick']) makeup.setTexture(name, await loadImage(`${url}/${name}.png`));
  makeup.attach(face);
  await makeup.finish();

  return (color) => {
    makeup.params.set({ lipstick: { color } });
    makeup.update();
    baker.draw(face, head);
  };
}
