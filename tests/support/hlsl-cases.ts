/**
 * HLSL whose results were worked out by hand. Unit tests evaluate it, the conformance rigs draw it, and the fuzzer
 * mutates it. Each program has `float4 f(float x, int n)`, which is called with 1.5 and 3.
 */

const body = (statements, before = '') => `${before}\nfloat4 f(float x, int n) {\n${statements}\n}`;

export const PROGRAMS = {
  precedence: [body('return float4(1 + n * 2 - 8 / 2 / 2, 1 << n - 1, n & 1 | 4 ^ 2, n > 2 == x < 2);'), [5, 4, 7, 1]],
  'integer and real division': [body('return float4(n / 2, -n / 2, n / 2.0, 1 / 2);'), [1, -1, 1.5, 0]],
  'a remainder truncates': [
    body('return float4(-n % 2, -x % 1, fmod(-x, 1), fmod(x + 4, -2));'),
    [-1, -0.5, -0.5, 1.5],
  ],
  promotion: [
    body('uint u = 1; bool b = x; return float4(u - n > 0, b + b, (int)-x, (uint(n) - 4) >> 30);'),
    [1, 2, -1, 3],
  ],
  literals: [body('return float4(0x10 + 010, .5f + 1.h + 2e-1F, 3u + 1L, -2147483648 < 0);'), [24, 1.7, 4, 1]],
  'implicit truncation and widening': [
    body('float3 a = float4(1, 2, 3, 4) * x; float s = a; float2 b = n; return float4(a + b, s, ((int2)a).y);'),
    [4.5, 6, 1.5, 3],
  ],
  'scalar swizzles': [body('return float4(1.0.xx + x.xx, (2).xxx.y, n.r + 1.x);'), [2.5, 2.5, 2, 4]],
  'swizzle stores': [
    body('float4 v = 0; v.wx = float2(x, n); v.yz.y = 7; v.rg += 1; v[n - 2] *= 5; return v;'),
    [4, 5, 7, 1.5],
  ],
  'compound assignment converts back': [
    body('int i = n; i *= x; int j = n; j <<= 2; j |= 1; j %= 5; float a, b; a = b = x; return float4(i, j, a, b);'),
    [4, 3, 1.5, 1.5],
  ],
  'order of evaluation': [
    body('int i = n; int a = i++ * 10 + i; int b = ++i + i--; int c = (i = 1, i + 1); return float4(a, b, c, i);'),
    [34, 10, 2, 1],
  ],
  'both sides are evaluated': [
    body('int a = 0, b = 0; bool t = n < 0 && a++ > 0; int c = n > 0 ? ++b : (b += 10); return float4(a, b, c, t);'),
    [1, 11, 1, 0],
  ],
  'logic by component': [
    body('float2 v = float2(x, -x); return float4(v > 0 ? 1 : float2(2, 3), !(v > 0) || bool2(false, false));'),
    [1, 3, 0, 1],
  ],
  'matrices fill by rows': [
    body('float2x3 m = float2x3(1, 2, 3, 4, 5, x); return float4(m[1], m._m01 + m._13);'),
    [4, 5, 1.5, 5],
  ],
  mul: [
    body(`float2x3 m = { float3(1, 2, 3), float3(4, 5, n) };
      return float4(mul(m, float3(1, 10, 100)), mul(float2(1, 10), m).xz);`),
    [321, 354, 41, 33],
  ],
  'products of matrices': [
    body('float2x2 a = float2x2(1, 2, n, 4), b = float2x2(0, 1, x, 0); return float4(mul(a, b)[0], (a * b)[1]);'),
    [3, 1, 4.5, 0],
  ],
  'matrix stores and casts': [
    body(`float3x3 m = 1; m[n - 2] = float3(2, 3, 4); m[0][1] = x; m._m11_m22 = float2(7, 8); m[n - 1][n - 3] = 9;
      return (float4)((float2x2)m) + m[n - 1].xxxz;`),
    [10, 10.5, 11, 15],
  ],
  structs: [
    body(
      `Outer o = (Outer)0; o.inner.v.y = x; o.w[n - 2] = 4; Outer p = { 1, { 2, 3 }, 4 }; Outer q = n > 2 ? p : o;
      return float4(o.inner.v.y, o.w[1], q.w[0], Make(x).v.x);`,
      `struct Inner { float2 v : TEXCOORD0; };
      typedef struct { Inner inner; half w[2]; } Outer;
      Inner Make(float s) { Inner made = { s, s }; return made; }`,
    ),
    [1.5, 4, 3, 1.5],
  ],
  arrays: [
    body(
      `float2 a[] = { 1, 2, 3, 4, x, 6 }; float copy[COUNT] = TABLE; copy[0] = 9;
      return float4(a[n - 1].x, TABLE[n], Sum(copy), TABLE[0]);`,
      `static const int COUNT = 2 * 2; static const float TABLE[COUNT] = { 10, 20, 30, 40, };
      float Sum(float v[4]) { return v[0] + v[1] + v[2] + v[3]; }`,
    ),
    [1.5, 40, 99, 10],
  ],
  overloads: [
    body(
      'return float4(G(x) + G(1.0), G((half)x) + G(n) + G(1), G(x.xx) + G(x.xxx), G(1u));',
      `float G(float a) { return 1; } float G(half a) { return 10; } float G(int a) { return 100; }
      float G(float2 a) { return 1000; } float G(uint a) { return 5; }`,
    ),
    [2, 210, 2000, 5],
  ],
  'an overload of an intrinsic': [
    body(
      'Pair a = { 0, 2 }, b = { 4, 4 }; return float4(lerp(a, b, 0.5).a, lerp(0, 2, x), rcp(x), rcp(x.xx + 0.5).x);',
      `struct Pair { float a, b; }; float rcp(float a) { return 7; }
      Pair lerp(Pair p, Pair q, float t) { Pair r = { lerp(p.a, q.a, t), lerp(p.b, q.b, t) }; return r; }`,
    ),
    [2, 3, 7, 0.5],
  ],
  'defaults and prototypes': [
    `static const float K = 4; float G(float a, float b = K * 2, int c = 1);
    ${body('float K = 0; return float4(G(x), G(x, 1), G(x, 1, n), K);')}
    inline float G(float a, float b, int c) { return a + b * c; }`,
    [9.5, 2.5, 4.5, 0],
  ],
  'arguments are copied in and out': [
    body(
      'float4 v = float4(1, 2, 0, 0); int whole; Swap(v.x, v.y); Both(v.z, v.z); Set(x, whole); v.w = whole + x; return v;',
      `void Swap(inout float a, in out float b) { float t = a; a = b; b = t; }
      void Both(inout float a, inout float b) { a += 5; b += a + 1; }
      void Set(float from, out float to) { from += 1; to = from; if (from > 2) return; to = 0; }`,
    ),
    [2, 1, 6, 3.5],
  ],
  'static variables': [
    body(
      'float a = Next(), b = Next(); return float4(a, b, Calls() + Calls(), SQUARE + seed);',
      `float Square(float a) { return a * a; } static const float SQUARE = Square(3); static float seed = SQUARE - 8;
      float Next(void) { return seed *= 2; } int Calls() { static int count; return ++count; }`,
    ),
    [2, 4, 3, 13],
  ],
  scopes: [
    body(`float a = 1, b = 0; { float a = 2; b += a; } int i = 7; for (int i = 0; i < n; i++) b += i;
      for (int k = 0; k < 2; k++) {} for (k = k * 2; k < 5; k++) b += 10; return float4(a, b, i, k);`),
    [1, 15, 7, 5],
  ],
  loops: [
    body(`float4 r = 0;
      [loop] for (int i = 0, j = 10; i < 9; i++, j--) { if (i == 1) continue; if (i > n) break; r.x += j; }
      while (r.y < x * 3) r.y += 2;
      do { r.z++; if (r.z < 2) continue; } while (r.z < 0);
      for (;;) if (++r.w >= n) break;
      return r;`),
    [25, 6, 1, 3],
  ],
  'a return from nested loops': [
    body(
      'return float4(Find(n * 2), Find(7), Find(0), x);',
      `int Find(int wanted) {
        for (int a = 0; a < 4; a++) for (int b = 0; b < 4; b++) { if (a * b == wanted) return a * 10 + b; }
        return -1;
      }`,
    ),
    [23, -1, 0, 1.5],
  ],
  unrolling: [
    body(`float4 r = 0; float a[3] = { 1, 2, 4 };
      [unroll] for (int i = 0; i < 3; i++) { if (i > 0) r.x += a[i - 1]; UNITY_UNROLL for (int j = 0; j <= i; j++) r.y++; }
      [unroll(2)] for (int k = 0; k < n; k++) r.z += x;
      [unroll] for (float t = 0; t < 8; t += 0.5) { if (t == 0.5) continue; if (t > x) break; r.w += t; }
      [unroll] for (int m = 0; m < n; m++) r.w += 10;
      return r;`),
    [3, 6, 3, 32.5],
  ],
  branches: [
    body(`float4 r = 0;
      [branch] if (n == 1) r.x = 1; else if (n == 3) r.x = 2; else r.x = 3;
      [flatten] if (x > 2) { r.y = 1; r.z = 5; } else if (x > 1) r.y = 2; else r.y = 3;
      if (n) if (x < 0) r.z = 1; else r.z += 2;
      [flatten] if (n > 5) return 0;
      UNITY_FLATTEN if (n > 5) for (int i = 0; i < n; i++) if (i > 1) return 1;
      r.w = 4; return r;`),
    [2, 2, 2, 4],
  ],
  switches: [
    body(
      `int sum = 0;
      for (int i = 0; i < 5; i++) { [forcecase] switch (i) { case 0: continue; default: sum += 100; case 1: sum++; break; case 2: case 1 + 2: sum += 10; } sum += 1000; }
      return float4(sum, Name(n), Name(1), Name(0));`,
      'float Name(uint i) { switch (i) { case 1: return 5; break; case 3: { return 6; } default: return 7; } }',
    ),
    [4122, 6, 5, 7],
  ],
  'other spellings of types': [
    body(
      `vector<float, 2> a = vector<half, 2>(x, 2); row_major matrix<float, 2, 2> m = (matrix<float, 2, 2>)1;
      min16float b = (Real)-x; const fixed1 c = 3; unsigned int sample = n; real2 d = mul(m, a);
      float real = a.x;
      return float4((real) * 1, b, c + sample, d.y);`,
      'typedef float Real;',
    ),
    [1.5, -1.5, 6, 3.5],
  ],
  macros: [
    body(
      'return float4(SQUARE(x + 1), NAME(1), UNITY_PI / 4, PI);',
      `#define SQUARE(v) ((v) * (v))
      #define NAME(i) value##i
      #if defined(SQUARE) && !UNSET
      static const float value1 = 2, PI = 3;
      #endif`,
    ),
    [6.25, 2, 0.7854, 3],
  ],
  'intrinsics that differ from GLSL': [
    body('return float4(smoothstep(2, 0, x), pow(-x, 2), round(x + 1) + sign(-x) / 2, clamp(x, n, 2));'),
    [0.1563, 2.25, 2, 2],
  ],
  bits: [
    body('return float4(countbits(n * 85), firstbithigh(n * 8), firstbitlow(n * 8), reversebits(n) >> 28);'),
    [8, 4, 3, 12],
  ],
  'arrays of arrays': [
    body(`float g[][3] = { { 1, 2, 3 }, { 4, 5, 6 } }; g[1][n - 2] = x; float row[3] = g[n - 2];
    return float4(row[0], row[1], g[0][n - 1], ((float[2])x)[1]);`),
    [4, 1.5, 3, 1.5],
  ],
};

export const TEXTURED = `
sampler2D _MainTex; float4 _MainTex_ST;
TEXTURE2D(_Mask); SamplerState sampler_Mask { Filter = MIN_MAG_MIP_POINT; };
CBUFFER_START(UnityPerMaterial)
  half4 _Color; float _Cutoff = 0.25;
CBUFFER_END
half Mask(TEXTURE2D_PARAM(map, state), float2 uv) { return SAMPLE_TEXTURE2D_LOD(map, state, uv, 0).r; }
fixed4 f(float2 uv : TEXCOORD0, Texture2D<float4> detail, SamplerState linearRepeat : register(s0)) : SV_Target {
  fixed4 color = tex2D(_MainTex, TRANSFORM_TEX(uv, _MainTex)) * _Color;
  uint width, height;
  detail.GetDimensions(width, height);
  [unroll] for (int i = -1; i <= 1; i++) color.rgb += detail.Sample(linearRepeat, uv, int2(i, 0)).rgb / width;
  color.a *= Mask(TEXTURE2D_ARGS(_Mask, sampler_Mask), uv + ddx(uv));
  clip(color.a - _Cutoff);
  return color + detail.Load(int3(0, height - 1, 0));
}`;
