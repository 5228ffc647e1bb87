/** Even for a module that is loaded, `import` takes time that a warm build would notice. */
export function once<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load());
}
