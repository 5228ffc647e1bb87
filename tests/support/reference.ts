/** The start of each parameter's row in the library's reference: its name, default and range. */

const spell = (value) => (Array.isArray(value) ? value.join(', ') : String(value));

function rangeOf(parameter) {
  if (parameter.kind === 'toggle') return 'on or off';
  if (parameter.kind === 'color') return parameter.colorSpace === 'srgb' ? 'sRGB' : 'linear';
  return parameter.min === undefined ? 'any' : `${parameter.min} to ${parameter.max}`;
}

export function rowsOf(parameter, name) {
  if (parameter.kind === 'group') return parameter.fields.flatMap((field) => rowsOf(field.parameter, field.name));
  if (parameter.kind === 'list') return rowsOf(parameter.element, name);
  return [`| \`${name}\` | ${spell(parameter.default)} | ${rangeOf(parameter)} |`];
}
