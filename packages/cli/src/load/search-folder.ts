import { globSync } from 'tinyglobby';

const NOT_SHADERS = ['**/node_modules', '**/*.{d,test,spec,config}.{ts,mts}'];

export const searchFolder = (folder: string): string[] =>
  globSync('**/*.{ts,mts}', { cwd: folder, ignore: NOT_SHADERS, absolute: true }).toSorted();
