/** The package asks for no version, since that would stop projects with an older one from installing Mordant at all. */
const OLDEST_RELEASE = 188;

/** For the adapter, and for the Vite plugin, which can tell before the app runs. */
export function checkThreeRelease(revision: string): void {
  if (Number.parseInt(revision) < OLDEST_RELEASE)
    throw new Error(`mordant/three needs three.js r${OLDEST_RELEASE} or later, not r${revision}.`);
}
