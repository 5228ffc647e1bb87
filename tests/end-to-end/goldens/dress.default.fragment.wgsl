struct PointLight {
  position: vec3f,
  inverseRange: f32,
  color: vec3f,
}

struct Frame {
  viewProjection: mat4x4f,
  cameraPosition: vec3f,
  time: f32,
  lightDirection: vec3f,
  lightColor: vec3f,
  ambientColor: vec3f,
  environmentMaxLevel: f32,
  viewport: vec2f,
  shadowTexel: f32,
  shadowNormalOffset: f32,
  shadowMatrix: mat4x4f,
  fogColor: vec3f,
  fogDensity: f32,
  fogStart: f32,
  pointLightCount: i32,
  pointLights: array<PointLight, 16>,
}

struct Material {
  pbrColor: vec4f,
  tintColors: array<vec3f, 3>,
  fit3: vec2f,
  pbrMetallic: f32,
  tintColorsCount: i32,
  shineEnabled: u32,
  shinePower: f32,
  fromPbrRoughness: f32,
  fit: f32,
  fit2: f32,
  fromPbrRoughness2: f32,
  fromPbrRoughness3: f32,
  alpha2: f32,
  fromPbrMetallic: f32,
  fromPbrMetallic2: f32,
  fromPbrMetallic3: f32,
}

struct FragmentInput {
  @location(0) worldPosition: vec3f,
  @location(1) worldNormal: vec3f,
  @location(2) uv: vec2f,
}

struct FragmentOutput {
  @location(0) fragColor: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var baseColor: texture_2d<f32>;
@group(1) @binding(2) var masks: texture_2d<f32>;
@group(1) @binding(3) var linearRepeat: sampler;

fn linearToSrgb(color: vec3f) -> vec3f {
  return min(color * 12.92, pow(max(color, vec3f(0.0031308)), vec3f(0.41666666)) * 1.055 - 0.055);
}

@fragment
fn main(in: FragmentInput) -> FragmentOutput {
  var out: FragmentOutput;
  let difference = frame.cameraPosition - in.worldPosition;
  let value = vec3f(difference.xy, difference.z + 1e-15);
  let view = value * inverseSqrt(max(dot(value, value), 1e-30));
  let vertexNormal = in.worldNormal * inverseSqrt(max(dot(in.worldNormal, in.worldNormal), 1e-30));
  let baseColorTexel = textureSample(baseColor, linearRepeat, in.uv);
  var albedo = material.pbrColor.xyz * baseColorTexel.xyz;
  var emissive = vec3f(0.0);
  let regions = textureSample(masks, linearRepeat, in.uv);
  var regions2 = regions.xyz;
  for (var i = 0; i < material.tintColorsCount; i++) {
    let regionsValue = regions2;
    regions2 = regionsValue.yzz;
    if regionsValue.x < 0.001 { continue; }
    albedo = mix(albedo, albedo * material.tintColors[i], regionsValue.x);
  }
  if material.shineEnabled != 0u {
    let rim = pow(1.0 - saturate(dot(vertexNormal, view)), material.shinePower);
    emissive = vec3f(select(0.0, rim, regions.w > 0.5));
  }
  let dotProduct = dot(vertexNormal, view);
  let clamped = saturate(dotProduct);
  let edge = min(material.fromPbrRoughness, exp2(clamped * -9.28)) * material.fit + material.fit2;
  let sum = vec2f(-1.04, 1.04) * edge + material.fit3;
  let coat = sum.x * 0.04 + sum.y;
  let regained = 1.0 / max(sum.x + sum.y, 0.1) - 1.0;
  let sum2 = albedo * sum.x + sum.y;
  let product = sum2 * (albedo * regained + 1.0) * material.pbrMetallic;
  let mirrored = product + coat * material.fromPbrMetallic3;
  let product2 = frame.ambientColor * (albedo * (material.fromPbrMetallic3 * (1.0 - coat)));
  let headOn = albedo * material.pbrMetallic + material.fromPbrMetallic;
  let scattered = albedo * material.fromPbrMetallic2;
  let halfway = frame.lightDirection + view;
  let greatest = max(dot(halfway, halfway), 1e-12);
  let halfwayScale = inverseSqrt(greatest);
  let vDotH = greatest * halfwayScale * 0.5;
  let dotProduct2 = dot(vertexNormal, frame.lightDirection);
  let nDotH = saturate((dotProduct2 + dotProduct) * halfwayScale);
  let lobe = 1.0 - nDotH * nDotH * material.fromPbrRoughness2;
  let clamped2 = saturate(dotProduct2);
  let product3 = clamped2 * sqrt(clamped * clamped * material.fromPbrRoughness2 + material.alpha2);
  let sum3 = product3 + clamped * sqrt(clamped2 * clamped2 * material.fromPbrRoughness2 + material.alpha2);
  let smith = max(sum3, 0.0001);
  let specular = material.fromPbrRoughness3 / (lobe * lobe * smith);
  let grazing = 1.0 - vDotH;
  let grazing2 = grazing * grazing;
  let edge2 = grazing2 * grazing2 * grazing;
  let reflected = (headOn * specular + scattered) * (1.0 - edge2) + specular * edge2;
  let direct = reflected * (frame.lightColor * (clamped2 * 0.31830987));
  let lit = product2 + frame.ambientColor * mirrored + direct + emissive;
  out.fragColor = vec4f(linearToSrgb(lit), 1.0);
  return out;
}
