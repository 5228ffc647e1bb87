import { commercialMaster as master, defaultEngine } from 'mordant/materials';

export const commercialMaster = master({
  engine: defaultEngine({ shadows: true, pointLights: true, imageLighting: true, fog: true }),
  presets: {
    festival: {
      dye: { regions: [{ color: '#f2e6cf' }, { color: '#b3122e' }, { color: '#e0a526' }, { color: '#14275e' }] },
      glow: { pulseDepth: 0.5 },
    },
  },
});
