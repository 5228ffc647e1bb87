const PALETTE = ['#8b93a1', '#e8a33d', '#5fb0e6', '#43b58f', '#e6d55a', '#d98bbd', '#e0784f', '#a594e8'];

export const PART_COLORS = PALETTE.length;

export const STYLE = `
:root { color-scheme: light dark; --line: #8884; --faint: #8882; --good: #1a7f37; --bad: #cf222e; --used: #3b7dd8; }
@media (prefers-color-scheme: dark) { :root { --good: #4ac26b; --bad: #ff7b72; } }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; }
h2 { margin-top: 2.5rem; border-bottom: 2px solid var(--line); }
h3 { font-size: 1rem; margin: 1.5rem 0 0.5rem; }
h4 { margin: 0 0 0.5rem; }
ul { padding-left: 1.25rem; }
li ul, .note, .contents, .free { color: color-mix(in srgb, currentColor 72%, transparent); }
.good { color: var(--good); }
.bad { color: var(--bad); font-weight: 600; }
.scrolls { overflow-x: auto; margin: 1rem 0; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.2rem 0.7rem; border-bottom: 1px solid var(--faint); }
.name { text-align: left; }
.figure { text-align: right; }
.channels td { text-align: center; min-width: 6rem; border: 2px solid Canvas; }
.channel-r { background: #e5484d44; }
.channel-g { background: #30a46c44; }
.channel-b { background: #3e63dd44; }
.channel-a { background: #8884; }
.bars { display: grid; grid-template-columns: auto 1fr auto; gap: 0.4rem 0.8rem; align-items: center; }
.bar { display: flex; gap: 1px; height: 1.6rem; line-height: 1.6rem; font-size: 0.8rem; text-align: center; color: #111; }
.bar span { min-width: 0; overflow: hidden; white-space: nowrap; }
.legend, .contents { display: flex; flex-wrap: wrap; gap: 0.1rem 0.9rem; }
.legend i { display: inline-block; width: 0.8rem; height: 0.8rem; margin-right: 0.3rem; }
${PALETTE.map((color, index) => `.part${index} { background: ${color}; }`).join('\n')}
summary { cursor: pointer; padding: 0.25rem 0; }
details details { margin-left: 1.25rem; }
.platforms { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)); gap: 0.75rem; margin: 0.5rem 0; }
.platform { border: 1px solid var(--line); border-radius: 6px; padding: 0.75rem; }
.slots { display: grid; grid-template-columns: 8rem 1fr; gap: 0.5rem; font-size: 0.8rem; }
.boxes { display: flex; flex-wrap: wrap; gap: 2px; margin: 2px 0; }
.boxes i { width: 10px; height: 14px; border-radius: 2px; background: var(--faint); }
.boxes .used { background: var(--used); }
.boxes .withheld { background: #888; }
.boxes .over { background: var(--bad); }
pre { background: var(--faint); padding: 0.75rem; overflow-x: auto; font-size: 0.8rem; }
`;
