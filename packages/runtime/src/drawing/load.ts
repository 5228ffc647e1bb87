import { openBundle, type OpenBundle, type ShaderTypes } from '../compiled-shader.js';

async function download(url: string | URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Cannot load ${String(url)}: the server says ${response.status}.`);
  return response;
}

/** Opens a bundle from the URL of one target's folder. A stage's file is fetched when a material first needs it. */
export async function loadBundle<Shaders extends Record<keyof Shaders, ShaderTypes> = Record<string, ShaderTypes>>(
  folder: string | URL,
): Promise<OpenBundle<Shaders>> {
  const urlOf = (file: string): string =>
    `${String(folder).replace(/\/(?:manifest\.json)?$/, '')}/${encodeURIComponent(file)}`;
  const texts = new Map<string, Promise<string>>();
  const read = (file: string): Promise<string> => {
    if (!texts.has(file)) {
      const text = download(urlOf(file)).then((response) => response.text());
      texts.set(file, text);
      text.catch(() => texts.delete(file));
    }
    return texts.get(file)!;
  };
  const manifest = await (await download(urlOf('manifest.json'))).json().catch((cause: unknown) => {
    throw new Error(`${urlOf('manifest.json')} is not JSON. Check the path of the bundle.`, { cause });
  });
  return openBundle<Shaders>({ manifest, read });
}

/** Decodes an image to its stored values. By default a browser multiplies them by alpha and applies a colour profile, which spoils masks. */
export async function loadImage(source: string | URL | Blob): Promise<ImageBitmap> {
  const blob = source instanceof Blob ? source : await (await download(source)).blob();
  return createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' });
}
