import { PropertyType, type Material, type Property } from '@gltf-transform/core';

export const usersOf = (property: Property): Property[] =>
  property.listParents().filter(({ propertyType }) => propertyType !== PropertyType.ROOT);

const TRANSMITTING = ['KHR_materials_transmission', 'KHR_materials_diffuse_transmission', 'KHR_materials_volume'];

/** Whether it blends with what lies behind it, so that an engine sorts its draws by the centres of their bounds. */
export const isSorted = (material: Material | null): boolean =>
  material !== null &&
  (material.getAlphaMode() === 'BLEND' || TRANSMITTING.some((name) => material.getExtension(name)));

/** Whether what lies behind it can show, including its own far side. */
export const isSeeThrough = (material: Material | null): boolean =>
  isSorted(material) || material?.getAlphaMode() === 'MASK';
