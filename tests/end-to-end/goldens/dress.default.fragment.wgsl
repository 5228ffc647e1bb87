struct PointLight {
    position: vec3<f32>,
    inverseRange: f32,
    color: vec3<f32>,
    padding: f32,
}

struct Frame {
    viewProjection: mat4x4<f32>,
    cameraPosition: vec3<f32>,
    time: f32,
    lightDirection: vec3<f32>,
    lightColor: vec3<f32>,
    ambientColor: vec3<f32>,
    environmentMaxLevel: f32,
    viewport: vec2<f32>,
    shadowTexel: f32,
    shadowNormalOffset: f32,
    shadowMatrix: mat4x4<f32>,
    fogColor: vec3<f32>,
    fogDensity: f32,
    fogStart: f32,
    pointLightCount: i32,
    padding: f32,
    padding_1: f32,
    pointLights: array<PointLight, 16>,
}

struct Material {
    pbrColor: vec4<f32>,
    tintColors: array<vec3<f32>, 3>,
    fit3_: vec2<f32>,
    pbrMetallic: f32,
    tintColorsCount: i32,
    shineEnabled: u32,
    shinePower: f32,
    fromPbrRoughness: f32,
    fit: f32,
    fit2_: f32,
    fromPbrRoughness2_: f32,
    fromPbrRoughness3_: f32,
    alpha2_: f32,
    fromPbrMetallic: f32,
    fromPbrMetallic2_: f32,
    fromPbrMetallic3_: f32,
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

fn linearToSrgb(color: vec3<f32>) -> vec3<f32> {
    return min((color * vec3<f32>(12.92f, 12.92f, 12.92f)), ((pow(max(color, vec3<f32>(0.0031308f, 0.0031308f, 0.0031308f)), vec3<f32>(0.41666666f, 0.41666666f, 0.41666666f)) * vec3<f32>(1.055f, 1.055f, 1.055f)) - vec3<f32>(0.055f, 0.055f, 0.055f)));
}

fn main_1() {
    var albedo: vec3<f32>;
    var emissive: vec3<f32>;
    var regions: vec3<f32>;
    var i: i32;

    let _e58 = frame.cameraPosition;
    let _e59 = worldPosition_1;
    let _e61 = normalize((_e58 - _e59));
    let _e62 = worldNormal_1;
    let _e63 = normalize(_e62);
    let _e64 = uv_1;
    let _e65 = textureSample(baseColor, linearRepeat, _e64);
    let _e67 = material.pbrColor;
    let _e72 = material.pbrMetallic;
    albedo = (_e67.xyz * _e65.xyz);
    emissive = vec3<f32>(0f, 0f, 0f);
    let _e73 = textureSample(masks, linearRepeat, _e64);
    let _e75 = material.tintColorsCount;
    regions = _e73.xyz;
    i = 0i;
    loop {
        let _e77 = i;
        if (_e77 < _e75) {
            let _e79 = regions;
            regions = _e79.yzz;
            if (_e79.x < 0.001f) {
                continue;
            }
            let _e83 = albedo;
            let _e86 = material.tintColors[_e77];
            albedo = mix(_e83, (_e83 * _e86), vec3(_e79.x));
            continue;
        } else {
            break;
        }
        continuing {
            let _e90 = i;
            i = (_e90 + 1i);
        }
    }
    let _e93 = material.shineEnabled;
    if (_e93 != 0u) {
        let _e99 = material.shinePower;
        emissive = vec3(select(0f, pow((1f - clamp(dot(_e63, _e61), 0f, 1f)), _e99), (_e73.w > 0.5f)));
    }
    let _e105 = albedo;
    let _e106 = dot(_e63, _e61);
    let _e107 = clamp(_e106, 0f, 1f);
    let _e109 = material.fit;
    let _e111 = material.fromPbrRoughness;
    let _e117 = material.fit2_;
    let _e122 = material.fit3_;
    let _e123 = ((vec2<f32>(-1.04f, 1.04f) * vec2(((min(_e111, exp2((_e107 * -9.28f))) * _e109) + _e117))) + _e122);
    let _e127 = ((_e123.x * 0.04f) + _e123.y);
    let _e140 = vec3(_e72);
    let _e143 = material.fromPbrMetallic3_;
    let _e152 = frame.ambientColor;
    let _e157 = material.alpha2_;
    let _e160 = material.fromPbrMetallic;
    let _e164 = material.fromPbrMetallic2_;
    let _e168 = frame.lightDirection;
    let _e169 = dot(_e63, _e168);
    let _e170 = (_e168 + _e61);
    let _e172 = max(dot(_e170, _e170), 0.000000000001f);
    let _e173 = inverseSqrt(_e172);
    let _e178 = clamp(((_e169 + _e106) * _e173), 0f, 1f);
    let _e181 = material.fromPbrRoughness2_;
    let _e183 = (1f - ((_e178 * _e178) * _e181));
    let _e184 = clamp(_e169, 0f, 1f);
    let _e198 = material.fromPbrRoughness3_;
    let _e201 = (_e198 / ((_e183 * _e183) * max(((_e184 * sqrt((((_e107 * _e107) * _e181) + _e157))) + (_e107 * sqrt((((_e184 * _e184) * _e181) + _e157)))), 0.0001f)));
    let _e202 = (1f - ((_e172 * _e173) * 0.5f));
    let _e203 = (_e202 * _e202);
    let _e205 = ((_e203 * _e203) * _e202);
    let _e217 = frame.lightColor;
    let _e222 = emissive;
    let _e224 = linearToSrgb(((((_e152 * (_e105 * vec3((_e143 * (1f - _e127))))) + (_e152 * (((((_e105 * vec3(_e123.x)) + vec3(_e123.y)) * ((_e105 * vec3(((1f / max((_e123.x + _e123.y), 0.1f)) - 1f))) + vec3<f32>(1f, 1f, 1f))) * _e140) + vec3((_e127 * _e143))))) + (((((((_e105 * _e140) + vec3(_e160)) * vec3(_e201)) + (_e105 * vec3(_e164))) * vec3((1f - _e205))) + vec3((_e201 * _e205))) * (_e217 * vec3((_e184 * 0.31830987f))))) + _e222));
    fragColor = vec4<f32>(_e224, 1f);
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
