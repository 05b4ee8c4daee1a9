import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";

import { PHONE, expectToFit, host, record, run, scratch, start, upload, visit } from "./harness";

const MARKUP = "<img src onerror=open()>";

test("the score changes by itself, and a name that is markup stays text", async () => {
  const hub = await host("--name", "<h1>Host</h1>", "--skill", "hard", "--seed", "1");
  const page = await visit(hub.link, PHONE);
  await page.getByText("Nobody yet").waitFor();
  expect(await page.getByLabel("Join").textContent()).toContain(`join ${hub.address}`);
  start("join", hub.address, "--name", MARKUP);

  const scores = () => page.locator(".side b").allTextContents();
  await expect.poll(scores).toEqual(["0", "0"]);
  await expect.poll(scores).not.toEqual(["0", "0"]);
  expect(await page.locator(".person").textContent()).toBe(MARKUP);
  expect(await page.getByLabel("Chat").textContent()).toContain(`${MARKUP} joined`);
  expect(await page.getByLabel("The match").textContent()).toContain("<h1>Host</h1>");
  expect(await page.locator("main img, main h1 ~ h1").count()).toBe(0);
  await expectToFit(page);

  await hub.stop();
  await page.getByRole("alert").getByText("not answering").waitFor();
});

test("a replay is uploaded, found, downloaded whole, and deleted", async () => {
  const [hub, file] = [await host(), record("--name", MARKUP)];
  const organiser = await visit(hub.organisers);
  const junk = join(scratch(), "junk.hdreplay");
  writeFileSync(junk, "not a replay");
  await organiser.getByLabel("Upload replays").setInputFiles(junk);
  await organiser.getByText("not a Hulldown replay").waitFor();
  expect(organiser.url()).not.toContain("token");
  await upload(organiser, file);

  const page = await visit(`${hub.link}replays`, PHONE);
  await page.getByLabel("Search").fill("village");
  await page.getByText("No replay matches.").waitFor();
  await page.getByLabel("Search").fill("onerror quarry");
  await page.getByRole("link", { name: MARKUP }).click();
  await expect.poll(() => page.locator(".person").allTextContents()).toEqual([MARKUP]);
  await expect
    .poll(() => page.locator(".heat").evaluate((it: HTMLImageElement) => it.naturalWidth))
    .toBe(960);
  await expectToFit(page);

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Download").click(),
  ]);
  expect(download.suggestedFilename()).toBe("Grand final.hdreplay");
  expect(readFileSync(await download.path()).equals(readFileSync(file))).toBe(true);
  expect(run("replay", "verify", await download.path()).ok).toBe(true);

  const highlight = page.getByLabel("Highlights").getByRole("button").first();
  await highlight.click();
  expect(await page.locator("code").textContent()).toContain(
    `--at ${await highlight.locator("time").textContent()}`,
  );
  await page.getByLabel("Moment").fill("75");
  const [, , url, , at] = (await page.locator("code").textContent())!.split(" ");
  const state = run("replay", "state", url!, "--at", at!);
  expect((await page.locator(".key b").allTextContents()).map(Number)).toEqual(state.team_scores);

  await page.getByRole("link", { name: "Standings" }).click();
  // The page that was left stays for a moment, with row headers of its own.
  await expect.poll(() => page.getByRole("rowheader").allTextContents()).toEqual([`1${MARKUP}`]);
  await expectToFit(page);
  expect(await page.getByRole("button", { name: "Delete" }).count()).toBe(0);
  await organiser.getByRole("button", { name: "Delete" }).click();
  await organiser.getByRole("button", { name: "Delete for good?" }).click();
  await organiser.getByText("No replays yet").waitFor();
});

test("without the token, or from another site, every change is refused", async () => {
  const [hub, other] = [await host(), await host()];
  const page = await visit(hub.organisers.replace(/=.*/, "=0123456789abcdef"));
  await page.getByLabel("The organiser's link").fill(other.organisers);
  await page.getByRole("button", { name: "Enter" }).click();
  await page.getByText("That is not this hub's token.").waitFor();
  const replay = [...readFileSync(record("--bots", "1"))];
  const statuses = await page.evaluate(
    async (bytes) => {
      const post = async (path: string) =>
        (await fetch(path, { method: "POST", body: new Uint8Array(bytes) })).status;
      return [await post("/api/replays"), await post("/api/match/start")];
    },
    replay.slice(0, 1000),
  );
  expect(statuses).toEqual([403, 403]);

  // A page of another origin, which has somehow learnt the token.
  const foreign = await page.context().newPage();
  await foreign.goto(`${other.link}nothing`);
  const order = `${hub.link}api/match/start?key=${hub.organisers.replace(/.*=/, "")}`;
  const [answer] = await Promise.all([
    foreign.waitForResponse(order),
    foreign
      .setContent(`<form method="post" action="${order}"><button>Go</button></form>`)
      .then(() => foreign.click("button")),
  ]);
  expect(answer.status()).toBe(403);

  await page.getByLabel("The organiser's link").fill(hub.organisers);
  await page.getByRole("button", { name: "Enter" }).click();
  await page.getByText("In the lobby").waitFor();
});

test("the organiser picks the next match, starts it and kicks a player", async () => {
  const hub = await host("--wait-for", "9");
  const page = await visit(hub.organisers, PHONE);
  const player = start("join", hub.address, "--name", MARKUP);
  for (const [label, choice] of [
    ["Map", "Village"],
    ["Mode", "Free for all"],
    ["Bots", "2"],
  ] as const) {
    const saved = page.waitForResponse("**/api/match/next");
    await page.getByLabel(label, { exact: true }).selectOption(choice);
    expect((await saved).status()).toBe(204);
  }
  await page.getByLabel("Players").getByText(MARKUP).waitFor();
  await page.getByRole("button", { name: "Start the match" }).click();
  await player.hear("Match 1 is on: ffa on Village");
  await expectToFit(page);
  const front = await visit(hub.link);
  await expect.poll(() => front.getByRole("rowheader").count()).toBe(3);

  // A guest's link, opened in between, does not sign the organiser out.
  await page.goto(`${hub.link}organiser?key=0123456789abcdef`);
  await page.getByRole("button", { name: "Kick" }).click();
  await page.getByRole("button", { name: "Kick for good?" }).click();
  await player.hear("the host has removed you");
});

test("a match's password opens its page, and the links on it", async () => {
  const hub = await host("--password", "öffne dich");
  await upload(await visit(hub.organisers), record("--bots", "1"));
  const page = await visit(`${hub.link}replays`);
  const enter = async (password: string) => {
    await page.getByLabel("Password").fill(password);
    await page.getByRole("button", { name: "Enter" }).click();
  };
  await enter("sesame");
  await page.getByText("That is not the match's password.").waitFor();
  await enter("öffne dich");
  await page.getByRole("link", { name: "Quarry" }).click();
  await page.reload();
  const line = (await page.locator("code").textContent())!;
  expect(line).not.toContain("ffne");
  expect(run("replay", "verify", line.split('"')[1]!).ok).toBe(true);
});
