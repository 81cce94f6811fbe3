// The dialog in which calls are put right. One tap on the right answer sends it.

import { RANKS, SUITS, cardName, isRed, rankSign } from "./cards.js";
import { Sheet, button, el, keyOf } from "./dom.js";
import { _ } from "./language.js";

const WITH_CARD = ["play", "flip"];
const WITH_PLAYER = ["play", "take_back", "foul"];
const CORRECTABLE = ["round_start", "play", "flip", "take_back", "stall", "foul", "round_won", "round_over", "hint", "misdeal"];
const ROUNDING = 0.002; // seconds by which a call's time may fall short of the start of its round
const VERDICTS = [["legal", _("Legal")], ["illegal", _("Foul")], ["unsure", _("Not sure")]];

export const canCorrect = (call) => CORRECTABLE.includes(call.type);
export const isUnowned = (call) => call.type === "play" && !call.player;
/** The corrections that need no dialog: `rule` answers a hint with yes, and `remove` with no. */
export const answer = (action, call, fields) => ({ action, t: call.t, id: call.id, option: call.option, ...fields });
export const quoted = (call) => el("p", { class: "quoted" }, el("time", {}, call.clock), el("span", {}, call.words));

/** `send` gets a correction as the server takes it. A `table` is `{players: [{seat, name}], piles, jokers, teach?}`. */
export class CorrectionDialog {
  #sheet = new Sheet("correct");
  #send;

  constructor(send) {
    this.#send = send;
    this.#sheet.dialog.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const rank = ["0", "1"].includes(keyOf(event)) ? "T" : keyOf(event);
      this.#sheet.body.querySelector(`[data-rank="${CSS.escape(rank)}"]`)?.click();
    });
  }

  amend(call, table) {
    if (call.type === "round_over") return this.#asked(call, table);
    if (call.type === "round_won") return this.winner(call.t, table, call);
    if (call.type === "round_start") return this.#firstCards(call, table);
    if (call.type === "hint") return this.#question(_("Turn on this house rule?"), call, { rule: _("Yes, turn it on"), remove: _("No") });
    if (call.type === "misdeal") return this.#question(_("Count this round?"), call, { remove: _("Count this round") });
    const amendment = (field, value) => ({ action: "amend", t: call.t, id: call.id, [field]: value });
    const amend = (field) => (value) => this.#finish(amendment(field, value));
    // A suit is sent at once. Whatever is then tapped of the card takes its place, so that the two are one correction.
    let suited;
    const sendCard = (card) => {
      const correction = { ...amendment("card", card), revising: Boolean(suited) };
      suited = Promise.resolve(suited).then(() => this.#send(correction));
    };
    const chooseCard = (card) => {
      this.#sheet.close();
      sendCard(card);
    };
    this.#sheet.open(
      _("Correct this call"),
      quoted(call),
      call.type === "play" && choices(_("Verdict"), VERDICTS, call.verdict, amend("verdict")),
      WITH_PLAYER.includes(call.type) && choices(_("Player"), playerOptions(table), call.player, amend("player")),
      WITH_CARD.includes(call.type) && piles(pileOptions(table), call.pile, amend("pile")),
      WITH_CARD.includes(call.type) && cardChoices(call.card, table.jokers, chooseCard, sendCard),
      table.teach && WITH_CARD.includes(call.type) && call.corrected && call.card && this.#teaching(call, table),
      el("footer", {}, this.#removal(call)),
    );
  }

  /** `moments` are `[time, words]` to choose from, for a play that was missed some time before `t`. */
  add(t, table, moments = []) {
    const play = { action: "add", t, player: table.players[0].seat, pile: 0 };
    const times = [[t, _("Just now")], ...moments];
    const when = el("select", { onchange: () => (play.t = times[when.selectedIndex][0]) });
    when.append(...times.map(([, words]) => el("option", {}, words)));
    this.#sheet.open(
      _("Add a missed play"),
      moments.length > 0 && el("label", { class: "field" }, el("span", {}, _("When")), when),
      choices(_("Player"), playerOptions(table), play.player, (seat) => (play.player = seat)),
      piles(pileOptions(table), play.pile, (pile) => (play.pile = pile)),
      cardChoices(null, table.jokers, (card) => this.#finish({ ...play, card })),
    );
  }

  winner(t, table, call) {
    const name = (player) => this.#finish({ action: "winner", t, id: call?.id, player });
    this.#sheet.open(
      _("Name the winner"),
      choices(_("This round goes to"), playerOptions(table), call?.player, name),
      el("footer", {}, call && this.#removal(call), this.#voiding({ t: t + ROUNDING })),
    );
  }

  /** Any round of the evening, by its number. `matches` are as `/api/rounds` gives them, and `rename` takes one. */
  rounds(matches, rename) {
    const entries = matches.flatMap((match) => (match.rounds ? match.rounds.map((round) => ({ match, round })) : [{ match }]));
    // Somebody who has just seen a round end means that one, though the next may have been dealt.
    const first = entries.at(-2)?.round?.open && !entries.at(-1).round?.win ? entries.length - 2 : entries.length - 1;
    const details = el("div", { class: "stack" });
    const show = () => details.replaceChildren(...this.#settling(entries[list.selectedIndex], rename));
    const list = el("select", { onchange: show }, entries.map((entry) => el("option", {}, roundWords(entry))));
    list.selectedIndex = first;
    show();
    this.#sheet.open(_("Name the winner"), el("label", { class: "field" }, el("span", {}, _("Which round")), list), details);
  }

  #settling({ match, round }, rename) {
    const { record } = match;
    if (!round) return [el("footer", {}, button(_("Count this round"), () => this.#finish({ ...answer("remove", match.misdeal), record })))];
    const name = (player) => this.#finish({ action: "winner", id: round.id, player, record });
    const remove = () => this.#finish({ ...answer("remove", round.win), record });
    const putRight = () => {
      this.#sheet.close();
      rename(match);
    };
    return [
      choices(_("This round goes to"), playerOptions(round), round.win?.player, name),
      el(
        "footer",
        {},
        button(_("Put names right"), putRight, { icon: "edit" }),
        round.win && button(_("Nobody has won it yet"), remove),
        this.#voiding({ id: round.id, record }),
      ),
    ];
  }

  #asked(call, table) {
    const round = { t: call.t, id: call.id };
    this.#sheet.open(
      _("Who won round {n}?", { n: call.round }),
      choices(_("This round goes to"), playerOptions(table), null, (player) => this.#finish({ action: "winner", player, ...round })),
      el("footer", {}, this.#voiding(round)),
    );
  }

  #question(title, call, answers) {
    const buttons = Object.entries(answers).map(([action, words]) => button(words, () => this.#finish(answer(action, call))));
    this.#sheet.open(title, quoted(call), el("footer", {}, buttons));
  }

  /** The round is named by a time `t` within it, or by the `id` of one of its calls. */
  #voiding(round) {
    const send = () => this.#finish({ action: "void", ...round });
    return button(_("Void this round"), send, { class: "danger", title: _("It counts for nothing, and nor do its fouls.") });
  }

  #firstCards(call, table) {
    const first = { action: "amend", t: call.t, id: call.id, pile: 0 };
    this.#sheet.open(
      _("Correct a first card"),
      quoted(call),
      piles(pileOptions({ piles: call.tops.length }), first.pile, (pile) => (first.pile = pile)),
      cardChoices(null, table.jokers, (card) => this.#finish({ ...first, card })),
      el("footer", {}, this.#voiding({ t: call.t, id: call.id })),
    );
  }

  #teaching(call, table) {
    const teach = () => {
      this.#sheet.close();
      table.teach(call);
    };
    return button(_("Add this card to the deck"), teach, { icon: "add" });
  }

  #removal(call) {
    const remove = () => this.#finish({ action: "remove", t: call.t, id: call.id });
    const flip = () => this.#finish({ action: "flip", t: call.t, id: call.id });
    return [
      call.type === "play" && button(_("It was a flip"), flip),
      button(_("Remove: it never happened"), remove, { class: "danger" }),
    ];
  }

  #finish(correction) {
    this.#sheet.close();
    this.#send(correction);
  }
}

