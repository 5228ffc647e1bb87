import type { Shader } from './shader.js';

/** Of a lookup table's samples against its function, over all its channels. */
export interface TableError {
  readonly largest: number;
  readonly mean: number;
}

/** What a report needs in order to say what a table costs and saves. */
export interface TableTrial {
  readonly error: TableError;
  /** A shader that calls the function once, and one that looks it up once. */
  readonly computing: Shader;
  readonly sampling: Shader;
}
