-- The page's style sheet. A status or series class only sets --c, which shapes and text then use.

return [[
:root {
  color-scheme: light dark;
  --page: #f3f4f6; --card: #fff; --ink: #1b1f27; --dim: #5b6472; --rule: #e1e4e9; --well: #f3f4f6;
  --pass: #187a3c; --fail: #cf222e; --warn: #946200; --link: #0b5cd0;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1116; --card: #171b22; --ink: #e4e8ee; --dim: #98a2b1; --rule: #2b323d; --well: #20262f;
    --pass: #4cc371; --fail: #ff7b72; --warn: #e3b341; --link: #79b4ff;
  }
}
.passed { --c: var(--pass) } .failed, .error { --c: var(--fail) }
.unmeasured { --c: var(--warn) } .skipped { --c: var(--dim) }
.c0 { --c: #9aa4b2 } .c1 { --c: #4f97ee } .c2 { --c: #ee9a3a } .c3 { --c: #35b8a0 } .c4 { --c: #b18af0 }
.c5 { --c: #e87fae } .c6 { --c: #a3b83c } .c7 { --c: #4fc0e0 } .c8 { --c: #c79a78 }

* { box-sizing: border-box }
body {
  max-width: 1140px; margin: 0 auto; padding: 16px; background: var(--page); color: var(--ink);
  font: 14px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
header, article {
  margin-bottom: 16px; padding: 18px 22px; background: var(--card);
  border: 1px solid var(--rule); border-radius: 8px;
}
article { border-left: 4px solid var(--c) }
h1 { margin: 0 0 12px; font-size: 24px }
h2 { margin: 0; font-size: 18px }
h3 { margin: 14px 0 6px; padding-top: 12px; border-top: 1px solid var(--rule); font-size: 14px }
h4 { margin: 18px 0 6px; font-size: 14px }
p, ul { margin: 4px 0 }
a { color: var(--link); font-weight: 600; text-decoration: none }
a:hover { text-decoration: underline }
pre, code, .cause { font: 12.5px/1.5 ui-monospace, monospace; white-space: pre-wrap }
pre { max-height: 30em; overflow: auto; margin: 6px 0; padding: 8px 12px; background: var(--well) }
.diff > * { display: block; text-decoration: none }
.diff ins { color: var(--pass) } .diff del { color: var(--fail) }
b.failed, b.unmeasured, b.passed { color: var(--c) }
.note, figcaption, th, dt { color: var(--dim); font-size: 12.5px; font-weight: 400 }
.badge {
  padding: .15em .55em; border-radius: 4px; background: var(--c); color: var(--card);
  font-size: .78em; font-weight: 700; white-space: nowrap; vertical-align: .1em;
}
.callout { margin: 8px 0; padding: 7px 12px; border-left: 3px solid var(--c); background: var(--well) }
.verdicts { display: grid; grid-template-columns: auto 1fr; gap: 6px 12px; margin: 14px 0; padding: 0 }
.verdicts li { display: contents }
.verdicts .badge { align-self: start; text-align: center }
.invocation { margin-top: 10px; padding-top: 6px; border-top: 1px solid var(--rule) }
.invocation h4 { margin-top: 4px }
.invocation table { width: auto }
dl { display: grid; grid-template-columns: fit-content(40%) 1fr; gap: 2px 16px; margin: 6px 0; align-items: baseline }
dd { margin: 0; min-width: 0 }
summary { padding: 4px 0; color: var(--link); cursor: pointer }
dd summary { padding: 0 }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 13px; overflow-wrap: break-word }
th, td { padding: 3px 7px; border-bottom: 1px solid var(--rule); text-align: left }
.r { text-align: right; white-space: nowrap }
.w { width: 30%; min-width: 90px }
.n { width: 110px; min-width: 110px }
.count { white-space: nowrap }
.l { max-width: 30em }
.overview { display: flex; flex-wrap: wrap; gap: 12px 24px; margin-top: 6px }
.overview > div { flex: 1 1 480px }
.overview > figure { flex: 0 1 320px }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(130px, 1fr)); gap: 8px; margin-bottom: 10px }
.tile { padding: 7px 9px; border-radius: 6px; background: var(--well) }
.tile b { font-size: 17px }
.pair { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr)); gap: 12px 24px; margin-bottom: 8px }
.pictures { margin: 8px 0; display: grid; grid-template-columns: repeat(auto-fill, minmax(min(280px, 100%), 1fr)); gap: 12px }
figure { margin: 0 }
img { display: block; width: 100%; max-height: 340px; object-fit: contain; border-radius: 4px; background: var(--well) }
.pictures.small { grid-template-columns: repeat(auto-fill, 120px) }
.pictures img { image-rendering: pixelated }
.overdraw img { image-rendering: pixelated }
.legend { display: grid; grid-auto-flow: column; grid-auto-columns: 1fr; gap: 2px; margin-top: 6px; text-align: center }
.swatch { height: 12px; outline: 1px solid var(--rule) }
.key { margin-right: 12px }
figcaption .key { display: inline-block }
.key::before { content: ""; display: inline-block; width: 9px; height: 9px; margin-right: 6px; border-radius: 2px; background: var(--c) }
.key.dashed::before { width: 16px; height: 4px; border-top: 2px dashed var(--fail); border-radius: 0; background: none }

svg { display: block; width: 100%; overflow: visible }
.strip { height: 16px }
.timeline svg { min-width: 760px }
text { fill: var(--dim); font-size: 11px }
text.middle { text-anchor: middle }
text.end { text-anchor: end }
text.title { fill: var(--ink); font-size: 12px; font-weight: 600 }
text.label { fill: #0e1116; font-family: ui-monospace, monospace; pointer-events: none }
rect { fill: var(--c) }
rect.track { fill: var(--well) }
rect.faint, rect.span:hover { opacity: .4 }
polyline, .dots { fill: none; stroke: var(--c); stroke-width: 1.5; stroke-linejoin: round }
.dots { stroke-width: 5; stroke-linecap: round }
.grid { stroke: var(--rule) }
.mark { stroke: var(--ink); stroke-width: 2 }
.step { stroke: var(--c); stroke-width: 1.5; stroke-dasharray: 3 3 }
.level { fill: none; stroke: var(--ink); opacity: .55 }
rect.point { fill: transparent }
rect.point:hover { fill: var(--dim); opacity: .25 }
.pair.series { margin: 10px 0 0 }
.spark { width: 120px; height: 28px }
.steps { padding: 0; list-style: none }
.steps li { margin: 4px 0; padding-left: 8px; border-left: 3px solid var(--c) }
.whisker { stroke: var(--dim) }
.limit { stroke: var(--fail); stroke-width: 1.5; stroke-dasharray: 5 4 }
]]
