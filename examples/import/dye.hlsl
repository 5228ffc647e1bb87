#include "color.hlsl"

struct Curve
{
    float gamma, midpoint, slope;
    float2 edges;
};

static const Curve DEFAULT_CURVE = { 1.1, 0.5, 8, { 0.02, 0.25 } };

// The logistic part keeps shadows from crushing to black.
float Shade(float value, Curve curve)
{
    float dark = rcp(1 + exp(-curve.slope * (value - curve.midpoint)));
    float light = pow(max(value, 0.001), curve.gamma);
    return lerp(dark, light, smoothstep(curve.edges.x, curve.edges.y, value));
}

float3 Dye(float3 color, float3 target, float mask, float gradient = 1, Curve curve = DEFAULT_CURVE)
{
    [branch] if (mask < 0.001)
        return color;

    float3 hsv = RgbToHsv(color);
    hsv.xy = target.xy;
    hsv.z = lerp(hsv.z, Shade(hsv.z, curve) * target.z, gradient);
    return lerp(color, HsvToRgb(hsv), mask);
}
