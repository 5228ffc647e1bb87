import type { BufferGeometry, Camera, GeometryGroup, Mesh, Scene, WebGLRenderer } from 'three';

/** Says what cannot be shown. Throwing would leave the renderer in the middle of a frame for good. */
export type Report = (message: string) => void;

/** One mesh, or one group of its triangles, as the renderer asks for it. */
export interface Draw {
  readonly camera: Camera;
  /** Null while a shadow map is drawn. */
  readonly scene: Scene | null;
  readonly geometry: BufferGeometry;
  readonly mesh: Mesh;
  readonly group: GeometryGroup | null;
}

/** What all the materials of one runtime share. */
export interface Host {
  readonly renderer: WebGLRenderer;
  readonly gl: WebGL2RenderingContext;
  readonly report: Report;
}

/** three.js marks its classes with flags, which unlike `instanceof` hold across two copies of it. */
export const is = <Kind>(value: object | null | undefined, flag: keyof Kind & `is${string}`): value is Kind & object =>
  (value as Partial<Kind> | null | undefined)?.[flag] === true;

export const nameOf = ({ name, type }: { readonly name: string; readonly type: string }): string =>
  name ? `${type} "${name}"` : `a ${type}`;
