import { get } from "../api";
import { type Child, h, region, theirs } from "../dom";
import { type Column, table } from "../parts/scoreboard";
import type { Standings, Totals } from "../types";
import type { Visit } from "../visit";
import { counted, date } from "../words";

const NUMBERS: Column<Totals>[] = [
  ["Points", (it) => h("b", "", it.points)],
  ["Played", (it) => it.matches],
  ["Won", (it) => it.wins],
  ["Kills", (it) => it.kills],
  ["Deaths", (it) => it.deaths, true],
  ["Damage", (it) => it.damage, true],
  ["Caps", (it) => it.captures, true],
];

function draw({ since, matches, players }: Standings): Child {
  if (since === null) return h("p", "muted", "No match has been played to its end yet.");
  const name = (it: Totals): Child => [
    h("span", "place", players.indexOf(it) + 1),
    theirs(it.name),
  ];
  return [
    h("p", "muted", `${counted(matches, "match", "matches")} since ${date(since)}`),
    table("standings", ["Player", name], NUMBERS, players),
    h("small", "", "A win is 3 points and a draw 1. Kills break ties, and bots are left out."),
  ];
}

export function standings({ every }: Visit): Node {
  const shown = region("spaced", draw);
  every(5000, async () => shown.show(await get<Standings>("standings")));
  return h("section", "panel narrow", h("h1", "", "Standings"), shown.node);
}
