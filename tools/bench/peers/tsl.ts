/** The benchmark's dye material in three.js TSL, and the least that makes three.js turn it into WGSL with no GPU. */

import {
  abs,
  Continue,
  dot,
  exp,
  float,
  Fn,
  If,
  Loop,
  max,
  min,
  mix,
  normalize,
  pow,
  saturate,
  select,
  smoothstep,
  sqrt,
  texture,
  uniform,
  uniformArray,
  uv,
  vec3,
  vec4,
} from 'three/tsl';
import * as THREE from 'three/webgpu';

type Float = THREE.Node<'float'>;
type Vec3 = THREE.Node<'vec3'>;
type Vec4 = THREE.Node<'vec4'>;

function declareRgbToHsv(): (color: Vec3) => Vec3 {
  return Fn(([color]: [Vec3]) => {
    const top = max(color.r, color.g, color.b).toVar('top');
    const range = top.sub(min(color.r, color.g, color.b)).toVar('range');
    const sector = float(0).toVar('sector');
    If(range.greaterThan(1e-5), () => {
      If(top.equal(color.r), () => void sector.assign(color.g.sub(color.b).div(range).mod(6)))
        .ElseIf(top.equal(color.g), () => void sector.assign(color.b.sub(color.r).div(range).add(2)))
        .Else(() => void sector.assign(color.r.sub(color.g).div(range).add(4)));
    });
    sector.divAssign(6);
    If(sector.lessThan(0), () => void sector.addAssign(1));
    return vec3(sector, select(top.greaterThan(1e-5), range.div(top), float(0)), top);
  }).setLayout({ name: 'rgbToHsv', type: 'vec3', inputs: [{ name: 'color', type: 'vec3' }] });
}

function declareHsvToRgb(): (hsv: Vec3) => Vec3 {
  return Fn(([hsv]: [Vec3]) => {
    const sector = hsv.x.mul(6);
    const chroma = hsv.z.mul(hsv.y);
    const second = chroma.mul(abs(sector.mod(2).sub(1)).oneMinus());
    const pure = vec3(chroma, 0, second).toVar('pure');
    If(sector.lessThan(1), () => void pure.assign(vec3(chroma, second, 0)))
      .ElseIf(sector.lessThan(2), () => void pure.assign(vec3(second, chroma, 0)))
      .ElseIf(sector.lessThan(3), () => void pure.assign(vec3(0, chroma, second)))
      .ElseIf(sector.lessThan(4), () => void pure.assign(vec3(0, second, chroma)))
      .ElseIf(sector.lessThan(5), () => void pure.assign(vec3(second, 0, chroma)));
    return pure.add(hsv.z.sub(chroma));
  }).setLayout({ name: 'hsvToRgb', type: 'vec3', inputs: [{ name: 'hsv', type: 'vec3' }] });
}

function shade(albedo: Vec3, normal: Vec3, light: Vec3, view: Vec3, roughness: Float, metallic: Float): Vec3 {
  const half = normalize(light.add(view));
  const nDotL = saturate(dot(normal, light));
  const nDotV = max(dot(normal, view), 1e-4);
  const nDotH = saturate(dot(normal, half));
  const alpha2 = roughness.mul(roughness).mul(roughness).mul(roughness);
  const lobe = nDotH.mul(nDotH).mul(alpha2.sub(1)).add(1);
  const distribution = alpha2.div(lobe.mul(lobe).mul(Math.PI));
  const masking = (cosine: Float): Float => sqrt(cosine.mul(cosine).mul(alpha2.oneMinus()).add(alpha2));
  const visibility = float(0.5).div(max(nDotL.mul(masking(nDotV)).add(nDotV.mul(masking(nDotL))), 1e-4));
  const headOn = mix(vec3(0.04), albedo, metallic);
  const fresnel = headOn.add(headOn.oneMinus().mul(pow(saturate(dot(view, half)).oneMinus(), 5)));
  return albedo
    .mul(metallic.oneMinus().div(Math.PI))
    .add(fresnel.mul(distribution.mul(visibility)))
    .mul(nDotL);
}

function sampleNew(): Vec4 {
  const image = new THREE.DataTexture(new Uint8Array(4), 1, 1);
  image.magFilter = image.minFilter = THREE.LinearFilter;
  return texture(image, uv());
}

function declareDye(): Vec4 {
  const [rgbToHsv, hsvToRgb] = [declareRgbToHsv(), declareHsvToRgb()];
  const regionArray = () =>
    uniformArray<'vec4'>(
      [0, 1, 2, 3].map(() => new THREE.Vector4()),
      'vec4',
    );
  const [targets, curves] = [regionArray(), regionArray()];
  const [count, shines] = [uniform(4, 'int'), uniform(1)];
  const [light, view] = [uniform(new THREE.Vector3(0, 0, 1)), uniform(new THREE.Vector3(0, 0, 1))];
  return Fn(() => {
    const normal = normalize(sampleNew().xyz.mul(2).sub(1));
    const orm = sampleNew();
    // Without toVar(), TSL repeats these samples inside the loop.
    const masks = sampleNew().toVar();
    const gradient = sampleNew().r.toVar();
    const color = sampleNew().rgb.toVar('color');
    Loop(count, ({ i }) => {
      const mask = (masks as unknown as { element(index: unknown): Float }).element(i);
      If(mask.lessThan(0.001), () => void Continue());
      const [target, curve] = [targets.element(i), curves.element(i)];
      const value = rgbToHsv(color).z.toVar();
      const dark = exp(curve.x.negate().mul(value.sub(target.w)))
        .add(1)
        .reciprocal();
      const shaped = mix(dark, pow(max(value, 0.001), curve.y), smoothstep(curve.z, curve.w, value));
      color.assign(mix(color, hsvToRgb(vec3(target.xy, mix(value, shaped.mul(target.z), gradient))), mask));
    });
    const lit = shade(color, normal, light, view, orm.g, orm.b).mul(orm.r).toVar('lit');
    If(
      shines.greaterThan(0.5),
      () => void lit.addAssign(color.mul(pow(saturate(dot(normal, view)).oneMinus(), 4).mul(masks.a))),
    );
    return vec4(lit, 1);
  })();
}

interface NodeBuilder {
  readonly context: object;
  readonly fragmentShader: string;
  build(): void;
}

/** A renderer that is never initialised, with just the answers that building a material asks of a device. */
function createHeadlessRenderer(): THREE.WebGPURenderer {
  const canvas = { width: 1, height: 1, style: {}, addEventListener() {}, getContext: () => null };
  const renderer = new THREE.WebGPURenderer({ canvas: canvas as unknown as HTMLCanvasElement });
  Object.assign(renderer.backend, { renderer, capabilities: { getUniformBufferLimit: () => 65_536 } });
  return Object.assign(renderer, {
    hasFeature: () => false,
    hasCompatibility: () => true,
    _bindings: { getSharedBindGroup: (group: unknown) => group },
  });
}

const renderer = createHeadlessRenderer();

/** From source to WGSL text. */
export function buildWithTsl(): string {
  const material = new THREE.NodeMaterial();
  material.fragmentNode = declareDye();
  const backend = renderer.backend as unknown as {
    createNodeBuilder(mesh: THREE.Mesh, renderer: unknown): NodeBuilder;
  };
  const builder = backend.createNodeBuilder(new THREE.Mesh(new THREE.PlaneGeometry(), material), renderer);
  Object.assign(builder, { scene: new THREE.Scene(), camera: new THREE.PerspectiveCamera(), material });
  Object.assign(builder.context, { material });
  builder.build();
  return builder.fragmentShader;
}
