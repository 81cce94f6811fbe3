// The scoreboard, which must read from two metres.

import { cardBack, cardFace } from "./cards.js";
import { byId, draw, el, icon } from "./dom.js";

export function showScore(state) {
  const { in_play: rules, round, players } = state;
  const spit = rules.game === "spit";
  const game = spit ? "Spit" : rules.best_of > 1 ? `Speed · best of ${rules.best_of}` : "Speed";
  const unknown = !round && rules.players === 2 && state.find_out.includes("game");
  byId("round").textContent = round ? `Round ${round} · ${game}` : unknown ? "Waiting for the deal" : game;
  byId("score").dataset.players = players.length;

  const winner = state.playing ? null : (state.match_winner ?? state.round_winner);
  const panels = players.map((player) => ({
    ...player,
    count: round ? (player.cards_left ?? "?") : unknown ? "–" : spit ? 15 : rules.to_shed,
    doubted: !state.counts_sure && player.cards_left !== null,
    won: player.seat === winner,
    target: spit ? 0 : rules.rounds_to_win,
  }));
  const half = Math.ceil(panels.length / 2);
  draw(byId("near"), panels.slice(0, half), (team) => team.map(panel));
  draw(byId("far"), panels.slice(half), (team) => team.map(panel));

  const sides = spit || unknown ? [] : round ? state.side_piles : rules.side_piles;
  draw(byId("piles"), [state.tops, sides, rules.players], () => [
    sides.length > 0 && sidePile(sides[0]),
    state.tops.length ? state.tops.map(cardFace) : Array.from({ length: rules.players }, () => cardBack("face down")),
    sides.length > 1 && sidePile(sides[1]),
  ]);

  const tally = players.map(({ name, matches }) => [name, matches]);
  draw(byId("tally"), tally, () =>
    tally.some(([, matches]) => matches > 0) && [
      el("span", {}, "Matches tonight"),
      tally.map(([name, matches]) => el("b", {}, el("bdi", {}, name), ` ${matches}`)),
    ],
  );
}

function panel({ seat, name, count, doubted, won, rounds, target, spit_cards }) {
  const pips = Array.from({ length: target }, (_, index) => el("i", { class: index < rounds && "won" }));
  const wonRounds = `${rounds} ${rounds === 1 ? "round" : "rounds"} won`;
  return el(
    "div",
    { class: `player ${won ? "winner" : ""}`, "data-seat": seat },
    el("h2", {}, won && icon("win"), el("bdi", {}, name), won && el("span", { class: "unseen" }, " has won")),
    el("p", { class: "count" }, doubted && el("small", {}, "≈"), count),
    el("p", { class: "unit" }, target ? "cards left" : `in stock · ${spit_cards ?? "?"} spit`, doubted && " · not certain"),
    target && target <= 5
      ? el("p", { class: "rounds", role: "img", "aria-label": wonRounds, title: wonRounds }, pips)
      : el("p", { class: "rounds" }, wonRounds),
  );
}

function sidePile(count) {
  const back = cardBack(`side pile: ${count ?? "unknown"}`, count ?? "?");
  back.classList.add("side");
  back.classList.toggle("empty", count === 0);
  return back;
}
