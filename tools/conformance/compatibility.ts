/** A device with the rules and limits of WebGPU's compatibility mode, which is our default WGSL profile. */
export async function requestCompatibilityDevice(
  gpu: GPU | undefined,
  requiredLimits: Record<string, number> = {},
): Promise<GPUDevice> {
  const adapter = await gpu?.requestAdapter({ featureLevel: 'compatibility' });
  if (!adapter) throw new Error('There is no WebGPU here.');
  const device = await adapter.requestDevice({ requiredLimits });
  // An implementation without that mode ignores the request, and would accept what a phone refuses.
  if (device.features.has('core-features-and-limits') || device.limits.maxColorAttachments !== 4)
    throw new Error('This WebGPU has no compatibility mode.');
  return device;
}

const devices = new Map<string, Promise<GPUDevice>>();

/** One device for each WGSL profile. The core one has no more than that profile's limits. */
export function deviceFor(
  gpu: GPU,
  profile = 'webgpu-compatibility',
  requiredLimits: Record<string, number> = {},
): Promise<GPUDevice> {
  const request = async (): Promise<GPUDevice> =>
    profile === 'webgpu'
      ? (await gpu.requestAdapter())!.requestDevice({ requiredLimits })
      : requestCompatibilityDevice(gpu, requiredLimits);
  const key = JSON.stringify([profile, requiredLimits]);
  if (!devices.has(key)) devices.set(key, request());
  return devices.get(key)!;
}
