import { expect, test } from 'vitest';
import { isMaterialResource, mergeTres } from './merge-tres.js';

const BASE = `[gd_resource type="ShaderMaterial" format=3]

[ext_resource type="Shader" path="../dress.gdshader" id="shader0"]
[ext_resource type="Texture2D" path="textures/red.png" id="texture_cloth"]

[sub_resource type="ShaderMaterial" id="pass1"]
shader = ExtResource("shader0")
shader_parameter/width = 0.3333333432674408

[resource]
resource_name = "red \\"x\\" ;[ (
[resource]"
next_pass = SubResource("pass1")
shader = ExtResource("shader0")
shader_parameter/cloth = ExtResource("texture_cloth")
shader_parameter/tint = Color(0.7607843137254902, 0.0, 1.0, 1.0)
shader_parameter/slopes = PackedFloat32Array(8.0, 0.00001)
`;

/** Spelt as Godot 4.6 saves it, with no value changed. */
const SAVED = `[gd_resource type="ShaderMaterial" load_steps=4 format=3 uid="uid://b1"]

[ext_resource type="Shader" uid="uid://c2" path="res://out/dress.gdshader" id="shader0"]
[ext_resource type="Texture2D" uid="uid://d3" path="res://out/dress/textures/red.png" id="texture_cloth"]

[sub_resource type="ShaderMaterial" id="pass1"]
render_priority = 0
shader = ExtResource("shader0")
shader_parameter/width = 0.33333334
shader_parameter/extra = null

[resource]
resource_name = "red \\"x\\" ;[ (
[resource]"
render_priority = 0
next_pass = SubResource("pass1")
shader = ExtResource("shader0")
shader_parameter/cloth = ExtResource("texture_cloth")
shader_parameter/tint = Color(0.7607843, 0, 1, 1)
shader_parameter/slopes = PackedFloat32Array(8, 1e-05)
`;

const NEXT = BASE.replace('red.png', 'blue.png').replace('(8.0,', '(4.0,').replace('0.3333333432674408', '0.5');
const WITHOUT_PASS = BASE.replace(/\[sub_resource[^]*?\n\n/, '').replace(/next_pass.*\n/, '');

/** The editor's id for the file stays, and so does what it writes into every material. */
const asExported = (text) => text.replace(' uid="uid://b1"', '').replaceAll('render_priority = 0\n', '');

test.each([
  ['values and textures', NEXT],
  ['passes', WITHOUT_PASS],
])('a file that was only saved again takes the new %s, and keeps its id', (_, next) => {
  const { text, conflicts } = mergeTres(BASE, SAVED, next);
  expect([asExported(text), conflicts]).toEqual([next, []]);
  expect(text).toMatch(/^\[gd_resource type="ShaderMaterial" format=3 uid="uid:\/\/b1"\]\n/);
});

test('edits stay beside new values, and win where both have changed', () => {
  const edited = SAVED.replace('0.7607843', '0.7609').replace('0.33333334', '0.25');
  const { text, conflicts } = mergeTres(BASE, edited, NEXT);
  expect(asExported(text)).toBe(NEXT.replace(/Color.*/, 'Color(0.7609, 0, 1, 1)').replace('= 0.5', '= 0.25'));
  expect(conflicts).toEqual(['shader_parameter/width']);
  expect(mergeTres(NEXT, text, NEXT)).toEqual({ text, conflicts: [] });
});

test("an artist's textures come along, each before what refers to it, and a cleared one stays cleared", () => {
  const own = `[ext_resource type="Texture2D" path="res://art/textures/red.png" id="2_x"]

[sub_resource type="Gradient" id="G_1"]
metadata/map = {
"a": ExtResource("2_x")
}

[sub_resource type="GradientTexture1D" id="T_1"]
gradient = SubResource("G_1")

`;
  const edited = `${SAVED.replace('[sub_', `${own}[sub_`).replace('cloth = ExtResource("texture_cloth")', 'cloth = ExtResource("2_x")')}shader_parameter/ramp = SubResource("T_1")\n`;
  const { text, conflicts } = mergeTres(BASE, edited, NEXT);
  expect(text.match(/ id="\w+"/g).join('')).toBe(
    ' id="2_x" id="shader0" id="texture_cloth" id="G_1" id="T_1" id="pass1"',
  );
  for (const part of ['cloth = ExtResource("2_x")', 'ramp = SubResource("T_1")', '{\n"a": ExtResource("2_x")\n}'])
    expect(text).toContain(part);
  expect(conflicts).toEqual(['shader_parameter/cloth']);
  expect(mergeTres(BASE, SAVED.replace(/shader_parameter\/cloth.*\n/, ''), BASE).text).not.toContain('/cloth =');
});

test('an exported image that the artist has put in another slot stays that image', () => {
  const { text } = mergeTres(BASE, `${SAVED}shader_parameter/trim = ExtResource("texture_cloth")\n`, NEXT);
  expect(text).toContain('trim = ExtResource("own_texture_cloth")');
  expect(text).toContain('red.png" id="own_texture_cloth"]');
  expect(text).toContain('blue.png" id="texture_cloth"]');
});

test.each([
  ['an edit of a pass that has gone', SAVED.replace('0.33333334', '0.25')],
  ['the marks of a conflict in version control', `${SAVED}<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> other\n`],
  ['other text', 'notes'],
])('%s cannot be merged', (_, edited) => {
  expect(mergeTres(BASE, edited, WITHOUT_PASS)).toBeUndefined();
});

test('only a material is merged', () => {
  expect([BASE, '[gd_resource type="ImageTexture" format=4]', new Uint8Array(4)].map(isMaterialResource)).toEqual([
    true,
    false,
    false,
  ]);
});
