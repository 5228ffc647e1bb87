// The high tier of commercialMaster on the full default engine, tuned by hand. It reads the engine's own block and
// textures. It keeps the five switches. All that depends only on the material and the time is worked out on the
// CPU each frame, in `tuned.ts`.
#version 450
#extension GL_EXT_control_flow_attributes : require

struct PointLight {
  vec4 place; // Position, and the inverse of the range.
  vec4 color;
};

layout(set = 0, binding = 0, std140) uniform Frame {
  mat4 viewProjection;
  vec3 cameraPosition;
  float time;
  vec4 lightDirection;
  vec4 lightColor;
  vec3 ambientColor;
  float environmentMaxLevel;
  vec2 viewport;
  float shadowTexel;
  float shadowNormalOffset;
  mat4 shadowMatrix;
  vec3 fogColor;
  float fogDensity;
  float fogStart;
  int pointLightCount;
  PointLight pointLights[16];
} frame;

struct Region {
  vec4 target; // The colour at full value, and its value.
  vec4 curve;  // The scale and offset of the sigmoid's exponent, and of the edge.
  vec4 gamma;
};

layout(set = 1, binding = 0, std140) uniform Material {
  vec4 color;  // With the strength of the normal map.
  vec4 finish; // Roughness and metalness, then the way of the threads times their sharpness.
  vec4 silk;   // Roughness, sheen, whiteness, and one minus whiteness.
  vec4 shine;  // Colour times intensity, and power.
  vec4 glow;   // Colour times intensity and pulse.
  vec4 flow;   // Colour times half the intensity, and Shine's threshold.
  vec4 tilings;
  vec4 scrolls;
  ivec4 switches; // Silk, Shine, glow and flow.
  ivec4 regionCount; // 0 when the dye is off.
  Region regions[6];
} material;

layout(set = 0, binding = 1) uniform texture2D shadowMap;
layout(set = 0, binding = 2) uniform textureCube environmentDiffuse;
layout(set = 0, binding = 3) uniform textureCube environmentSpecular;
layout(set = 0, binding = 4) uniform texture2D splitSumTable;
layout(set = 1, binding = 1) uniform texture2D baseColor;
layout(set = 1, binding = 2) uniform texture2D flowPattern;
layout(set = 1, binding = 3) uniform texture2D masks0;
layout(set = 1, binding = 4) uniform texture2D masks1;
layout(set = 1, binding = 5) uniform texture2D masks2;
layout(set = 1, binding = 6) uniform texture2D normalMap;
layout(set = 1, binding = 7) uniform texture2D ormMap;
layout(set = 1, binding = 8) uniform sampler clamped;
layout(set = 1, binding = 9) uniform sampler table;
layout(set = 1, binding = 10) uniform samplerShadow comparing;
layout(set = 1, binding = 11) uniform sampler tiling;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertexNormal;
layout(location = 2) in vec4 vertexTangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 fragColor;

#define MAP(map, at) texture(sampler2D(map, tiling), at)
#define TAP(x, y) textureLod(sampler2DShadow(shadowMap, comparing), vec3(x, y, seen.z), 0.0)
#define SATURATE(x) clamp(x, 0.0, 1.0)

const float LOG2E = 1.44269504;

