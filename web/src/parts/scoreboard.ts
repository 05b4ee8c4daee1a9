import { type Child, h, theirs } from "../dom";
import type { ChatLine, Mode, Score, Team } from "../types";
import { capitalised, clock } from "../words";

const TEAMS: Team[] = ["blue", "orange"];

/** A title and its value. One that is minor gives way on a narrow screen. */
export type Column<Row> = [title: string, value: (row: Row) => Child, isMinor?: boolean];

export function table<Row>(
  className: string,
  first: Column<Row>,
  numbers: Column<Row>[],
  rows: Row[],
): HTMLElement {
  const kind = (isMinor?: boolean): string => (isMinor ? "number minor" : "number");
  const titles = numbers.map(([title, , isMinor]) => h("th", kind(isMinor), title));
  const line = (row: Row): Node =>
    h(
      "tr",
      "",
      h("th", { scope: "row" }, first[1](row)),
      numbers.map(([, value, isMinor]) => h("td", kind(isMinor), value(row))),
    );
  const head = h("thead", "", h("tr", "", h("th", "", first[0]), titles));
  return h("table", className, head, h("tbody", "", rows.map(line)));
}

function entrant({ name, bot, class: tank }: Score): Child {
  const detail = `${capitalised(tank)}${bot ? " bot" : ""}`;
  return [h("span", bot ? "" : "person", theirs(name)), " ", h("small", "", detail)];
}

function accuracy({ shots = 0, hits = 0 }: Score): string {
  return shots === 0 ? "–" : `${Math.round((100 * hits) / shots)}%`;
}

export function scoreboard(players: Score[], mode: Mode): HTMLElement {
  const numbers: Column<Score>[] = [
    ["Kills", (it) => it.kills],
    ["Deaths", (it) => it.deaths],
    ["Damage", (it) => it.damage],
  ];
  if (mode === "ctf") numbers.unshift(["Caps", (it) => it.captures]);
  if (players.some((it) => it.shots !== undefined)) numbers.push(["Hits", accuracy, true]);
  const ofTeam = (team: Team): Node => {
    const rows = players.filter((it) => it.team === team);
    return table(team, [capitalised(team), entrant], numbers, rows);
  };
  const tables =
    mode === "ffa" ? table("", ["Tank", entrant], numbers, players) : TEAMS.map(ofTeam);
  return h("div", "scoreboard", tables);
}

/** The two teams' scores, on either side of `middle`. */
export function tally(scores: [number, number] | null, middle: Child): HTMLElement {
  const side = (team: Team, score: number | undefined): Child =>
    score !== undefined &&
    h("div", `side ${team}`, h("span", "", capitalised(team)), h("b", "", score));
  const between = h("div", "middle", middle);
  return h("div", "tally", side("blue", scores?.[0]), between, side("orange", scores?.[1]));
}

export function chat(lines: ChatLine[]): HTMLElement {
  const line = ({ name, text, spoken, time_s }: ChatLine): Node =>
    h(
      "li",
      spoken ? "" : "muted",
      time_s !== undefined && h("time", "", `${clock(time_s)} `),
      h("b", "", theirs(name)),
      spoken ? ": " : " ",
      theirs(text),
    );
  return h("ul", "chat", lines.map(line));
}
