// The frame around every view, and the step from an address to its view.

import { Refusal, explain, get } from "./api";
import { fill, h, panel } from "./dom";
import { takeSecretFromAddress } from "./secret";
import "./style.css";
import type { Hub } from "./types";
import { library } from "./views/library";
import { match } from "./views/match";
import { organiser } from "./views/organiser";
import { replay } from "./views/replay";
import { standings } from "./views/standings";
import { unlock } from "./views/unlock";
import { type View, poller } from "./visit";

const TABS: [path: string, title: string, view: View][] = [
  ["/", "Match", match],
  ["/replays", "Replays", library],
  ["/standings", "Standings", standings],
  ["/organiser", "Organiser", organiser],
];
const RETRIES_AFTER_MS = 3000;

const nav = h("nav", "");
const trouble = h("p", { className: "trouble", role: "alert" });
const main = h("main", "");
const footer = h("footer", "");
let leaving = new AbortController();

function go(path: string): void {
  if (path !== location.pathname) history.pushState(null, "", path);
  void open().then(() => scrollTo(0, 0));
}

async function open(): Promise<void> {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  takeSecretFromAddress();
  const [, first = "", id] = location.pathname.split("/");
  const tab = TABS.find(([path]) => path === `/${first}`);
  document.title = `${tab?.[1] ?? "Match"} · Hulldown`;
  const link = ([href, title]: (typeof TABS)[number]): Node =>
    h("a", { href, ariaCurrent: href === tab?.[0] ? "page" : null }, title);
  fill(nav, TABS.map(link));

  const tell = (fault: unknown): void => {
    // The host has been started again, with a password or another one.
    if (fault instanceof Refusal && fault.status === 401) void open();
    fill(trouble, fault !== null && explain(fault));
  };
  try {
    const hub = await get<Hub>("hub");
    const view = hub.you === "stranger" ? unlock : id ? replay(id) : (tab?.[2] ?? match);
    const shown = await view({ hub, go, every: poller(signal, tell) });
    if (signal.aborted) return;
    fill(main, shown);
    fill(trouble);
    fill(footer, `Hulldown ${hub.version}`);
  } catch (fault) {
    if (signal.aborted) return;
    fill(main, panel("Not here", h("p", { role: "alert" }, explain(fault))));
    if (fault instanceof Refusal && (fault.status === 0 || fault.status === 429)) {
      setTimeout(() => signal.aborted || void open(), RETRIES_AFTER_MS);
    }
  }
}

document.addEventListener("click", (click) => {
  const link = click.target instanceof Element ? click.target.closest("a") : null;
  const isPlain = !(click.ctrlKey || click.metaKey || click.shiftKey || click.altKey);
  if (link?.origin === location.origin && !link.hasAttribute("download") && isPlain) {
    click.preventDefault();
    go(link.pathname);
  }
});
addEventListener("popstate", () => void open());

const icon = h("img", { src: "/page/package/hulldown.svg", alt: "" });
const brand = h("a", { className: "brand", href: "/" }, icon, "Hulldown");
document.body.append(h("header", "", h("div", "", brand, nav)), trouble, main, footer);
void open();
