/** Hundreds of lamps, of which each pixel visits only the few that can reach it. */

import {
  arrayOf,
  atomic,
  clamp,
  compute,
  distance,
  engine,
  f32,
  floor,
  ivec3,
  loop,
  mat4,
  material,
  min,
  normalize,
  saturate,
  storageBuffer,
  struct,
  u32,
  uniformBlock,
  variable,
  vec2,
  vec3,
  vec4,
  when,
  type Formula,
  type IVec3,
  type Vec3,
} from 'mordant';
import { pbr } from 'mordant/materials';

/** The clusters are the cells of a grid, which fills a cube around the origin. Those at its sides go on for ever. */
export const SIDE = 16;
const REACH = 2;

/** A cluster that more lamps reach keeps any of them. */
const CAPACITY = 31;

const Lamp = struct('Lamp', { position: vec3, range: f32, color: vec3 });
const Cluster = struct('Cluster', { count: atomic(u32), lamps: arrayOf(u32, CAPACITY) });

const lamps = storageBuffer('lamps', { element: Lamp });
export const clusters = storageBuffer('clusters', { element: Cluster, length: SIDE ** 3, access: 'read-write' });

const cellOf = (point: Formula<Vec3>) => ivec3(clamp(floor((point + REACH) * (SIDE / 2 / REACH)), 0, SIDE - 1));
const clusterAt = ({ x, y, z }: IVec3) => clusters.at((z * SIDE + y) * SIDE + x);

/** One invocation for each cluster. It runs first, in each frame. */
export const clearClusters = compute('clear-clusters', {
  workgroupSize: [64],
  main: ({ globalId }) => clusters.at(globalId.x).field('count').store(0),
});

/** One invocation for each lamp. */
export const binLamps = compute('bin-lamps', {
  workgroupSize: [64],
  main({ globalId }) {
    when(globalId.x < lamps.count(), () => {
      const { position, range } = lamps.get(globalId.x);
      const first = cellOf(position - range);
      const size = ivec3(cellOf(position + range) - first + 1);
      loop(size.x * size.y * size.z, (n) => {
        const cluster = clusterAt(ivec3(first + ivec3(n % size.x, (n / size.x) % size.y, n / (size.x * size.y))));
        const slot = cluster.field('count').add(1);
        cluster.field('lamps').at(slot).set(globalId.x);
      });
    });
  },
});

const camera = uniformBlock('Camera', { group: 0, binding: 0, fields: { viewProjection: mat4, cameraPosition: vec3 } });

const clustered = engine('clustered', {
  attributes: { position: vec3, normal: vec3, uv: vec2 },
  vertex: ({ attributes }) => ({ ...attributes, tangent: vec4(1, 0, 0, 1) }),
  project: ({ position }) => vec4(camera.viewProjection * vec4(position, 1)),
  view: ({ position }) => normalize(camera.cameraPosition - position),
  light({ geometry, direct }) {
    const cluster = clusterAt(cellOf(geometry.position));
    const sum = variable(vec3(0));
    loop(min(cluster.field('count').get(), CAPACITY), (slot) => {
      const { position, range, color } = lamps.get(cluster.field('lamps').at(slot).get());
      const falloff = saturate(1 - distance(position, geometry.position) / range);
      sum.value += direct({
        direction: normalize(position - geometry.position),
        color: vec3(color * falloff * falloff),
      });
    });
    return sum.value;
  },
});

export const lampLit = material('lamp-lit', {
  engine: clustered,
  base: pbr(),
  platforms: ['metal-a8', 'gles32', 'webgpu-compatibility', 'vulkan-android', 'd3d11'],
});
