// A constructed sheet needs no style-src in the page's content security policy.
export const sheet = new CSSStyleSheet();

sheet.replaceSync(`
:host { display: inline-block; }
:host([hidden]), [hidden] { display: none !important; }
* { box-sizing: border-box; }
.root {
  --accent: var(--tidings-accent, light-dark(#4f46e5, #a5b4fc));
  --background: var(--tidings-background, light-dark(#fff, #1c1f2a));
  --text: var(--tidings-text, light-dark(#1b1e28, #eceef5));
  --muted: var(--tidings-muted, light-dark(#5d6475, #a3a9ba));
  --border: var(--tidings-border, light-dark(#e5e7ee, #323747));
  position: relative;
  font: 14px/1.45 var(--tidings-font, system-ui, sans-serif);
}
button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
button:focus-visible, a:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
svg {
  width: 100%; height: 100%; display: block; fill: none; stroke: currentColor;
  stroke-width: 1.8; stroke-linecap: round; stroke-linejoin: round;
}
.bell { position: relative; display: block; width: 40px; height: 40px; padding: 8px; border-radius: 50%; }
.bell:hover, .bell[aria-expanded="true"], .tool:hover { background: #8882; }
.badge {
  position: absolute; top: 0; inset-inline-start: 20px; min-width: 18px; padding: 0 5px;
  border-radius: 9px; background: var(--tidings-badge, #dc2626); color: #fff;
  font-size: 11px; font-weight: 700; line-height: 18px;
}
.panel {
  position: fixed; inset: auto; margin: 0; padding: 0;
  z-index: var(--tidings-z-index, 1000); display: flex; flex-direction: column;
  width: min(var(--tidings-width, 400px), var(--screen-width)); max-height: min(560px, var(--room));
  overflow: hidden; outline: 0; border: 1px solid var(--border);
  border-radius: var(--tidings-radius, 12px); background: var(--background); color: var(--text);
  box-shadow: 0 12px 36px #0002, 0 2px 6px #0001; text-align: start;
}
header {
  display: flex; align-items: center; justify-content: space-between; gap: 12px;
  padding: 14px 16px; border-bottom: 1px solid var(--border);
}
h2, p, ul { margin: 0; padding: 0; }
h2 { font-size: 16px; }
.text { border-radius: 4px; color: var(--accent); font-weight: 500; }
.text:hover, a[href]:hover { text-decoration: underline; }
.scroll { overflow-y: auto; overscroll-behavior: contain; }
.error:not(:empty) { padding: 6px 16px; background: #f59e0b22; font-size: 13px; }
.empty { padding: 48px 16px; color: var(--muted); text-align: center; }
.more { width: 100%; padding: 12px; border-top: 1px solid var(--border); }
button.more:focus-visible { outline-offset: -3px; }
li { position: relative; display: flex; align-items: start; gap: 2px; padding: 12px 0; padding-inline: 30px 10px; }
li + li { border-top: 1px solid var(--border); }
li.unread { background: color-mix(in srgb, var(--accent) 6%, transparent); }
li.unread::before {
  content: ""; position: absolute; top: 18px; inset-inline-start: 13px;
  border: 4px solid var(--accent); border-radius: 50%;
}
.words { flex: 1; min-width: 0; display: grid; gap: 2px; justify-items: start; overflow-wrap: anywhere; }
.subject { color: inherit; text-decoration: none; white-space: pre-line; }
.unread .subject { font-weight: 600; }
.subject[href] { color: var(--accent); }
.words p { color: var(--muted); white-space: pre-line; }
.words p:empty { display: none; }
time { color: var(--muted); font-size: 12px; }
.tool { flex: none; width: 28px; height: 28px; padding: 5px; border-radius: 6px; color: var(--muted); }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
`);
