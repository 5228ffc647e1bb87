struct Frame {
    viewProjection: mat4x4<f32>,
    cameraPosition: vec3<f32>,
    lightDirection: vec3<f32>,
    lightColor: vec3<f32>,
    ambientColor: vec3<f32>,
}

struct Material {
    pbrColor: vec4<f32>,
    tintColors: array<vec3<f32>, 3>,
    pbrRoughness: f32,
    pbrMetallic: f32,
    tintColorsCount: i32,
    shineEnabled: u32,
    shinePower: f32,
}

var<private> worldPosition_1: vec3<f32>;
var<private> worldNormal_1: vec3<f32>;
var<private> uv_1: vec2<f32>;
var<private> fragColor: vec4<f32>;
@group(0) @binding(0) 
var<uniform> frame: Frame;
@group(1) @binding(0) 
var<uniform> material: Material;
@group(1) @binding(1) 
var baseColor: texture_2d<f32>;
@group(1) @binding(2) 
var masks: texture_2d<f32>;
@group(1) @binding(3) 
var linearRepeat: sampler;

fn reflectance(normal: vec3<f32>, view: vec3<f32>, light: vec3<f32>, albedo: vec3<f32>, roughness: f32, metallic: f32) -> vec3<f32> {
    let _e59 = (light + view);
    let _e64 = (_e59 * vec3(inverseSqrt(max(dot(_e59, _e59), 0.000000000001f))));
    let _e66 = clamp(dot(normal, light), 0f, 1f);
    let _e68 = max(dot(normal, view), 0.0001f);
    let _e70 = clamp(dot(normal, _e64), 0f, 1f);
    let _e71 = (roughness * roughness);
    let _e72 = (_e71 * _e71);
    let _e76 = (((_e70 * _e70) * (_e72 - 1f)) + 1f);
    let _e93 = (1f - clamp(dot(view, _e64), 0f, 1f));
    let _e94 = (_e93 * _e93);
    let _e96 = ((_e94 * _e94) * _e93);
    return (((albedo * vec3((((1f - mix(0.04f, 1f, _e96)) * (1f - metallic)) * 0.31830987f))) + (mix(mix(vec3<f32>(0.04f, 0.04f, 0.04f), albedo, vec3(metallic)), vec3<f32>(1f, 1f, 1f), vec3(_e96)) * vec3(((_e72 / ((_e76 * _e76) * 3.1415927f)) * (0.5f / max(((_e66 * sqrt(mix((_e68 * _e68), 1f, _e72))) + (_e68 * sqrt(mix((_e66 * _e66), 1f, _e72)))), 0.0001f)))))) * vec3(_e66));
}

fn splitSumFit(nDotV: f32, roughness_1: f32) -> vec2<f32> {
    let _e57 = ((vec4<f32>(-1f, -0.0275f, -0.572f, 0.022f) * vec4(roughness_1)) + vec4<f32>(1f, 0.0425f, 1.04f, -0.04f));
    return ((vec2<f32>(-1.04f, 1.04f) * vec2(((min((_e57.x * _e57.x), exp2((nDotV * -9.28f))) * _e57.x) + _e57.y))) + _e57.zw);
}

fn linearToSrgb(color: vec3<f32>) -> vec3<f32> {
    let _e54 = max(color, vec3<f32>(0f, 0f, 0f));
    return select(((pow(_e54, vec3<f32>(0.41666666f, 0.41666666f, 0.41666666f)) * vec3<f32>(1.055f, 1.055f, 1.055f)) - vec3<f32>(0.055f, 0.055f, 0.055f)), (_e54 * vec3<f32>(12.92f, 12.92f, 12.92f)), (_e54 <= vec3<f32>(0.0031308f, 0.0031308f, 0.0031308f)));
}

fn main_1() {
    var albedo_1: vec3<f32>;
    var emissive: vec3<f32>;
    var i: i32;

    let _e57 = frame.cameraPosition;
    let _e58 = worldPosition_1;
    let _e60 = normalize((_e57 - _e58));
    let _e61 = worldNormal_1;
    let _e62 = normalize(_e61);
    let _e63 = uv_1;
    let _e64 = textureSample(baseColor, linearRepeat, _e63);
    let _e66 = material.pbrColor;
    let _e67 = (_e66 * _e64);
    let _e71 = material.pbrRoughness;
    let _e73 = material.pbrMetallic;
    albedo_1 = _e67.xyz;
    emissive = vec3<f32>(0f, 0f, 0f);
    let _e74 = textureSample(masks, linearRepeat, _e63);
    let _e76 = material.tintColorsCount;
    i = 0i;
    loop {
        let _e77 = i;
        if (_e77 < _e76) {
            let _e92 = select(select(select(_e74[0i], _e74[1i], (1i == _e77)), _e74[2i], (2i == _e77)), _e74[3i], (3i == _e77));
            if (_e92 < 0.001f) {
                continue;
            }
            let _e94 = albedo_1;
            let _e97 = material.tintColors[_e77];
            albedo_1 = mix(_e94, (_e94 * _e97), vec3(_e92));
            continue;
        } else {
            break;
        }
        continuing {
            let _e101 = i;
            i = (_e101 + 1i);
        }
    }
    let _e104 = material.shineEnabled;
    if (_e104 != 0u) {
        let _e110 = material.shinePower;
        emissive = vec3(select(0f, pow((1f - clamp(dot(_e62, _e60), 0f, 1f)), _e110), (_e74.w > 0.5f)));
    }
    let _e116 = albedo_1;
    let _e119 = frame.lightDirection;
    let _e120 = reflectance(_e62, _e60, _e119, _e116, max(_e71, 0.045f), _e73);
    let _e122 = frame.lightColor;
    let _e126 = splitSumFit(clamp(dot(_e62, _e60), 0f, 1f), _e71);
    let _e134 = ((mix(vec3<f32>(0.04f, 0.04f, 0.04f), _e116, vec3(_e73)) * vec3(_e126.x)) + vec3(_e126.y));
    let _e141 = frame.ambientColor;
    let _e146 = emissive;
    let _e148 = linearToSrgb((((_e120 * _e122) + ((_e141 * ((_e116 * vec3((1f - _e73))) * (vec3<f32>(1f, 1f, 1f) - _e134))) + (_e141 * _e134))) + _e146));
    fragColor = vec4<f32>(_e148, _e67.w);
    return;
}

@fragment 
fn main(@location(0) worldPosition: vec3<f32>, @location(1) worldNormal: vec3<f32>, @location(2) uv: vec2<f32>) -> @location(0) vec4<f32> {
    worldPosition_1 = worldPosition;
    worldNormal_1 = worldNormal;
    uv_1 = uv;
    main_1();
    let _e7 = fragColor;
    return _e7;
}
