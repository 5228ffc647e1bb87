/** Morph targets with tangents. The renderer's own texture has no place for those, so this one stands in for it. */

import * as three from 'three';

/** Every device allows this many texels in a row. */
const WIDTH = 2048;

/** A texel of each for every vertex, in this order. */
const PARTS = ['position', 'normal', 'tangent'] as const;

type Targets = Partial<Record<(typeof PARTS)[number], three.BufferGeometry['morphAttributes']['position']>>;

export const morphsTangents = ({ morphAttributes }: three.BufferGeometry): boolean => 'tangent' in morphAttributes;

export class MorphTables {
  private readonly tables = new Map<three.BufferGeometry, three.DataArrayTexture>();

  /** Like the renderer's, it is made again only when the number of targets changes. */
  of(geometry: three.BufferGeometry): three.DataArrayTexture {
    let table = this.tables.get(geometry);
    if (!table || table.image.depth !== geometry.morphAttributes.position!.length) {
      table?.dispose();
      this.tables.set(geometry, (table = tableOf(geometry)));
      geometry.addEventListener('dispose', this.onDispose);
    }
    return table;
  }

  dispose(): void {
    for (const geometry of this.tables.keys()) this.onDispose({ target: geometry });
  }

  private readonly onDispose = ({ target: geometry }: { target: three.BufferGeometry }): void => {
    geometry.removeEventListener('dispose', this.onDispose);
    this.tables.get(geometry)?.dispose();
    this.tables.delete(geometry);
  };
}

function tableOf(geometry: three.BufferGeometry): three.DataArrayTexture {
  const targets: Targets = geometry.morphAttributes;
  const texels = geometry.getAttribute('position').count * PARTS.length;
  const [width, height, layers] = [Math.min(texels, WIDTH), Math.ceil(texels / WIDTH), targets.position!.length];
  const floats = new Float32Array(width * height * layers * 4);
  PARTS.forEach((name, part) =>
    targets[name]?.forEach((target, layer) => {
      for (let vertex = 0; vertex < target.count; vertex++) {
        const start = (layer * width * height + vertex * PARTS.length + part) * 4;
        for (let axis = 0; axis < 3; axis++) floats[start + axis] = target.getComponent(vertex, axis);
      }
    }),
  );
  return Object.assign(new three.DataArrayTexture(floats, width, height, layers), {
    type: three.FloatType,
    needsUpdate: true,
  });
}
