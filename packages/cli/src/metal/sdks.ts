import type { MetalOptions, MetalSdk, StageManifest } from '@mordant/format';
import { UsageError } from '@mordant/project/usage-error';

/**
 * Each target is the oldest system with the bundle's language version. Without one, Xcode takes the SDK's own version, and
 * the library then loads on nothing older.
 */
const SDKS: Record<MetalSdk, { readonly dialect: string; readonly target: string }> = {
  iphoneos: { dialect: 'ios', target: 'air64-apple-ios14.0' },
  iphonesimulator: { dialect: 'ios', target: 'air64-apple-ios14.0-simulator' },
  macosx: { dialect: 'macos', target: 'air64-apple-macos11.0' },
};

const SDK_NAMES = Object.keys(SDKS) as MetalSdk[];

/** In a fixed order, so that the manifest does not depend on that of the arguments. */
export function sdksNamed(names: readonly string[]): MetalSdk[] {
  const unknown = names.find((name) => !Object.hasOwn(SDKS, name));
  if (unknown !== undefined) throw new UsageError(`There is no SDK ${unknown}. The SDKs are ${SDK_NAMES.join(', ')}.`);
  return SDK_NAMES.filter((sdk) => names.includes(sdk));
}

export function compilerFlags(sdk: MetalSdk, options: MetalOptions, stage: StageManifest): string[] {
  const { dialect, target } = SDKS[sdk];
  return [
    `-std=${dialect}-metal${options.languageVersion}`,
    '-target',
    target,
    // Xcode 16 added -fmetal-math-mode, but every version takes these two.
    (stage.fastMath ?? options.fastMath) ? '-ffast-math' : '-fno-fast-math',
    ...(options.preserveInvariance ? ['-fpreserve-invariance'] : []),
  ];
}
