import { REFERENCE_FOLDER, writeReference } from './reference.js';

await writeReference(REFERENCE_FOLDER);
