import {
  alignmentOf,
  offsetOfPart,
  sizeOf,
  structType,
  type Member,
  type StructType,
  type UniformBlock,
} from '@mordant/ir';
import { checkInteger, checkKeys, checkName } from './declarations.js';
import { fail } from './errors.js';
import { place } from './recording/term.js';
import { captureSite } from './site.js';
import { checkAggregate, hasBool, membersOf } from './values/aggregates.js';
import { expose } from './values/objects.js';
import type { Schemas, ValuesOf } from './values/schema.js';

/** What `uniformBlock` takes. */
export interface UniformBlockDefinition<Fields extends Schemas> {
  /** By convention 0 for the frame and 2 for the draw. The material's own resources go in 1. Default: the compiler's choice. */
  readonly group?: number;
  /** Give both this and `group`, or neither. */
  readonly binding?: number;
  /** The Metal buffer index and GL ES binding point. Default: the lowest that is free. */
  readonly slot?: number;
  readonly fields: Fields;
  /** Byte offsets, for fields that do not follow the one before them as std140 would have it. */
  readonly offsets?: { readonly [Name in keyof Fields]?: number };
}

const MAX_OFFSET = 65_536;
const KEYS = ['group', 'binding', 'slot', 'fields', 'offsets'];

/** Declares a block that the host fills itself. It is a contract: the compiler never prunes or reorders its fields. */
export function uniformBlock<Fields extends Schemas>(
  name: string,
  definition: UniformBlockDefinition<Fields>,
): ValuesOf<Fields, 'uniform'> {
  checkName('a uniform block', name);
  checkKeys('`uniformBlock`', definition, KEYS, ['fields']);
  const { fields, offsets = {}, slot } = definition;
  checkKeys('`offsets`', offsets, Object.keys(fields));
  const stated = new Map(Object.entries<number | undefined>(offsets));
  const members = membersOf(`Block \`${name}\``, fields).map((member): Member => {
    const offset = stated.get(member.name);
    return offset === undefined
      ? member
      : { ...member, offset: checkInteger(`The offset of \`${member.name}\``, offset, 0, MAX_OFFSET) };
  });
  const block: UniformBlock = {
    space: 'uniform',
    name: name[0]!.toLowerCase() + name.slice(1),
    type: checkLayout(checkAggregate(structType(name, members))),
    ...statedPlacement(definition),
    slot: slot === undefined ? undefined : checkInteger('`slot`', slot, 0, 999),
    site: captureSite(),
  };
  return expose(place(block, undefined));
}

function statedPlacement(definition: UniformBlockDefinition<Schemas>): Pick<UniformBlock, 'placement'> {
  const { group, binding } = definition;
  if (group === undefined && binding === undefined) return {};
  checkKeys('`uniformBlock`', definition, KEYS, ['group', 'binding']);
  return {
    placement: { group: checkInteger('`group`', group!, 0, 3), binding: checkInteger('`binding`', binding!, 0, 999) },
  };
}

function checkLayout(type: StructType): StructType {
  let end = 0;
  type.members.forEach(({ name, type: memberType }, index) => {
    if (hasBool(memberType)) {
      fail(
        'bad-layout',
        `\`${name}\` holds a bool, which has no layout in memory.`,
        'Declare it as `u32` and test it with `!== 0`.',
      );
    }
    const offset = offsetOfPart(type, index);
    const alignment = alignmentOf(memberType);
    if (offset < end || offset % alignment !== 0) {
      fail(
        'bad-layout',
        `\`${name}\` cannot start at byte ${offset}.`,
        `Use a multiple of ${alignment} that is at least ${end}, and list the fields in order.`,
      );
    }
    end = offset + sizeOf(memberType);
  });
  return type;
}
