#ifndef COLOR_INCLUDED
#define COLOR_INCLUDED

#define MAX3(v) max((v).r, max((v).g, (v).b))
#define MIN3(v) min((v).r, min((v).g, (v).b))

float3 RgbToHsv(float3 rgb)
{
    float value = MAX3(rgb);
    float chroma = value - MIN3(rgb);
    if (chroma <= 0 || value <= 0)
        return float3(0, 0, value);

    float sector;
    if (rgb.r == value)
        sector = (rgb.g - rgb.b) / chroma;
    else if (rgb.g == value)
        sector = 2 + (rgb.b - rgb.r) / chroma;
    else
        sector = 4 + (rgb.r - rgb.g) / chroma;
    return float3(frac(sector / 6), chroma / value, value);
}

float3 HsvToRgb(float3 hsv)
{
    // Hue wraps, and fmod keeps the sign of a negative one.
    float hue = fmod(hsv.x, 1.0);
    if (hue < 0)
        hue += 1;

    int sector = hue * 6;
    float along = hue * 6 - sector;
    float low = hsv.z * (1 - hsv.y);
    float falling = lerp(hsv.z, low, along);
    float rising = lerp(low, hsv.z, along);
    switch (sector % 6)
    {
        case 0: return float3(hsv.z, rising, low);
        case 1: return float3(falling, hsv.z, low);
        case 2: return float3(low, hsv.z, rising);
        case 3: return float3(low, falling, hsv.z);
        case 4: return float3(rising, low, hsv.z);
        default: return float3(hsv.z, low, falling);
    }
}

#endif
