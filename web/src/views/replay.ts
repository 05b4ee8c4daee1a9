// One match's page.

import { ask, get, keyed } from "../api";
import { type Child, fill, h, panel, theirs } from "../dom";
import { type Chart, chart } from "../parts/chart";
import { carefulButton, command, status } from "../parts/controls";
import { result } from "../parts/replays";
import { chat, scoreboard, tally } from "../parts/scoreboard";
import type { Report } from "../types";
import type { View, Visit } from "../visit";
import { MODES, SOURCES, clock, date, quoted, size } from "../words";

function headline(report: Report, { hub, go }: Visit): HTMLElement {
  const said = status();
  const href = keyed(report.url, hub.key);
  const remove = (): Promise<void> =>
    said.during(() => ask("DELETE", `replays/${report.id}`).then(() => go("/replays")));
  return h(
    "section",
    { className: "panel hero", ariaLabel: "The match" },
    h("p", "above", h("span", "chip", SOURCES[report.source]), date(report.recorded_at)),
    h("h1", "", theirs(report.map), h("span", "", MODES[report.mode])),
    tally(report.team_scores, [
      h("b", "verdict", theirs(result(report))),
      clock(report.duration_s),
    ]),
    !report.complete && h("p", "warning", "Part of this recording is missing."),
    h(
      "div",
      "row",
      h(
        "a",
        { className: "button primary", href, download: "" },
        `Download, ${size(report.bytes)}`,
      ),
      hub.you === "organiser" && carefulButton("Delete", "Delete for good?", remove),
      h("small", "", theirs(report.name)),
    ),
    said.node,
  );
}

function highlights(report: Report, plot: Chart): Child {
  const row = ({ from_s, caption }: Report["highlights"][number]): Node => {
    const onclick = (): void => {
      plot.moveTo(Math.floor(from_s));
      plot.node.parentElement?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    return h("li", "", h("button", { onclick }, h("time", "", clock(from_s)), theirs(caption)));
  };
  const rows = h("ul", "highlights", report.highlights.map(row));
  return panel(
    "Highlights",
    report.highlights.length > 0 ? rows : h("p", "muted", "A quiet match."),
  );
}

function heatMap(
  { heat_map: { url, side_m, hottest_s }, mode }: Report,
  key: string | null,
): Child {
  const alt = "The map from above, coloured by how long tanks stayed in each place";
  const marks = {
    ctf: " Diamonds are the flags.",
    control: " Rings are the points.",
    tdm: "",
    ffa: "",
  };
  return panel(
    "Where it was fought",
    h("img", { className: "heat", src: keyed(url, key), alt }),
    h("p", "scale", "0 s", h("span", ""), `${hottest_s} s`),
    h(
      "small",
      "",
      `Time spent in each 10 m square. Crosses are wrecks.${marks[mode]}`,
      ` North is up, and the map is ${Math.round(side_m)} m across.`,
    ),
  );
}

export function replay(id: string): View {
  return async (visit) => {
    const report = await get<Report>(`replays/${id}`);
    const address = quoted(location.origin + keyed(report.url, visit.hub.key));
    const line = h("div", "");
    const plot = chart(report, (timeS) =>
      fill(line, command(`hulldown watch ${address} --at ${clock(timeS)}`)),
    );
    const hint = h(
      "p",
      "muted",
      "Pick a moment on the chart, or a highlight, and watch it in the game. ",
      "In the folder of a game that you unpacked, put ./ before this:",
    );
    return h(
      "div",
      "report",
      h(
        "div",
        "stack",
        headline(report, visit),
        panel(report.mode === "ffa" ? "Kills" : "Score", plot.node, hint, line),
      ),
      h("div", "stack", heatMap(report, visit.hub.key)),
      h(
        "div",
        "stack wide",
        highlights(report, plot),
        panel("Scoreboard", scoreboard(report.players, report.mode)),
        report.chat.length > 0 && panel("Chat", chat(report.chat)),
      ),
    );
  };
}