function roundWords({ match, round }) {
  if (!round) return _("A round that counts for nothing, at {time}", { time: match.misdeal.clock });
  const label = _("Match {match}, round {round}", { match: match.number, round: round.number });
  const winner = round.players.find(({ seat }) => seat === round.win?.player)?.name;
  const state = winner ? _("{name} won", { name: winner }) : round.win ? _("a tie") : round.open ? _("no winner yet") : _("being played");
  return _("{round}: {why}", { round: label, why: state });
}

const playerOptions = (table) => table.players.map(({ seat, name }) => [seat, name]);
const pileOptions = (table) => Array.from({ length: table.piles }, (_none, pile) => [pile, _("Pile {n}", { n: pile + 1 })]);

function piles(options, current, choose) {
  const group = choices(_("Pile"), options, current, choose);
  group.lastChild.classList.add("ltr");
  return group;
}

function choices(legend, options, current, choose) {
  return el("fieldset", {}, el("legend", {}, legend), buttons(options, current, choose));
}

function buttons(options, current, choose) {
  const all = options.map(([value, label, attributes]) => {
    const press = () => {
      for (const other of all) other.setAttribute("aria-pressed", other === own);
      choose(value);
    };
    const own = button(label, press, { "aria-pressed": String(value === current), ...attributes });
    return own;
  });
  return el("div", { class: "choices" }, all);
}

/** A card whose rank is known takes a suit at once, by `resuit`. The dialog stays, in case the rank is wrong too. */
function cardChoices(card, jokers, choose, resuit) {
  let suit = card?.length === 2 ? card[1] : "?";
  const suits = Object.entries(SUITS).map(([code, name]) => {
    return [code, null, { icon: code, "aria-label": name, class: isRed(code) && "red" }];
  });
  const ranks = RANKS.map((rank) => [rank, rankSign(rank), { "data-rank": rank, "aria-label": cardName(`${rank}?`) }]);
  if (jokers) ranks.push(["JOKER", _("Joker")]);
  const pick = (rank) => choose(rank === "JOKER" ? rank : rank + suit);
  return el(
    "fieldset",
    { class: "card-choices" },
    el("legend", {}, card?.length === 2 ? _("Card: its suit, its rank, or both") : _("Card: the suit if you like, then the rank")),
    buttons(suits, suit, (code) => {
      if (card?.length === 2 && code !== suit) resuit(card[0] + code);
      suit = code;
    }),
    buttons(ranks, card === "JOKER" ? card : card?.[0], pick),
  );
}
