// How a guest gets the game, and gets in.

import { keyed } from "../api";
import { type Child, h, panel } from "../dom";
import type { Game, Hub } from "../types";
import { quoted } from "../words";
import { command } from "./controls";

const USUAL_PORT = 47810;
const SYSTEMS: Record<string, string> = { linux: "Linux", windows: "Windows", macos: "macOS" };
const CHIPS: Record<string, string> = { x86_64: "x86-64", aarch64: "ARM64" };

function platform({ os, arch }: Game): string {
  return `${SYSTEMS[os] ?? os}, ${CHIPS[arch] ?? arch}`;
}

function visitorsSystem(): string {
  const agent = navigator.userAgent;
  if (/Android|iPhone|iPad/.test(agent)) return "phone";
  return /Windows/.test(agent) ? "windows" : /Mac OS/.test(agent) ? "macos" : "linux";
}

function caveat(game: Game): string | null {
  if (!game.has_window) {
    return "This host was built without the game's window, so its archive is only a dedicated host.";
  }
  if (visitorsSystem() === "phone") return "The game is for a computer: open this page on one.";
  if (visitorsSystem() === game.os) return null;
  return `It runs only on ${platform(game)}. For this computer, ask the organiser for another build.`;
}

export function getTheGame({ game, key, version }: Hub): Child {
  if (game === null) return null;
  const href = keyed("/game.tar.gz", key);
  const label = [h("b", "", "Download"), h("span", "", `${platform(game)} · version ${version}`)];
  const warning = caveat(game);
  return panel(
    "Get the game",
    h("a", { className: "button primary large", href, download: "" }, label),
    warning !== null && h("p", "warning", warning),
    h("p", "muted", "Unpack it anywhere. There is nothing to install. Or, in a terminal:"),
    game.os === "windows"
      ? command(`curl.exe -f -o game.tar.gz ${quoted(location.origin + href)}`)
      : command(`curl -f ${quoted(location.origin + href)} | tar xz`),
  );
}

export function howToJoin({ game, locked }: Hub, port: number): Child {
  const address = port === USUAL_PORT ? location.hostname : `${location.hostname}:${port}`;
  const separator = game?.os === "windows" ? "\\" : "/";
  const program = game?.has_window ? `${game.name}${separator}hulldown` : "hulldown";
  return panel(
    "Join",
    h("p", "", "Start the game, choose ", h("b", "", "Join a LAN match"), " and pick it, or type"),
    h("p", "address", address),
    locked && h("p", "", "The password is the one for this page."),
    h("p", "muted", "Or, in a terminal:"),
    command(`${program} join ${quoted(address)}${locked ? " --password PASSWORD" : ""}`),
  );
}
