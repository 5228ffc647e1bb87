/** The matrices and colours of instances, as textures, since an attribute of the DSL cannot be a matrix. */

import * as three from 'three';
import { TEXELS_PER_INSTANCE } from '../contract.js';

/** A row is then within the 2,048 texels that every device allows. */
const INSTANCES_PER_ROW = 256;
const FLOATS_PER_INSTANCE = TEXELS_PER_INSTANCE * 4;

interface Table {
  readonly texture: three.DataTexture;
  readonly matrices: three.InstancedMesh['instanceMatrix'];
  readonly colors: three.InstancedMesh['instanceColor'];
  version?: number;
}

export class InstanceTables {
  private readonly tables = new Map<three.InstancedMesh, Table>();

  of(mesh: three.InstancedMesh): three.DataTexture {
    const { instanceMatrix: matrices, instanceColor: colors } = mesh;
    let table = this.tables.get(mesh);
    if (table?.matrices !== matrices || table.colors !== colors) {
      table?.texture.dispose();
      this.tables.set(mesh, (table = { texture: textureFor(matrices.count), matrices, colors }));
      mesh.addEventListener('dispose', this.onDispose);
    }
    const version = matrices.version + (colors?.version ?? 0);
    if (table.version !== version) fill(table);
    table.version = version;
    return table.texture;
  }

  dispose(): void {
    for (const mesh of this.tables.keys()) this.onDispose({ target: mesh });
  }

  private readonly onDispose = ({ target: mesh }: { target: three.InstancedMesh }): void => {
    mesh.removeEventListener('dispose', this.onDispose);
    this.tables.get(mesh)?.texture.dispose();
    this.tables.delete(mesh);
  };
}

function textureFor(count: number): three.DataTexture {
  const columns = Math.min(Math.max(count, 1), INSTANCES_PER_ROW);
  const rows = Math.max(Math.ceil(count / columns), 1);
  const floats = new Float32Array(columns * rows * FLOATS_PER_INSTANCE).fill(1);
  return new three.DataTexture(floats, columns * TEXELS_PER_INSTANCE, rows, three.RGBAFormat, three.FloatType);
}

function fill({ texture, matrices, colors }: Table): void {
  const floats = texture.image.data!;
  for (let instance = 0; instance < matrices.count; instance++) {
    const start = instance * FLOATS_PER_INSTANCE;
    for (let part = 0; part < 16; part++) floats[start + part] = matrices.array[instance * 16 + part]!;
    if (colors) for (let part = 0; part < 3; part++) floats[start + 16 + part] = colors.getComponent(instance, part);
  }
  texture.needsUpdate = true;
}
