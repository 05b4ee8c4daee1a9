import { ask, get } from "../api";
import { type Child, h, region } from "../dom";
import { carefulButton, status } from "../parts/controls";
import { replayRow, uploader } from "../parts/replays";
import type { Listed, Listing } from "../types";
import type { Visit } from "../visit";
import { counted } from "../words";

const PAGE = 50;

export function library({ hub, every }: Visit): Node {
  const isOrganiser = hub.you === "organiser";
  const placeholder = "Search by player, map, mode or name";
  const search = h("input", { type: "search", placeholder, ariaLabel: "Search" });
  // It is in the address, so that coming back from a match finds the same list.
  search.value = new URLSearchParams(location.search).get("q") ?? "";
  const said = status();
  let [limit, asked] = [PAGE, 0];

  const remover = ({ id }: Listed): Child =>
    carefulButton("Delete", "Delete for good?", () =>
      said.during(() => ask("DELETE", `replays/${id}`).then(refresh)),
    );
  const more = (): void => {
    limit += PAGE;
    void refresh();
  };
  const list = region("", ({ total, replays, isSearch }: Listing & { isSearch: boolean }) => {
    const none = isSearch
      ? "No replay matches."
      : "No replays yet. Each match comes here when it ends.";
    return [
      h("p", "muted", total === 0 ? none : counted(total, "replay")),
      h(
        "ul",
        "replays",
        replays.map((it) => replayRow(it, isOrganiser && remover(it))),
      ),
      replays.length < total && h("button", { onclick: more }, "Show more"),
    ];
  });
  const refresh = every(5000, async () => {
    const [turn, q] = [++asked, search.value];
    const listing = await get<Listing>(`replays?${new URLSearchParams({ q, limit: `${limit}` })}`);
    if (turn === asked) list.show({ ...listing, isSearch: q.trim() !== "" });
  });
  search.oninput = () => {
    const query = search.value && `?${new URLSearchParams({ q: search.value })}`;
    history.replaceState(null, "", `/replays${query}`);
    limit = PAGE;
    void refresh();
  };

  const sharing = isOrganiser
    ? uploader(hub, refresh)
    : h("p", "muted", "To add one of yours, choose Share under Replays in the game.");
  return h(
    "section",
    "panel narrow",
    h("h1", "", "Replays"),
    search,
    said.node,
    list.node,
    sharing,
  );
}
