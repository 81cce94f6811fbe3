// What the referee has asked: who won a round, and whether a house rule or another deal is played. Each stays up until it is answered.

import { button, draw, el, icon } from "./dom.js";
import { _ } from "./language.js";

export function showHints(element, { questions, hints }, actions) {
  draw(element, [questions, hints], () => [questions.map((round) => whoWon(round, actions)), hints.map((hint) => houseRule(hint, actions))]);
}

const notice = (...children) => el("div", { class: "notice", "data-tone": "question" }, icon("question"), children);

function whoWon({ record, id, match, number, players }, actions) {
  const answer = (label, correction, attributes) =>
    button(label, () => actions.settle({ id, record, ...correction }), { "data-key": `${record} ${id} ${correction.player}`, ...attributes });
  return notice(
    el("p", {}, el("b", {}, match ? _("Who won round {n} of match {match}?", { n: number, match }) : _("Who won round {n}?", { n: number }))),
    players.map(({ seat, name }) => answer(name, { action: "winner", player: seat }, { class: "primary" })),
    answer(_("Void this round"), { action: "void" }),
  );
}

function houseRule(hint, actions) {
  const ofTheDeal = hint.option.includes(" "); // Only those options take a value.
  const why = ofTheDeal ? _("Play ended as a win would, but the counts say otherwise.") : _("Until you say, such cards are not called as fouls.");
  return notice(
    el("p", {}, el("b", {}, hint.question), " ", why),
    button(ofTheDeal ? _("Yes, judge the round again") : _("Yes, turn it on"), () => actions.turnOn(hint), { class: "primary", "data-key": `yes-${hint.id}` }),
    button(_("No"), () => actions.remove(hint), { "data-key": `no-${hint.id}` }),
  );
}