void main() {
  vec3 toEye = frame.cameraPosition - position;
  float squaredDistance = dot(toEye, toEye);
  float nearness = inversesqrt(squaredDistance);
  vec3 view = toEye * nearness;
  vec3 flatNormal = normalize(vertexNormal);
  vec3 right = normalize(vertexTangent.xyz - flatNormal * dot(flatNormal, vertexTangent.xyz));
  vec3 up = cross(flatNormal, right) * vertexTangent.w;
  vec3 bump = MAP(normalMap, uv).xyz * 2.0 - 1.0;
  vec2 tilt = bump.xy * material.color.w;
  vec3 normal = normalize(right * tilt.x + up * tilt.y + flatNormal * bump.z);

  vec3 albedo = MAP(baseColor, uv).rgb * material.color.rgb;
  vec3 orm = MAP(ormMap, uv).rgb;
  float roughness = orm.g * material.finish.x;
  float metallic = orm.b * material.finish.y;
  vec4 queue = MAP(masks0, uv);
  vec4 more = MAP(masks1, uv);
  vec2 lightMasks = MAP(masks2, uv).xy;

  vec2 tail = more.xy;
  [[dont_unroll]] for (int i = 0; i < material.regionCount.x; i++) {
    float mask = queue.x;
    queue = vec4(queue.yzw, tail.x);
    tail.x = tail.y;
    if (mask < 0.001) continue;
    vec4 target = material.regions[i].target;
    vec4 curve = material.regions[i].curve;
    float value = max(albedo.r, max(albedo.g, albedo.b));
    float dark = 1.0 / (1.0 + exp2(value * curve.x + curve.y));
    float light = pow(max(value, 0.001), material.regions[i].gamma.x);
    float t = SATURATE(value * curve.z + curve.w);
    float shaped = dark + (light - dark) * (t * t * (3.0 - 2.0 * t));
    float dyed = value + (shaped * target.w - value) * more.z;
    albedo += (target.rgb * dyed - albedo) * mask;
  }

  vec3 sheen = vec3(0.0), thread = vec3(0.0);
  if (material.switches.x != 0) {
    vec3 woven = right * material.finish.z + up * material.finish.w;
    thread = (woven - normal * dot(normal, woven)) * more.w;
    roughness += (material.silk.x - roughness) * more.w;
    float share = material.silk.y * more.w;
    sheen = (albedo * material.silk.w + material.silk.z) * share;
    albedo -= albedo * share;
  }

  float towardsEye = dot(normal, view);
  float nDotV = SATURATE(towardsEye);
  float turned = 1.0 - nDotV;
  float fibreGlow = turned * turned;
  float dielectric = 1.0 - metallic;

  vec2 split = textureLod(sampler2D(splitSumTable, table), vec2(nDotV, roughness), 0.0).xy;
  float coat = split.x * 0.04 + split.y;
  float regained = (1.0 / max(split.x + split.y, 0.1) - 1.0) * metallic;
  vec3 mirrored = (albedo * split.x + split.y) * (albedo * regained + metallic) + coat * dielectric;
  vec3 matte = albedo * (dielectric - coat * dielectric) + sheen * fibreGlow;
  vec3 reflected = normal * (2.0 * towardsEye) - view;
  vec3 total = textureLod(samplerCube(environmentDiffuse, clamped), normal, 0.0).rgb * matte +
    textureLod(samplerCube(environmentSpecular, clamped), reflected, roughness * frame.environmentMaxLevel).rgb * mirrored;
  total *= frame.ambientColor * orm.r;

  if (material.switches.y != 0) total += material.shine.rgb * (more.w > material.flow.w ? pow(turned, material.shine.w) : 0.0);
  if (material.switches.z != 0) total += material.glow.rgb * lightMasks.x;
  if (material.switches.w != 0) {
    vec4 at = uv.xyxy * material.tilings + material.scrolls;
    total += material.flow.rgb * ((MAP(flowPattern, at.xy).r + MAP(flowPattern, at.zw).r) * lightMasks.y);
  }

  vec3 seen = (frame.shadowMatrix * vec4(position + flatNormal * frame.shadowNormalOffset, 1.0)).xyz;
  vec4 taps = (seen.xyxy * vec4(1.0, -1.0, 1.0, -1.0) + vec4(-frame.shadowTexel, -frame.shadowTexel, frame.shadowTexel, frame.shadowTexel)) * 0.5 + 0.5;
  float visibility = (TAP(taps.x, taps.y) + TAP(taps.z, taps.y) + TAP(taps.x, taps.w) + TAP(taps.z, taps.w)) * 0.25;
  if (max(max(abs(seen.x), abs(seen.y)), seen.z) > 1.0) visibility = 1.0;

  float alpha = max(roughness, 0.045);
  alpha *= alpha;
  float alpha2 = alpha * alpha;
  float smoothness = 1.0 - alpha2;
  float viewMasking = sqrt(nDotV * nDotV * smoothness + alpha2);
  float threadLength = length(thread);
  vec3 headOn = albedo * metallic + dielectric * 0.04;
  vec3 scattered = albedo * (dielectric * 0.96);

  // The sun is the loop's first light, so the BRDF is there once. Each iteration ends by fetching the next light.
  vec3 light = frame.lightDirection.xyz;
  vec3 color = frame.lightColor.rgb * visibility;
  int count = min(frame.pointLightCount, 16);
  [[dont_unroll]] for (int i = 0;; i++) {
    vec3 sum = light + view;
    float squared = max(dot(sum, sum), 1e-12);
    float scale = inversesqrt(squared);
    float towardsLight = dot(normal, light);
    float nDotL = SATURATE(towardsLight);
    float nDotH = SATURATE((towardsLight + towardsEye) * scale);
    float lobe = 1.0 - nDotH * nDotH * smoothness;
    float smith = max(nDotL * viewMasking + nDotV * sqrt(nDotL * nDotL * smoothness + alpha2), 1e-4);
    float specular = alpha2 * 0.5 / (lobe * lobe * smith);
    float grazing = 1.0 - squared * scale * 0.5;
    float grazing2 = grazing * grazing;
    float edge = grazing2 * grazing2 * grazing;
    float along = dot(thread, sum) * scale;
    float falloff = along * along + 1.0;
    vec3 brdf = (headOn * specular + scattered) * (1.0 - edge) + specular * edge + sheen * (threadLength / (falloff * falloff) + fibreGlow);
    total += brdf * color * (nDotL * 0.31830989);
    if (i >= count) break;

    vec4 place = frame.pointLights[i].place;
    vec3 offset = place.xyz - position;
    float distance2 = max(dot(offset, offset), 1e-4);
    float near = inversesqrt(distance2);
    float reach = distance2 * place.w * place.w;
    light = offset * near;
    color = frame.pointLights[i].color.rgb * (SATURATE(1.0 - reach * reach) * near * near);
  }

  float clearness = exp2(max(squaredDistance * nearness - frame.fogStart, 0.0) * frame.fogDensity * -LOG2E);
  vec3 seenColor = frame.fogColor + (total - frame.fogColor) * clearness;
  fragColor = vec4(min(seenColor * 12.92, pow(max(seenColor, 0.0031308), vec3(1.0 / 2.4)) * 1.055 - 0.055), 1.0);
}
