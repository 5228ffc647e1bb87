import { material, texture2d } from 'mordant';
import { pbr } from 'mordant/materials';
import { wetness } from '../shared/wetness.js';

const baseColor = texture2d('baseColor', { colorSpace: 'srgb' });

export default material('cobbles', { base: pbr({ baseColor }), effects: [wetness] });
