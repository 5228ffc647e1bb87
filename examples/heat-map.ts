import { material } from 'mordant';
import { overlays, unlit } from 'mordant/materials';

const map = overlays({
  layers: {
    visits: { outside: 'clamp', ramp: ['#10143a', '#1f6fb5', '#35b779', '#fde725', '#f0401c'] },
    walls: { outside: 'clamp', blend: 'screen' },
  },
});

export default material('heatMap', { base: unlit(), effects: [map] });
