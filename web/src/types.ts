// The hub's JSON, as docs/hub.md describes it.

export type Mode = "tdm" | "ffa" | "ctf" | "control";
export type Skill = "easy" | "normal" | "hard";
export type Team = "blue" | "orange";

export interface Hub {
  version: string;
  you: "stranger" | "guest" | "player" | "organiser";
  locked: boolean;
  key: string | null;
  game: Game | null;
  most_replay_bytes: number;
}

export interface Game {
  name: string;
  os: string;
  arch: string;
  has_window: boolean;
}

export interface Tally {
  kills: number;
  deaths: number;
  damage: number;
  captures: number;
}

export interface Score extends Tally {
  name: string;
  team: Team | null;
  bot: boolean;
  class: string;
  shots?: number;
  hits?: number;
}

export interface Member {
  id: number;
  name: string;
  role: "player" | "spectator" | "dedicated";
  ready: boolean;
  host: boolean;
  ping_ms: number | null;
}

export interface ChatLine {
  name: string;
  text: string;
  spoken: boolean;
  time_s?: number;
}

export interface Next {
  map: string;
  mode: Mode;
  bots: number | null;
  skill: Skill;
  duration_s: number;
}

export interface Live {
  name: string;
  state: "lobby" | "countdown" | "battle" | "results";
  number: number;
  map: string;
  mode: Mode;
  remaining_s: number | null;
  score_limit: number | null;
  team_scores: [number, number] | null;
  winner: string | null;
  waiting_for: string | null;
  players: Score[];
  members: Member[];
  chat: ChatLine[];
  port: number;
  seats: number;
  next: Next;
  maps: string[];
  in_charge: boolean;
}

export interface Listed {
  id: string;
  name: string;
  source: "hosted" | "added" | "shared";
  url: string;
  bytes: number;
  recorded_at: number;
  map: string;
  mode: Mode;
  duration_s: number;
  complete: boolean;
  finished: boolean;
  winner: string | null;
  team_scores: [number, number] | null;
  people: string[];
}

export interface Listing {
  total: number;
  replays: Listed[];
}

export interface Line {
  name: string;
  team: Team | null;
  points: [number, number][];
}

export interface Report extends Listed {
  players: Score[];
  highlights: { from_s: number; to_s: number; caption: string }[];
  scores: Line[];
  chat: ChatLine[];
  heat_map: { url: string; side_m: number; hottest_s: number };
}

export interface Totals extends Tally {
  name: string;
  points: number;
  matches: number;
  wins: number;
  draws: number;
}

export interface Standings {
  since: number | null;
  matches: number;
  players: Totals[];
}
