#version 300 es
// In the style of a frame capture from a phone: a few temporaries, each used for many things.
precision highp float;
precision highp int;
uniform mediump vec4 _DyeColors[3];
uniform int _RegionCount;
uniform vec3 _LightDirection;
uniform mediump float _Cutoff;
uniform mediump sampler2D _MainTex;
uniform mediump sampler2D _MaskTex;
in highp vec2 vs_TEXCOORD0;
in highp vec3 vs_NORMAL0;
layout(location = 0) out mediump vec4 SV_Target0;
const vec4 ImmCB_0[3] = vec4[](vec4(1.0, 0.0, 0.0, 0.0), vec4(0.0, 1.0, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0));
vec4 _u_xlat0;
mediump vec4 _u_xlat16_1;
vec4 _u_xlat2;
float _u_xlat17;
bool _u_xlatb17;
void main() {
  _u_xlat16_1 = texture(_MainTex, vs_TEXCOORD0.xy);
  _u_xlat17 = _u_xlat16_1.w + (-_Cutoff);
  _u_xlatb17 = _u_xlat17 < 0.0;
  if (_u_xlatb17) { discard; }
  _u_xlat2 = texture(_MaskTex, vs_TEXCOORD0.xy);
  _u_xlat0.xyz = _u_xlat16_1.xyz;
  for (int _u_xlati_loop_1 = 0; _u_xlati_loop_1 < _RegionCount; _u_xlati_loop_1++) {
    _u_xlat17 = dot(_u_xlat2, ImmCB_0[_u_xlati_loop_1]);
    _u_xlat16_1.xyz = _u_xlat0.xyz * _DyeColors[_u_xlati_loop_1].xyz + (-_u_xlat0.xyz);
    _u_xlat0.xyz = vec3(_u_xlat17) * _u_xlat16_1.xyz + _u_xlat0.xyz;
  }
  _u_xlat17 = dot(vs_NORMAL0.xyz, vs_NORMAL0.xyz);
  _u_xlat17 = inversesqrt(_u_xlat17);
  _u_xlat2.xyz = vec3(_u_xlat17) * vs_NORMAL0.xyz;
  _u_xlat17 = dot(_u_xlat2.xyz, _LightDirection.xyz);
  _u_xlat17 = clamp(_u_xlat17, 0.0, 1.0);
  _u_xlat17 = _u_xlat17 * 0.800000012 + 0.200000003;
  SV_Target0.xyz = vec3(_u_xlat17) * _u_xlat0.xyz;
  SV_Target0.w = _u_xlat16_1.w;
  return;
}
