// Stands in for xcrun. It logs each call, "compiles" by copying, and "links" by joining. `mock.json`, beside it, says what fails.

const { appendFileSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

const args = process.argv.slice(2);
appendFileSync(join(__dirname, 'calls.log'), `${JSON.stringify(args)}\n`);

const { failsOn, saying } = JSON.parse(readFileSync(join(__dirname, 'mock.json'), 'utf8'));
if (args.includes(failsOn)) {
  console.error(saying);
  process.exit(1);
}

if (args.includes('-o')) {
  const inputs = args.filter((arg, index) => /\.(metal|air)$/.test(arg) && args[index - 1] !== '-o');
  const contents = inputs.map((file) => readFileSync(file, 'utf8')).join('');
  writeFileSync(args[args.indexOf('-o') + 1], args[2] === 'metallib' ? `MTLB ${args[1]}\n${contents}` : contents);
}
