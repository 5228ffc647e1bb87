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
    var partial: vec3<f32>;

    let _e61 = frame.cameraPosition;
    let _e62 = worldPosition_1;
    let _e63 = (_e61 - _e62);
    let _e67 = vec3<f32>(_e63.xy, (_e63.z + 0.000000000000001f));
    let _e72 = (_e67 * vec3(inverseSqrt(max(dot(_e67, _e67), 0.000000000000000000000000000001f))));
    let _e73 = worldNormal_1;
    let _e78 = (_e73 * vec3(inverseSqrt(max(dot(_e73, _e73), 0.000000000000000000000000000001f))));
    let _e79 = uv_1;
    let _e80 = textureSample(baseColor, linearRepeat, _e79);
    let _e82 = material.pbrColor;
    let _e87 = material.pbrMetallic;
    albedo = (_e82.xyz * _e80.xyz);
    emissive = vec3<f32>(0f, 0f, 0f);
    let _e88 = textureSample(masks, linearRepeat, _e79);
    let _e90 = material.tintColorsCount;
    regions = _e88.xyz;
    i = 0i;
    loop {
        let _e92 = i;
        if (_e92 < _e90) {
            let _e94 = regions;
            regions = _e94.yzz;
            if (_e94.x < 0.001f) {
                continue;
            }
            let _e98 = albedo;
            let _e101 = material.tintColors[_e92];
            albedo = mix(_e98, (_e98 * _e101), vec3(_e94.x));
            continue;
        } else {
            break;
        }
        continuing {
            let _e105 = i;
            i = (_e105 + 1i);
        }
    }
    let _e108 = material.shineEnabled;
    if (_e108 != 0u) {
        let _e114 = material.shinePower;
        emissive = vec3(select(0f, pow((1f - clamp(dot(_e78, _e72), 0f, 1f)), _e114), (_e88.w > 0.5f)));
    }
    let _e120 = albedo;
    let _e121 = dot(_e78, _e72);
    let _e122 = clamp(_e121, 0f, 1f);
    let _e124 = material.fit;
    let _e126 = material.fromPbrRoughness;
    let _e132 = material.fit2_;
    let _e137 = material.fit3_;
    let _e138 = ((vec2<f32>(-1.04f, 1.04f) * vec2(((min(_e126, exp2((_e122 * -9.28f))) * _e124) + _e132))) + _e137);
    let _e142 = ((_e138.x * 0.04f) + _e138.y);
    let _e155 = vec3(_e87);
    let _e158 = material.fromPbrMetallic3_;
    let _e167 = frame.ambientColor;
    partial = ((_e167 * (_e120 * vec3((_e158 * (1f - _e142))))) + (_e167 * (((((_e120 * vec3(_e138.x)) + vec3(_e138.y)) * ((_e120 * vec3(((1f / max((_e138.x + _e138.y), 0.1f)) - 1f))) + vec3<f32>(1f, 1f, 1f))) * _e155) + vec3((_e142 * _e158)))));
    let _e171 = partial;
    let _e173 = material.alpha2_;
    let _e176 = material.fromPbrMetallic;
    let _e180 = material.fromPbrMetallic2_;
    let _e184 = frame.lightDirection;
    let _e185 = dot(_e78, _e184);
    let _e186 = (_e184 + _e72);
    let _e188 = max(dot(_e186, _e186), 0.000000000001f);
    let _e189 = inverseSqrt(_e188);
    let _e194 = clamp(((_e185 + _e121) * _e189), 0f, 1f);
    let _e197 = material.fromPbrRoughness2_;
    let _e199 = (1f - ((_e194 * _e194) * _e197));
    let _e200 = clamp(_e185, 0f, 1f);
    let _e214 = material.fromPbrRoughness3_;
    let _e217 = (_e214 / ((_e199 * _e199) * max(((_e200 * sqrt((((_e122 * _e122) * _e197) + _e173))) + (_e122 * sqrt((((_e200 * _e200) * _e197) + _e173)))), 0.0001f)));
    let _e218 = (1f - ((_e188 * _e189) * 0.5f));
    let _e219 = (_e218 * _e218);
    let _e221 = ((_e219 * _e219) * _e218);
    let _e233 = frame.lightColor;
    let _e238 = emissive;
    let _e240 = linearToSrgb(((_e171 + (((((((_e120 * _e155) + vec3(_e176)) * vec3(_e217)) + (_e120 * vec3(_e180))) * vec3((1f - _e221))) + vec3((_e217 * _e221))) * (_e233 * vec3((_e200 * 0.31830987f))))) + _e238));
    fragColor = vec4<f32>(_e240, 1f);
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
