import { ask, get } from "../api";
import { type Child, fill, h, panel, region, theirs } from "../dom";
import { askFor, carefulButton, field, status } from "../parts/controls";
import { uploader } from "../parts/replays";
import { keepSecret, secret, tokenIn } from "../secret";
import type { Hub, Live, Member, Next } from "../types";
import type { Visit } from "../visit";
import { MODES, SKILLS, capitalised, clock, counted } from "../words";

const MOST_BOTS = 63;
const MINUTES = [1, 2, 3, 5, 8, 10, 15, 20, 30];

/** Sends an order, and says how it went. */
type Give = (method: string, path: string, news: Child, body?: object) => Promise<void>;

function tokenWanted({ go }: Visit): Node {
  const enter = async (text: string): Promise<void> => {
    const before = secret();
    keepSecret(tokenIn(text));
    const hub = await get<Hub>("hub").catch(() => null);
    if (hub?.you === "organiser") return go("/organiser");
    keepSecret(before);
    throw new Error("That is not this hub's token.");
  };
  const where = "The host printed it when it started, and in the game its lobby opens it.";
  return h(
    "section",
    "panel small",
    h("h1", "", "For the organiser"),
    h("p", "muted", `This needs the organiser's link. ${where}`),
    askFor("The organiser's link", "Enter", enter),
  );
}

function nextMatch({ next, maps }: Pick<Live, "next" | "maps">, give: Give): Child {
  const choice = <Key extends keyof Next>(
    label: string,
    key: Key,
    options: [Next[Key], string][],
  ): Node => {
    const select = h(
      "select",
      { name: key },
      options.map(([, text]) => h("option", "", text)),
    );
    select.selectedIndex = options.findIndex(([value]) => value === next[key]);
    select.onchange = () => {
      const change = { [key]: options[select.selectedIndex]?.[0] };
      void give("PATCH", "match/next", "Saved for the next match.", change);
    };
    return field(label, select);
  };
  const counts = Array.from({ length: MOST_BOTS + 1 }, (_, count): [number, string] => [
    count,
    `${count}`,
  ]);
  const lengths = [...new Set([next.duration_s, ...MINUTES.map((it) => it * 60)])].sort(
    (a, b) => a - b,
  );
  return [
    choice(
      "Map",
      "map",
      [...new Set([...maps, next.map])].map((it) => [it, capitalised(it)]),
    ),
    choice("Mode", "mode", Object.entries(MODES) as [Next["mode"], string][]),
    choice(
      "Length",
      "duration_s",
      lengths.map((it) => [it, clock(it)]),
    ),
    choice("Bots", "bots", [[null, "Fill the map"], ...counts]),
    choice("Bot skill", "skill", Object.entries(SKILLS) as [Next["skill"], string][]),
  ];
}

function starting(isInLobby: boolean, give: Give): Child {
  const start = (): Promise<void> => give("POST", "match/start", "The match has begun.");
  if (isInLobby) return h("button", { className: "primary", onclick: start }, "Start the match");
  return [
    carefulButton("Start it now", "End this match?", start),
    carefulButton("Back to the lobby", "End this match?", () => give("POST", "match/lobby", null)),
  ];
}

function memberRow({ id, name, role }: Member, give: Give): Node {
  const kick = (): Promise<void> =>
    give("DELETE", `match/members/${id}`, [theirs(name), " is out."]);
  const who = h(
    "span",
    "",
    h("b", "", theirs(name)),
    role !== "player" && h("small", "", " watching"),
  );
  return h("li", "", who, carefulButton("Kick", "Kick for good?", kick));
}

export async function organiser(visit: Visit): Promise<Node> {
  const { hub, every, go } = visit;
  if (hub.you !== "organiser") return tokenWanted(visit);
  const [said, saidOfPeople, now] = [status(), status(), h("p", "muted")];
  const giver =
    (told: typeof said): Give =>
    (method, path, news, body) =>
      told.during(() => ask(method, path, body).then(() => news)).then(refresh);
  const choices = region("fields", (it: Pick<Live, "next" | "maps">) => nextMatch(it, giver(said)));
  const buttons = region("row", (isInLobby: boolean) => starting(isInLobby, giver(said)));
  const people = region("", (members: Member[]) =>
    members.length === 0
      ? h("p", "muted", "Nobody has joined.")
      : h(
          "ul",
          "members",
          members.map((it) => memberRow(it, giver(saidOfPeople))),
        ),
  );
  const controls = h(
    "div",
    "stack",
    panel("Next match", now, choices.node, buttons.node, said.node),
    panel("Players", people.node, saidOfPeople.node),
  );

  const look = async (): Promise<void> => {
    const live = await get<Live | null>("match");
    controls.hidden = live === null;
    if (live === null) return;
    const guests = live.members.filter((it) => !it.host);
    const playing =
      live.state === "lobby" ? "In the lobby" : [`Now: ${MODES[live.mode]} on `, theirs(live.map)];
    const taken =
      !live.in_charge && " Another player has taken the match over, and decides for it.";
    fill(now, playing, `, with ${counted(guests.length, "guest")}.`, taken);
    const focused = choices.node.querySelector(":focus")?.getAttribute("name");
    choices.show({ next: live.next, maps: live.maps });
    if (focused) choices.node.querySelector<HTMLElement>(`[name=${focused}]`)?.focus();
    buttons.show(live.state === "lobby");
    people.show(guests.map((it) => ({ ...it, ping_ms: null, ready: false })));
  };
  await look();
  const refresh = every(1000, look);

  const forget = (): void => {
    keepSecret(hub.key);
    go("/");
  };
  const deleting = h(
    "p",
    "muted",
    "Each has a button to delete it, under ",
    h("a", { href: "/replays" }, "Replays"),
    ".",
  );
  return h(
    "div",
    "stack narrow",
    controls,
    panel("Replays", uploader(hub, refresh), deleting),
    h("div", "row", h("button", { onclick: forget }, "Forget the token in this browser")),
  );
}
