// Nuxt, SvelteKit and React Router send their data as one flat list, in which an object or a list
// holds only the indexes of its members. An index is no value, and a value's name is at its index.
import { adopt, container, isContainer, type JsonValue } from './json.ts';

const MAX_DEPTH = 64;

function isPacked({ type, children }: JsonValue): boolean {
  const isIndex = (it: JsonValue) =>
    it.type === 'number' && /^-?\d+$/.test(it.text) && Number(it.text) < children.length;
  const isOfIndexes = (it: JsonValue) =>
    it.children.every(
      (member) => isIndex(member) || (it.type === 'array' && member.type === 'string'),
    );
  const [first] = children;
  return (
    type === 'array' &&
    first !== undefined &&
    first.children.some(isIndex) &&
    children.some((it) => !isContainer(it)) &&
    children.every((it) => it.isInString || isOfIndexes(it))
  );
}

function unpack({ children: all }: JsonValue): JsonValue | undefined {
  // An object can be shared, or hold itself, so each is unpacked only where it first turns up.
  const seen = new Set<JsonValue>();
  function valueAt(index: number, depth: number, pointer?: JsonValue): JsonValue | undefined {
    const stored = all[index];
    if (!stored || seen.has(stored) || depth > MAX_DEPTH) return undefined;
    const leaf = (it: JsonValue) => ({ ...it, children: [], packed: { stored: it, pointer } });
    if (!isContainer(stored)) return leaf(stored);
    if (stored.isInString) return undefined;
    // A list that starts with a word is a value of that class: `["Date","2026-…"]`, `["Ref",4]`.
    const [tag, content] = stored.children;
    if (stored.type === 'array' && tag?.type === 'string') {
      if (content?.type === 'string' || tag.text === 'D') return content && leaf(content);
      return content && valueAt(Number(content.text), depth + 1, pointer);
    }
    seen.add(stored);
    const value = { ...container(stored.type as 'object' | 'array'), packed: { stored, pointer } };
    for (const member of stored.children) {
      const child = valueAt(Number(member.text), depth + 1, member);
      // React Router packs the keys too.
      const key = all[Number(/^_(\d+)$/.exec(String(member.name))?.[1])]?.text;
      if (child)
        adopt(value, child, value.type === 'array' ? value.children.length : (key ?? member.name));
    }
    return value;
  }
  return valueAt(0, 0);
}

/** The document as the page's script sees it: each packed list in it gives way to what it stands for. */
export function unpacked(value: JsonValue): JsonValue {
  const plain = isPacked(value) && unpack(value);
  if (plain) return Object.assign(plain, { name: value.name, parent: value.parent });
  if (isContainer(value)) value.children = value.children.map(unpacked);
  return value;
}
