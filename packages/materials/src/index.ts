export * from './bases/pbr.js';
export * from './color.js';
export * from './commercial-master.js';
export * from './effects/dye.js';
export * from './effects/shine.js';
export * from './effects/silk.js';
export * from './engines/default-engine.js';
export * from './normal-map.js';
