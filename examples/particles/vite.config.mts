import mordant from 'mordant/vite';
import { defineConfig } from 'vite';

export default defineConfig({ plugins: [mordant({ targets: ['wgsl'] })] });
