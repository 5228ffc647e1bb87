/** What the galaxy is made of. The same seed gives the same galaxy. */

import type { Shaders } from './galaxy.mordant.js';

type Particle = Shaders['simulate']['storageBuffers']['particles'];
type Color = readonly [number, number, number];

let seed: number;

/** Park and Miller's generator. It gives neither 0 nor 1. */
const random = (): number => (seed = (seed * 48271) % 2147483647) / 2147483647;
const between = (low: number, high: number): number => low + (high - low) * random();
const normal = (spread: number): number =>
  spread * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const scatter = (wide: number, high: number): number[] => [normal(wide), normal(high), normal(wide)];
const times = <T>(length: number, make: () => T): T[] => Array.from({ length }, make);

/** A disc thins out exponentially. */
const orbitIn = (scale: number, inner = 0): Particle => ({
  orbit: inner - scale * Math.log(random() * random()),
  phase: between(0, 2 * Math.PI),
});

const tint = (from: Color, to: Color, share: number, strength: number): number[] =>
  from.map((channel, index) => strength * (channel + (to[index]! - channel) * Math.min(share, 1)));

const GOLD: Color = [1, 0.58, 0.28];
const CREAM: Color = [1, 0.84, 0.66];
const BLUE: Color = [0.24, 0.42, 1];
const ICE: Color = [0.6, 0.78, 1];
const ROSE: Color = [1, 0.13, 0.3];

/** Dust takes more blue than red. */
const DUST: Color = [0.62, 0.9, 1.2];

function bulge(): Particle {
  const spread = 0.008 + 0.11 * random() ** 1.5;
  return { offset: scatter(spread, 0.55 * spread), radius: 0.02 + spread, color: tint(CREAM, GOLD, 9 * spread, 0.02) };
}

/** Stars that are too faint to tell apart. */
function haze(): Particle {
  const orbit = 1.25 * random() ** 0.7;
  const color = tint(GOLD, BLUE, 2.1 * orbit, 0.055 * Math.exp(-1.9 * orbit - 2.3 * orbit ** 4));
  const radius = 0.02 + 0.045 * orbit;
  return {
    orbit,
    phase: between(0, 2 * Math.PI),
    offset: scatter(0.01, 0.006),
    radius,
    color,
    youth: Math.min(2 * orbit, 0.75),
  };
}

function star(): Particle {
  const place = orbitIn(0.2);
  const color = tint(CREAM, ICE, place.orbit! + random(), 0.25 + 5 * random() ** 20);
  return { ...place, offset: scatter(0.015, 0.012), radius: 0.0013, color, youth: between(0.6, 1) };
}

/** Hot young stars, some in the gas that they make glow. */
function nursery(): Particle[] {
  const place = { ...orbitIn(0.16, 0.18), youth: 1 };
  const size = between(0.003, 0.011);
  const stars = times(14, () => ({
    offset: scatter(size, 0.003),
    radius: 0.0013,
    color: tint(BLUE, ICE, random(), 0.5 + 6 * random() ** 5),
  }));
  const gas = times(random() < 0.45 ? 5 : 0, () => ({
    offset: scatter(0.5 * size, 0.002),
    radius: between(0.25, 0.9) * size,
    color: tint(ROSE, CREAM, 0.1 * random(), 0.6),
  }));
  return [...stars, ...gas].map((member) => ({ ...place, ...member }));
}

function dust(): Particle {
  const orbit = 0.05 + 0.85 * random() ** 0.9;
  const color = DUST.map((channel) => 0.5 * channel * Math.exp(-2.2 * orbit));
  return {
    orbit,
    phase: between(0, 2 * Math.PI),
    offset: scatter(0, 0.001),
    radius: 0.005 + 0.012 * orbit,
    color,
    youth: 0.95,
    isDust: 1,
  };
}

function farStar(): Particle {
  const direction = scatter(1, 1);
  const offset = direction.map((part) => (12 * part) / Math.hypot(...direction));
  return {
    offset,
    radius: 0.009 + 0.03 * random() ** 20,
    color: tint(GOLD, ICE, 1.5 * random(), 0.1 + 4 * random() ** 8),
  };
}

export function populate(): Particle[] {
  seed = 2024;
  return [
    ...times(500, bulge),
    ...times(22000, haze),
    ...times(60000, star),
    ...times(14000, farStar),
    ...times(60000, dust),
    ...times(1100, nursery).flat(),
  ];
}
