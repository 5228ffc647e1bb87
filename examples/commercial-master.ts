import { commercialMaster as master, defaultEngine } from 'mordant/materials';

export const commercialMaster = master({
  engine: defaultEngine({ shadows: true, pointLights: true, imageLighting: true, fog: true }),
  // Lighting is most of the cost, so each tier gives up some of it. All keep the fog, which hides the edge of the world.
  tiers: {
    high: {},
    medium: { simplify: ['flow'], engine: defaultEngine({ shadows: true, imageLighting: true, fog: true }) },
    low: { without: ['flow'], simplify: ['dye'], engine: defaultEngine({ fog: true }) },
  },
  presets: {
    festival: {
      dye: { regions: [{ color: '#f2e6cf' }, { color: '#980418' }, { color: '#e0a526' }, { color: '#0c1a48' }] },
      silk: { whiteness: 0.01 },
      shine: { intensity: 0.2 },
      glow: { intensity: 1, pulseDepth: 0.2 },
      flow: { color: '#ffb848', intensity: 1.2 },
    },
  },
});
