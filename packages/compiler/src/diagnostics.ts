import { ShaderError, type Diagnostic, type Shader } from '@mordant/ir';

/** The diagnostics of one build. A shader's variants tend to repeat them, so each is kept once. */
export class Diagnostics {
  private readonly byText = new Map<string, Diagnostic>();

  get all(): Diagnostic[] {
    return [...this.byText.values()];
  }

  get isEmpty(): boolean {
    return this.byText.size === 0;
  }

  add(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) {
      const key = JSON.stringify([diagnostic.message, diagnostic.position]);
      if (!this.byText.has(key)) this.byText.set(key, diagnostic);
    }
  }

  /** Runs part of a shader's build. Whatever it throws becomes a diagnostic, so that no user sees a stack of ours. */
  collect(shader: Shader, work: () => void): void {
    try {
      work();
    } catch (error) {
      const found = error instanceof ShaderError ? error.diagnostics : [compilerBug(shader, error)];
      this.add(found.map((diagnostic) => ({ ...diagnostic, position: diagnostic.position ?? shader.site.position() })));
    }
  }
}

export function compilerBug({ name }: Pick<Shader, 'name'>, error: unknown): Diagnostic {
  return {
    code: 'compiler-bug',
    message: `Mordant failed on \`${name}\`, through no fault of the shader: ${error instanceof Error ? error.message : String(error)}`,
    fix: 'Please report this, with the shader and the output of `--dump`.',
  };
}
