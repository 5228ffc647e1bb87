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
    fit3_: vec2<f32>,
    pbrMetallic: f32,
    tintColorsCount: i32,
    shineEnabled: u32,
    shinePower: f32,
    fromPbrRoughness: f32,
    fromPbrRoughness2_: f32,
    fit: f32,
    fit2_: f32,
    alpha2_: f32,
    fromPbrMetallic: f32,
    fromPbrMetallic2_: f32,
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
    let _e51 = max(color, vec3<f32>(0f, 0f, 0f));
    return select(((pow(_e51, vec3<f32>(0.41666666f, 0.41666666f, 0.41666666f)) * vec3<f32>(1.055f, 1.055f, 1.055f)) - vec3<f32>(0.055f, 0.055f, 0.055f)), (_e51 * vec3<f32>(12.92f, 12.92f, 12.92f)), (_e51 <= vec3<f32>(0.0031308f, 0.0031308f, 0.0031308f)));
}

fn main_1() {
    var albedo: vec3<f32>;
    var emissive: vec3<f32>;
    var regions: vec3<f32>;
    var i: i32;

    let _e55 = frame.cameraPosition;
    let _e56 = worldPosition_1;
    let _e58 = normalize((_e55 - _e56));
    let _e59 = worldNormal_1;
    let _e60 = normalize(_e59);
    let _e61 = uv_1;
    let _e62 = textureSample(baseColor, linearRepeat, _e61);
    let _e64 = material.pbrColor;
    let _e65 = (_e64 * _e62);
    let _e69 = material.pbrMetallic;
    albedo = _e65.xyz;
    emissive = vec3<f32>(0f, 0f, 0f);
    let _e70 = textureSample(masks, linearRepeat, _e61);
    let _e72 = material.tintColorsCount;
    regions = _e70.xyz;
    i = 0i;
    loop {
        let _e74 = i;
        if (_e74 < _e72) {
            let _e76 = regions;
            regions = _e76.yzz;
            if (_e76.x < 0.001f) {
                continue;
            }
            let _e80 = albedo;
            let _e83 = material.tintColors[_e74];
            albedo = mix(_e80, (_e80 * _e83), vec3(_e76.x));
            continue;
        } else {
            break;
        }
        continuing {
            let _e87 = i;
            i = (_e87 + 1i);
        }
    }
    let _e90 = material.shineEnabled;
    if (_e90 != 0u) {
        let _e96 = material.shinePower;
        emissive = vec3(select(0f, pow((1f - clamp(dot(_e60, _e58), 0f, 1f)), _e96), (_e70.w > 0.5f)));
    }
    let _e102 = albedo;
    let _e104 = frame.lightDirection;
    let _e105 = (_e104 + _e58);
    let _e110 = (_e105 * vec3(inverseSqrt(max(dot(_e105, _e105), 0.000000000001f))));
    let _e112 = clamp(dot(_e60, _e104), 0f, 1f);
    let _e113 = dot(_e60, _e58);
    let _e114 = max(_e113, 0.0001f);
    let _e116 = clamp(dot(_e60, _e110), 0f, 1f);
    let _e118 = material.alpha2_;
    let _e121 = material.fromPbrRoughness2_;
    let _e123 = (((_e116 * _e116) * _e121) + 1f);
    let _e140 = (1f - clamp(dot(_e58, _e110), 0f, 1f));
    let _e141 = (_e140 * _e140);
    let _e143 = ((_e141 * _e141) * _e140);
    let _e144 = vec3(_e69);
    let _e151 = material.fromPbrMetallic;
    let _e162 = frame.lightColor;
    let _e166 = material.fit;
    let _e168 = material.fromPbrRoughness;
    let _e174 = material.fit2_;
    let _e179 = material.fit3_;
    let _e180 = ((vec2<f32>(-1.04f, 1.04f) * vec2(((min(_e168, exp2((clamp(_e113, 0f, 1f) * -9.28f))) * _e166) + _e174))) + _e179);
    let _e187 = ((mix(vec3<f32>(0.04f, 0.04f, 0.04f), _e102, _e144) * vec3(_e180.x)) + vec3(_e180.y));
    let _e189 = material.fromPbrMetallic2_;
    let _e195 = frame.ambientColor;
    let _e200 = emissive;
    let _e202 = linearToSrgb(((((((_e102 * vec3(((1f - mix(0.04f, 1f, _e143)) * _e151))) + (mix(mix(vec3<f32>(0.04f, 0.04f, 0.04f), _e102, _e144), vec3<f32>(1f, 1f, 1f), vec3(_e143)) * vec3(((_e118 / ((_e123 * _e123) * 3.1415927f)) * (0.5f / max(((_e112 * sqrt(mix((_e114 * _e114), 1f, _e118))) + (_e114 * sqrt(mix((_e112 * _e112), 1f, _e118)))), 0.0001f)))))) * vec3(_e112)) * _e162) + ((_e195 * ((_e102 * vec3(_e189)) * (vec3<f32>(1f, 1f, 1f) - _e187))) + (_e195 * _e187))) + _e200));
    fragColor = vec4<f32>(_e202, _e65.w);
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
