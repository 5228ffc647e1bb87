export { Bundler, MANIFEST_FILE, type Bundle } from './bundle/bundler.js';
export { Emitter, pathOfPass, type EmittedVariant } from './bundle/emitter.js';
export { declareShaderTypes } from './bundle/host-code.js';
export { webCodeOf, type WebCode } from './bundle/web-code.js';
export { godotFiles, type GodotFile, type ImageReader } from './godot/godot-files.js';
