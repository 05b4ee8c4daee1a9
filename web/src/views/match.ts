// The front page: the running match, and the way into it.

import { get } from "../api";
import { type Child, h, panel, region, theirs } from "../dom";
import { getTheGame, howToJoin } from "../parts/joining";
import { replayRow } from "../parts/replays";
import { type Column, chat, scoreboard, table, tally } from "../parts/scoreboard";
import type { ChatLine, Listed, Listing, Live, Member } from "../types";
import type { Visit } from "../visit";
import { MODES, capitalised, clock, counted, verdict } from "../words";

const LATEST_REPLAYS = 3;
const LINES_OF_CHAT = 8;
const STATES: Record<Live["state"], string> = {
  lobby: "In the lobby",
  countdown: "Starting",
  battle: "Live",
  results: "Results",
};

function middle(live: Live): Child {
  const left = clock(Math.ceil(live.remaining_s ?? 0));
  switch (live.state) {
    case "lobby":
      return h("p", "", live.waiting_for);
    case "results":
      return [h("b", "verdict", theirs(verdict(live.winner, live.mode))), `Next in ${left}`];
    case "countdown":
      return [h("b", { role: "timer" }, left), "until the battle"];
    case "battle":
      return [h("b", { role: "timer" }, left), live.score_limit && `First to ${live.score_limit}`];
  }
}

function headline(live: Live | null): Child {
  if (live === null) {
    const words = "Nobody is playing here just now. The game and the replays are still to be had.";
    return h("section", "panel hero", h("h1", "", "No match"), h("p", "muted", words));
  }
  const { state, next } = live;
  const players = counted(live.members.filter((it) => it.role === "player").length, "player");
  const count = state !== "lobby" && ` · match ${live.number}`;
  return h(
    "section",
    { className: "panel hero", ariaLabel: "The match" },
    h(
      "p",
      "above",
      h("span", `chip ${state}`, STATES[state]),
      h("span", "", theirs(live.name), count, ` · ${players}`),
    ),
    h("h1", "", theirs(live.map), h("span", "", MODES[live.mode])),
    tally(live.team_scores, middle(live)),
    state !== "lobby" &&
      h("p", "muted next", `Next: ${MODES[next.mode]} on `, theirs(capitalised(next.map))),
  );
}

function standing({ role, ready, host }: Member): Child {
  if (host) return "Host";
  if (role !== "player") return "Watching";
  return ready ? h("span", "good", "Ready") : h("span", "muted", "Not ready");
}

function board(live: Live | null): Child {
  if (live === null) return null;
  if (live.state !== "lobby") return panel("Scoreboard", scoreboard(live.players, live.mode));
  const people = live.members.filter((it) => it.role !== "dedicated");
  if (people.length === 0)
    return panel("In the lobby", h("p", "muted", "Nobody yet. Be the first."));
  const name: Column<Member> = ["Player", (it) => theirs(it.name)];
  return panel("In the lobby", table("roomy", name, [["State", standing]], people));
}

export async function match({ hub, every }: Visit): Promise<Node> {
  const [top, scores] = [region("", headline), region("", board)];
  const join = region("", (port: number | null) => port !== null && howToJoin(hub, port));
  const talk = region("", (lines: ChatLine[]) => lines.length > 0 && panel("Chat", chat(lines)));
  const latest = region("", (replays: Listed[]) => {
    const rows = h(
      "ul",
      "replays",
      replays.map((it) => replayRow(it)),
    );
    return replays.length > 0 && panel("Latest replays", rows);
  });
  const look = async (): Promise<void> => {
    const live = await get<Live | null>("match");
    top.show(live && { ...live, players: [] });
    scores.show(
      live && { ...live, remaining_s: null, members: live.state === "lobby" ? live.members : [] },
    );
    join.show(live?.port ?? null);
    talk.show(live?.chat.slice(-LINES_OF_CHAT) ?? []);
  };
  await look();
  every(1000, look);
  every(5000, async () =>
    latest.show((await get<Listing>(`replays?limit=${LATEST_REPLAYS}`)).replays),
  );
  const aside = h("aside", "stack", getTheGame(hub), join.node);
  return h(
    "div",
    "front",
    h("div", "stack", top.node, scores.node),
    aside,
    h("div", "stack", talk.node, latest.node),
  );
}
