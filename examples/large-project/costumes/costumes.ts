import { commercialMaster } from 'mordant/materials';
import { wetness } from '../shared/wetness.js';

const DYE_REGIONS = { gown: 6, jacket: 3, boots: 1 };

export default Object.entries(DYE_REGIONS).map(([name, regions]) =>
  commercialMaster({ name, dye: { regions }, effects: [wetness] }),
);
