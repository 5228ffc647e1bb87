import { UsageError } from '../usage-error.js';

function parseDefine(text: string): [string, string | true] {
  const [, name, value] = /^([A-Za-z_]\w*)(?:=(.*))?$/.exec(text) ?? [];
  if (!name) throw new UsageError(`-D takes NAME or NAME=VALUE, not ${text}.`);
  return [name, value ?? true];
}

function parseConstant(text: string): [string, number | boolean] {
  const [, name, value] = /^([^=]+)=(\S+)$/.exec(text) ?? [];
  if (name && (value === 'true' || value === 'false')) return [name, value === 'true'];
  if (name && Number.isFinite(Number(value))) return [name, Number(value)];
  throw new UsageError(`--constant takes NAME=VALUE with a number, true or false, not ${text}.`);
}

function parseAttachment(text: string): [string, number | 'texture'] {
  const [, name, value] = /^([^=]+)=(\d+|texture)$/.exec(text) ?? [];
  if (!name) throw new UsageError(`--input-attachment takes NAME=NUMBER or NAME=texture, not ${text}.`);
  return [name, value === 'texture' ? value : Number(value)];
}

export const parseAttachments = (given: readonly string[] = []): Record<string, number | 'texture'> =>
  Object.fromEntries(given.map(parseAttachment));

export const parseDefines = (given: readonly string[] = []): Record<string, string | true> =>
  Object.fromEntries(given.map(parseDefine));

export const parseConstants = (given: readonly string[] = []): Record<string, number | boolean> =>
  Object.fromEntries(given.map(parseConstant));
