import {
  componentCount,
  getOrInsert,
  indicesBelow,
  interfaceOf,
  positionOf,
  rewrite,
  scalarOf,
  ShaderError,
  storedValue,
  vectorType,
  walk,
  type Builder,
  type Module,
  type StageVariable,
  type Texture,
  type TextureRead,
  type Value,
} from '@mordant/ir';

/**
 * Reads subpass inputs by framebuffer fetch. Only the host's render pass says which attachment an input is, so unless
 * the author has said, input N is colour attachment N. It stays a texture where that cannot be, or where it may be a depth
 * or a stencil, which no framebuffer fetch reads. Functions must be inlined, and the outputs written last.
 */
export function fetchAttachments(module: Module, policy: 'by default' | 'on request'): Module {
  const { outputs, textures } = interfaceOf(module);
  if (!textures.some(({ subpass }) => subpass)) return module;
  const colors = policy === 'by default' ? readAsColors(module) : new Set();
  const attachments = new Map<StageVariable['slot'], StageVariable>();

  function attachmentOf(read: TextureRead): StageVariable | undefined {
    const { name, subpass } = read.texture;
    const scalar = scalarOf(read.type);
    const slot = subpass?.attachment ?? (colors.has(read.texture) ? subpass?.index : undefined);
    if (typeof slot !== 'number') return undefined;
    const output = attachments.get(slot) ?? outputs.find((candidate) => candidate.slot === slot);
    if (output && scalarOf(output.type) !== scalar)
      return subpass?.attachment === undefined ? undefined : failToFetch(read, output);
    const type = vectorType(scalar, 4);
    return getOrInsert(attachments, slot, () => ({ space: 'output', name, slot, ...output, type, fetched: true }));
  }

  const fetched = rewrite(module.body, (read, rewriter) => {
    const attachment = read.op === 'texture' && attachmentOf(read);
    return attachment ? rewriter.load(attachment) : rewriter.keep(read);
  });
  const body = rewrite(fetched, (store, rewriter) => {
    const attachment =
      store.op === 'store' && store.variable.space === 'output' && attachments.get(store.variable.slot);
    if (!attachment) return rewriter.keep(store);
    return rewriter.store(attachment, widened(rewriter, storedValue(store), attachment));
  });
  return body === module.body ? module : { ...module, body };
}

/** The textures of which more is used than the first component, where a depth would be. */
function readAsColors({ body }: Module): Set<Texture> {
  const colors = new Set<Texture>();
  walk(body, (user) => {
    const takesFirst =
      (user.op === 'extract' && user.index === 0) ||
      (user.op === 'swizzle' && user.components.every((component) => component === 0));
    for (const operand of takesFirst ? [] : user.operands) if (operand.op === 'texture') colors.add(operand.texture);
  });
  return colors;
}

/** The channels that the shader does not write keep what they held. */
function widened(builder: Builder, color: Value, attachment: StageVariable): Value {
  const rest = indicesBelow(4).slice(componentCount(color.type));
  if (rest.length === 0) return color;
  return builder.construct(attachment.type, [color, builder.swizzle(builder.load(attachment), rest)]);
}

function failToFetch(read: TextureRead, output: StageVariable): never {
  throw new ShaderError({
    code: 'bad-option',
    message: `\`${read.texture.name}\` cannot be colour attachment ${output.slot}, where \`${output.name}\` is ${output.type.name}.`,
    position: positionOf(read),
    fix: 'Choose another attachment, or `texture`.',
  });
}
