export { ENTRY_POINT } from './grammar.js';
export { importSpirv, SpirvRoutine, wordsOf, type ImportOptions, type Outside } from './import/module.js';
export { readSpirv } from './read/module.js';
export { SpirvError } from './read/stream.js';
export { writeSpirv } from './write/module.js';
export { callsToLines } from './import/lines.js';
export { readDepthAsColor } from './import/depths.js';
export { branchByIndex, MAX_CHOICES } from './import/handles.js';
export { wrap as wrapInteger } from './import/narrow.js';
