/** The benchmark's dye material: five textures, a rolled loop with a full HSV round trip, GGX lighting and a switch. */

import {
  abs,
  dot,
  exp,
  f32,
  fn,
  loop,
  max,
  min,
  mix,
  normalize,
  param,
  pow,
  program,
  saturate,
  select,
  smoothstep,
  sqrt,
  texture2d,
  uniformIf,
  variable,
  vec2,
  vec3,
  vec4,
  when,
  type Bool,
  type F32,
  type Shader,
  type Vec3,
} from 'mordant';

/** An if, else-if, else chain. */
function firstOf(cases: readonly [test: () => Bool, action: () => void][], otherwise?: () => void): void {
  const [first, ...rest] = cases;
  if (first) when(first[0](), first[1], () => firstOf(rest, otherwise));
  else otherwise?.();
}

function declareRgbToHsv(): (args: { color: Vec3 }) => Vec3 {
  return fn('rgbToHsv', {
    params: { color: vec3 },
    returns: vec3,
    body({ color }) {
      const top = max(color.r, max(color.g, color.b));
      const range = top.sub(min(color.r, min(color.g, color.b)));
      const sector = variable(0, 'sector');
      when(range.gt(1e-5), () =>
        firstOf(
          [
            [() => top.eq(color.r), () => sector.set(color.g.sub(color.b).div(range).mod(6))],
            [() => top.eq(color.g), () => sector.set(color.b.sub(color.r).div(range).add(2))],
          ],
          () => sector.set(color.r.sub(color.g).div(range).add(4)),
        ),
      );
      sector.set(sector.get().div(6));
      when(sector.get().lt(0), () => sector.set(sector.get().add(1)));
      return vec3(sector.get(), select(top.gt(1e-5), range.div(top), 0), top);
    },
  });
}

function declareHsvToRgb(): (args: { hsv: Vec3 }) => Vec3 {
  return fn('hsvToRgb', {
    params: { hsv: vec3 },
    returns: vec3,
    body({ hsv }) {
      const sector = hsv.x.mul(6);
      const chroma = hsv.z.mul(hsv.y);
      const second = chroma.mul(abs(sector.mod(2).sub(1)).oneMinus());
      const pure = variable(vec3(chroma, 0, second), 'pure');
      firstOf([
        [() => sector.lt(1), () => pure.set(vec3(chroma, second, 0))],
        [() => sector.lt(2), () => pure.set(vec3(second, chroma, 0))],
        [() => sector.lt(3), () => pure.set(vec3(0, chroma, second))],
        [() => sector.lt(4), () => pure.set(vec3(0, second, chroma))],
        [() => sector.lt(5), () => pure.set(vec3(second, 0, chroma))],
      ]);
      return pure.get().add(hsv.z.sub(chroma));
    },
  });
}

function shade(albedo: Vec3, normal: Vec3, light: Vec3, view: Vec3, roughness: F32, metallic: F32): Vec3 {
  const half = normalize(light.add(view));
  const nDotL = saturate(dot(normal, light));
  const nDotV = max(dot(normal, view), 1e-4);
  const nDotH = saturate(dot(normal, half));
  const alpha2 = roughness.mul(roughness).mul(roughness).mul(roughness);
  const lobe = nDotH.mul(nDotH).mul(alpha2.sub(1)).add(1);
  const distribution = alpha2.div(lobe.mul(lobe).mul(Math.PI));
  const masking = (cosine: F32): F32 => sqrt(cosine.mul(cosine).mul(alpha2.oneMinus()).add(alpha2));
  const visibility = f32(0.5).div(max(nDotL.mul(masking(nDotV)).add(nDotV.mul(masking(nDotL))), 1e-4));
  const headOn = mix(vec3(0.04), albedo, metallic);
  const fresnel = headOn.add(headOn.oneMinus().mul(pow(saturate(dot(view, half)).oneMinus(), 5)));
  return albedo
    .mul(metallic.oneMinus().div(Math.PI))
    .add(fresnel.mul(distribution.mul(visibility)))
    .mul(nDotL);
}

/** Declares everything afresh, as the TSL version does, so that neither reuses work from an earlier build. */
export function declareDye(name = 'dye'): Shader {
  const [rgbToHsv, hsvToRgb] = [declareRgbToHsv(), declareHsvToRgb()];
  const [baseColor, normalMap, ormMap, maskMap, gradientMap] = ['baseColor', 'normal', 'orm', 'masks', 'gradient'].map(
    (texture) => texture2d(texture),
  );
  return program(name, {
    params: {
      regions: param.list(
        param.group({ target: param.vec4([0, 0, 1, 0.5]), curve: param.vec4([8, 1.1, 0.02, 0.25]) }),
        { max: 4 },
      ),
      shines: param.toggle(true),
      light: param.vec3([0, 0, 1]),
      view: param.vec3([0, 0, 1]),
      modelView: param.mat4(),
      projection: param.mat4(),
    },
    attributes: { position: vec3, uv: vec2 },
    vertex: ({ params, attributes }) => ({
      position: params.projection.mul(params.modelView.mul(vec4(attributes.position, 1))),
      varyings: { uv: attributes.uv },
    }),
    fragment({ params, varyings: { uv } }) {
      const normal = normalize(normalMap!.sample(uv).xyz.mul(2).sub(1));
      const orm = ormMap!.sample(uv);
      const masks = maskMap!.sample(uv);
      const gradient = gradientMap!.sample(uv).r;
      const color = variable(baseColor!.sample(uv).rgb, 'color');
      loop(params.regions.count, (i, { next }) => {
        const mask = masks.at(i);
        when(mask.lt(0.001), next);
        const { target, curve } = params.regions.at(i);
        const value = rgbToHsv({ color: color.get() }).z;
        const dark = f32(1).div(exp(curve.x.neg().mul(value.sub(target.w))).add(1));
        const shaped = mix(dark, pow(max(value, 0.001), curve.y), smoothstep(curve.z, curve.w, value));
        color.set(
          mix(color.get(), hsvToRgb({ hsv: vec3(target.xy, mix(value, shaped.mul(target.z), gradient)) }), mask),
        );
      });
      const lit = variable(shade(color.get(), normal, params.light, params.view, orm.g, orm.b).mul(orm.r), 'lit');
      uniformIf(params.shines, () => {
        lit.set(lit.get().add(color.get().mul(pow(saturate(dot(normal, params.view)).oneMinus(), 4).mul(masks.a))));
      });
      return vec4(lit.get(), 1);
    },
  });
}
