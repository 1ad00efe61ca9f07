#include "support/html.h"

#include <stdarg.h>
#include <string.h>

void html(FILE *page, const char *markup, ...) {
    va_list args;
    va_start(args, markup);
    for (const char *gap; (gap = strstr(markup, "%s")); markup = gap + 2) {
        fwrite(markup, 1, (size_t)(gap - markup), page);
        put_xml(page, va_arg(args, const char *));
    }
    va_end(args);
    fputs(markup, page);
}

/* Classes c0 to c9 set --c, the colour of a variant's line, band and key. */
const char html_style[] =
    ":root{color-scheme:light dark;--ink:#1c2330;--faint:#626c7c;--rule:#e2e6ec;--card:#fff;"
    "--paper:#f5f6f9;--bad:#c62828}\n"
    "@media(prefers-color-scheme:dark){:root{--ink:#e4e8ef;--faint:#9aa4b4;--rule:#313946;"
    "--card:#1b212b;--paper:#12161d;--bad:#ff8a80}}\n"
    "body{font:14px/1.45 system-ui,sans-serif;color:var(--ink);background:var(--paper);"
    "max-width:1500px;margin:0 auto;padding:20px}\n"
    "h1{font-size:24px;margin:0}h2{font-size:18px;margin:26px 0 10px}"
    "h3{font-size:16px;margin:0 0 4px}p{margin:4px 0}\n"
    "p,small,th{color:var(--faint);font-weight:400}a{color:inherit;text-decoration:none}"
    "a:hover{text-decoration:underline}\n"
    ".lead{font-size:17px;color:var(--ink);margin:8px 0}\n"
    ".cards{display:grid;gap:14px;grid-template-columns:repeat(auto-fill,minmax(min(100%,480px),"
    "1fr))}\n"
    ".card{background:var(--card);border:1px solid var(--rule);border-radius:8px;padding:12px;"
    "overflow-x:auto}.card:target{outline:2px solid #2a6fdb}\n"
    "table{border-collapse:collapse;width:100%;font-size:12px;white-space:nowrap;margin-top:6px;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{text-align:right;padding:2px 4px;border-bottom:1px solid var(--rule)}\n"
    "th:first-child,td:first-child,.bad{text-align:left}.bad{color:var(--bad);white-space:normal}"
    ".miss{color:var(--bad)}\n"
    "i{display:inline-block;width:14px;height:4px;margin:0 6px 3px 0;background:var(--c)}\n"
    ".card>svg{width:100%;display:block}svg "
    "text{font-size:10px;fill:var(--faint);text-anchor:middle}"
    "svg .y{text-anchor:end}\n"
    "line{stroke:var(--rule)}rect{fill:var(--c);stroke:var(--card)}"
    "svg .count{fill:#fff;font-size:9px}\n"
    "polyline{fill:none;stroke:var(--c);stroke-width:1.7;stroke-linejoin:round}"
    "polyline:hover{stroke-width:3.5}\n"
    ".ceiling{--c:var(--faint);stroke-dasharray:5 3;stroke-width:1.2}.other{--c:var(--faint)}\n"
    ".crowd{--c:var(--faint)}polyline.crowd{stroke-width:.6;opacity:.25}\n"
    "circle{fill:var(--c);opacity:.45}circle:hover{opacity:1}"
    ".unbeaten{opacity:1;stroke:var(--ink);stroke-width:.8}\n"
    ".chosen,.front{fill:none;stroke:var(--ink);opacity:1}.front{stroke-width:.7}"
    ".bound{stroke:var(--bad);stroke-dasharray:5 3}\n"
    ".dot{width:8px;height:8px;border-radius:4px;margin-bottom:0}.path{overflow-wrap:anywhere}"
    "summary{color:var(--faint);cursor:pointer;margin-top:6px}\n"
    ".c0{--c:#8d6e63}.c1{--c:#2a6fdb}.c2{--c:#ee8100}.c3{--c:#1b9e5a}.c4{--c:#d6336c}"
    ".c5{--c:#8455d6}.c6{--c:#0fa3b1}.c7{--c:#b3a000}.c8{--c:#e06bd0}.c9{--c:#5d7a99}\n";
