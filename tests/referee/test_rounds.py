import pytest

from tablecam.words.errors import BadInputError
from tests.referee.table import BACK, BOTTOM, RIGHT, TOP, Table


def test_the_player_who_is_out_and_slaps_wins():
    table = Table(best_of=1)
    table.shed(TOP, 20)
    table.slap(BOTTOM, after=0.3)
    table.slap(TOP)
    table.wait(1)
    assert (table.wins(), table.score.round_winner) == ([(TOP, True)], TOP)


def test_a_win_is_not_dated_before_the_winners_last_card():
    """The hand that lays it can pass for a slap a moment sooner. The report counts no card that follows the win."""
    table = Table()
    table.shed(BOTTOM, 19)
    table.slap(BOTTOM, pile=1)
    table.shed(BOTTOM, 1, after=0.1)
    table.wait(10)
    [won] = table.calls("round_won")
    assert (won.player, won.slap, won.t) == (BOTTOM, True, table.calls("play")[-1].t)


def test_of_two_who_are_out_the_first_to_slap_wins():
    table = Table()
    table.shed(BOTTOM, 19)
    table.shed(TOP, 20, pile=1)
    table.shed(BOTTOM, 1)
    table.slap(BOTTOM)
    table.slap(TOP, after=0.2)
    table.wait(1)
    assert table.wins() == [(BOTTOM, True)]


def test_with_no_slap_the_win_waits_for_quiet_or_the_end_of_the_video():
    quiet, cut = Table(), Table()
    for table in (quiet, cut):
        table.shed(TOP, 20)
    quiet.wait(7)
    cut.finish()
    assert quiet.wins() == cut.wins() == [(TOP, False)]
    assert not quiet.said("stall")


def test_a_video_that_ends_in_mid_round_has_no_winner():
    table = Table()
    table.shed(TOP, 19)
    table.wait(4)
    assert not table.referee.finish(table.t)


@pytest.mark.parametrize("fresh", [True, False])
def test_a_slap_that_ends_play_makes_up_for_a_missed_card_or_a_missing_count(fresh):
    table = Table(fresh=fresh)
    table.shed(TOP, 19)
    table.slap(TOP)
    table.wait(9)
    assert table.wins() == [(TOP, True)]
    assert table.score.cards_left[BOTTOM] == (20 if fresh else None)


def test_a_touch_before_a_stall_wins_nothing():
    table = Table()
    table.shed(TOP, 19)
    table.slap(TOP)
    table.flip("JC 3D", after=4.5)
    table.wait(20)
    assert not table.wins()


def test_a_draw_pile_that_is_still_there_outweighs_a_touch():
    table = Table(fresh=False)
    table.show(15 - 15j, BACK)
    table.shed(TOP, 3)
    table.slap(TOP)
    table.wait(20)
    assert not table.wins()


def test_something_that_passes_for_a_draw_pile_does_not_cost_a_counted_winner_the_round():
    table = Table()
    table.show(15 - 15j, BACK)
    table.shed(BOTTOM, 16, pile=1)
    table.shed(TOP, 20)
    table.wait(4)
    table.finish()
    assert table.wins() == [(TOP, False)]


def test_a_wrongly_seated_card_does_not_hand_the_round_to_the_loser():
    table = Table()
    table.shed(TOP, 19)
    table.shed(BOTTOM, 19, pile=1)
    table.play("top 3? 1", sure=0.15)
    table.slap(BOTTOM)
    table.wait(20)
    assert (table.wins(), table.score.counts_sure) == ([], False)


def test_cards_thrown_in_after_the_win_are_no_plays():
    table = Table()
    table.win(TOP)
    table.play("bottom 2C 0", "bottom JD 1")
    assert (len(table.calls("play")), table.accused()) == (20, [])


def test_a_win_is_withdrawn_if_the_winner_plays_on():
    table = Table()
    table.win(TOP)
    table.play("top TD 1", "top JD 1")
    table.flip("3C 3D")
    assert (table.calls("round_won"), table.score.playing) == ([], True)


def test_an_evening_goes_from_round_to_round():
    table = Table()
    for seat in (TOP, BOTTOM, TOP, BOTTOM):
        table.win(seat)
        table.gather()
        table.open("KH 9S")
    assert [call.round for call in table.calls("round_start")] == [1, 2, 3, 4, 5]
    assert [call.player for call in table.said("round_won")] == [TOP, BOTTOM, TOP, BOTTOM]


def unnamed():
    table = Table()
    table.shed(BOTTOM, 16, pile=1)
    table.shed(TOP, 17)
    table.gather(after=1)
    table.open("4H 4S")
    return table


def test_a_round_that_is_dealt_again_with_no_winner_is_asked_about_and_no_flip_is_prompted():
    table = unnamed()
    table.shed(TOP, 3)
    [asked] = table.calls("round_over")
    assert (asked.round, asked.likeliest, table.said("stall"), table.score.round) == (1, (TOP, BOTTOM), [], 2)


@pytest.mark.parametrize("quiet", [0.3, 4])
def test_a_video_that_ends_on_a_likely_win_leaves_the_round_to_be_asked_about(quiet):
    table = Table()
    table.shed(TOP, 19)
    table.shed("?", 1)
    table.wait(quiet)
    table.finish()
    assert [call.likeliest for call in table.calls("round_over")] == [(TOP, BOTTOM)]
    assert (table.wins(), table.calls("stall")) == ([], [])


def test_an_earlier_round_is_settled_by_any_of_its_calls():
    table = unnamed()
    table.shed(TOP, 3)
    [asked] = table.calls("round_over")
    table.correct("winner", asked, player=BOTTOM)
    assert [(call.round, call.player, call.t) for call in table.calls("round_won")] == [(1, BOTTOM, asked.t)]
    assert (table.calls("round_over"), table.score.playing) == ([], True)
    table.correct("void", table.calls("round_start")[0])
    assert (table.calls("round_won"), table.score.round) == ([], 1)
    table.correct("winner", table.calls("misdeal")[0], player=TOP)
    assert (table.wins(), [call.player for call in table.calls("round_won")]) == ([], [TOP])


@pytest.mark.parametrize("t", [-1, 1e16, float("nan"), float("inf")])
def test_a_correction_outside_the_game_is_refused(t):
    with pytest.raises(BadInputError, match="outside the game"):
        unnamed().correct("winner", t=t, player=TOP)


@pytest.mark.parametrize(("shed", "wins"), [(19, [(TOP, False)]), (18, [])])
def test_a_new_deal_names_the_winner_of_whom_one_card_was_missed(shed, wins):
    table = Table()
    table.shed(TOP, shed)
    table.gather()
    table.open("4H 4S")
    assert (table.wins(), table.score.round, table.calls("reshuffle")) == (wins, 2, [])


@pytest.mark.parametrize("dealt", [True, False])
def test_with_no_side_piles_the_next_cards_tell_a_quiet_win_from_a_reshuffle(dealt):
    table = Table()
    table.clear(table.side(0))
    table.clear(table.side(1))
    table.shed(TOP, 20)
    table.gather()
    assert not table.wins()
    table.show(table.side(0), BACK)
    table.show(table.side(1), BACK)
    table.open("4C JD", dealt)
    assert (table.wins(), len(table.calls("reshuffle"))) == (([(TOP, False)], 0) if dealt else ([], 1))


def test_the_losers_slap_shows_that_the_last_card_was_the_last():
    table = Table()
    table.shed(BOTTOM, 17, pile=1)
    table.shed(TOP, 19)
    table.slap(BOTTOM)
    table.wait(9)
    assert table.wins() == [(TOP, False)]


def test_the_hands_that_flip_are_no_slap():
    table = Table()
    table.shed(TOP, 20)
    table.flip("JC 3D")
    table.slap(TOP, after=0.1)
    table.wait(20)
    assert not table.wins()


def test_where_a_count_has_run_past_the_end_the_first_slap_decides():
    table = Table()
    table.shed(TOP, 16)
    table.shed(BOTTOM, 23, pile=1)
    table.wait(0.4)
    table.shed(TOP, 1)
    table.slap(BOTTOM, after=0.2)
    table.slap(TOP, after=0.4)
    table.wait(7)
    assert (table.wins(), table.score.counts_sure) == ([(BOTTOM, True)], False)


def test_cards_that_show_while_dealing_are_no_round():
    table = Table()
    table.win(TOP)
    table.gather(after=1)
    table.open("3C 3D")
    table.gather(after=1)
    table.open("4H 4S")
    assert [(call.round, call.tops[0].code) for call in table.calls("round_start")] == [(1, "KH"), (2, "4H")]


@pytest.mark.parametrize("first_seen", [0, 3])
def test_the_round_goes_on_under_a_new_camera(first_seen):
    table = Table()
    table.shed(TOP, 5)
    table.wait(1)
    table.film()
    table.wait(first_seen)
    table.open("7C 9S", dealt=False)
    table.play("bottom 8C 0")
    assert table.verdicts()[-1] == "legal"
    assert (table.score.round, table.score.cards_left) == (1, {BOTTOM: 19, TOP: 15})


def test_a_joker_is_illegal_as_a_last_card_and_wins_nothing():
    table = Table(jokers=True)
    table.shed(TOP, 20)
    table.play("top JOKER 0")
    table.slap(TOP)
    table.wait(20)
    assert (table.verdicts()[-1], table.wins()) == ("illegal last_joker", [])


@pytest.mark.parametrize(("ending", "winners"), [("covered", [BOTTOM]), ("taken back", []), ("beaten", [])])
def test_only_a_foul_that_stands_forfeits(ending, winners):
    table = Table(on_foul="forfeit")
    table.play("bottom TD 1")
    table.play("top 8C 1", after=0.5 if ending == "beaten" else 1.2)
    if ending == "taken back":
        table.lift(1)
    table.play("bottom 9D 1")
    table.wait(1)
    assert [call.player for call in table.said("round_won")] == winners


def test_among_three_a_forfeit_passes_the_round_to_whoever_is_closest():
    table = Table("KH 9S 4D", players=3, on_foul="forfeit")
    table.play("top 7C 0", "right 8C 0")
    table.win(TOP)
    table.wait(6)
    assert [(call.player, call.reason) for call in table.said("round_won")] == [(RIGHT, "forfeit")]


def test_a_slap_with_one_card_left_wins_nothing_against_a_count_that_ran_out():
    table = Table()
    table.shed(BOTTOM, 18, pile=1)
    table.shed(TOP, 19)
    table.play("bottom 2? 1", unseen=0.3)
    table.shed(TOP, 1)
    table.slap(BOTTOM)
    table.wait(14)
    assert table.wins() == []


def test_a_round_that_is_abandoned_counts_for_nothing_nor_do_its_fouls():
    table = Table()
    table.shed(TOP, 4)
    table.play("bottom 5D 1")
    table.gather()
    table.open("4H 4S")
    assert [(call.type, call.round) for call in table.referee.calls] == [("misdeal", None), ("round_start", 1)]
    table.correct("remove", table.calls("misdeal")[0])
    assert (len(table.calls("play")), table.score.round) == (5, 2)


def test_people_can_void_a_round_that_was_won():
    table = Table()
    table.win(TOP)
    table.gather()
    table.open("4H 4S")
    table.win(TOP)
    assert [call.round for call in table.calls("round_won")] == [1, 2]
    table.correct("void", t=5)
    assert [call.round for call in table.calls("round_won")] == [1]
    assert len(table.calls("play")) == 20
    table.correct("undo")
    assert [call.round for call in table.calls("round_won")] == [1, 2]


def test_a_round_that_is_voided_in_mid_play_is_followed_by_the_next_deal():
    table = Table()
    table.shed(TOP, 4)
    table.correct("void")
    table.play("bottom 5D 1")
    assert (table.score.playing, table.accused()) == (False, [])
    table.gather()
    table.open("4H 4S")
    assert (table.score.round, table.score.playing) == (1, True)


@pytest.mark.parametrize("shed", [1, 2, 9])
def test_resuming_keeps_the_rounds_plays_and_counts(shed):
    table = Table()
    table.shed(TOP, shed)
    before, tops = table.calls("play"), " ".join(top.code for top in table.score.tops)
    table.finish()
    table.t += 30
    table.film()
    table.open(tops, dealt=False)
    assert (table.calls("play"), table.score.counts_sure) == (before, True)
    table.win(TOP)
    assert (table.wins(), len(table.calls("round_start")), table.said("withdrawn")) == ([(TOP, True)], 1, [])


def test_resuming_after_a_win_keeps_it_and_waits_for_the_next_deal():
    table = Table()
    table.win(TOP)
    tops = " ".join(top.code for top in table.score.tops)
    table.finish()
    table.t += 30
    table.film()
    table.open(tops, dealt=False)
    table.gather()
    table.open("4H 4S")
    assert ([call.round for call in table.calls("round_start")], len(table.calls("round_won"))) == ([1, 2], 1)


@pytest.mark.parametrize(("slowed", "speed"), [(1, 80), (3, 25)])
def test_a_hand_that_only_stays_on_its_last_card_does_not_beat_the_others_last_card_and_slap(slowed, speed):
    """A video may be slowed from just before the finish."""
    table = Table()
    table.shed(BOTTOM, 19, pile=1)
    table.shed(TOP, 19)
    table.play("top 7H 0", after=1, speed=speed)
    table.reach(after=0, seconds=0.7 * slowed)
    table.play("bottom 3H 1", after=0.6 * slowed, speed=speed)
    table.slap(BOTTOM, pile=1, after=0.6 * slowed)
    table.wait(8)
    assert table.wins() == [(BOTTOM, True)]


def test_an_arm_over_the_other_pile_is_no_slap_that_ends_a_close_round_at_once():
    table = Table()
    table.shed(BOTTOM, 18, pile=1)
    table.shed(TOP, 20)
    table.reach(1, after=0, seconds=0.1)
    table.wait(1.5)
    assert table.wins() == []
    table.wait(7)
    assert [player for player, _ in table.wins()] == [TOP]


def test_a_hand_that_only_stayed_wins_nothing_while_the_others_last_card_may_be_under_theirs():
    table = Table()
    table.shed(BOTTOM, 19, pile=1)
    table.shed(TOP, 20)
    table.reach(after=0, seconds=1)
    table.reach(1, seconds=1.5)
    assert table.wins() == []


def test_a_touch_that_may_be_anybodys_does_not_take_the_slap_from_the_player_who_is_out():
    table = Table()
    table.shed(BOTTOM, 18, pile=1)
    table.shed(TOP, 19)
    table.shed(BOTTOM, 1, pile=1)
    table.shed(TOP, 1, after=0.2)
    table.slap(BOTTOM, 1, after=0.3, sure=0.05)
    table.slap(TOP)
    table.wait(1)
    table.finish()
    assert table.wins() == [(TOP, True)]


def test_a_long_stall_with_no_side_piles_left_is_no_win_for_a_player_with_one_card_who_touches_a_pile():
    table = Table()
    for cards in ("5C 2D", "9C 6D", "KC TD", "4S 7H", "JS 2H"):
        table.flip(cards)
    table.shed(TOP, 19)
    table.slap(TOP)
    table.wait(9)
    assert table.wins() == []


@pytest.mark.parametrize("ending", ["cut", "quiet", "dealt"])
def test_one_card_missed_and_one_given_to_the_other_player_do_not_cost_a_round_its_winner(ending):
    table = Table()
    table.shed(BOTTOM, 15, pile=1)
    table.shed(TOP, 18)
    table.slap(TOP)
    table.wait(12 if ending == "quiet" else 3)
    if ending == "dealt":
        table.gather()
        table.open("4H 4S")
    if ending == "cut":
        table.finish()
    assert table.wins() == [(TOP, True)]


@pytest.mark.parametrize(("flipped", "wins"), [(1, [(TOP, True)]), (6, [])])
def test_flips_that_may_have_been_plays_count_towards_a_win_and_plain_ones_do_not(flipped, wins):
    table = Table("KH 9S", best_of=1)
    table.play("top AD 0", after=2.5, flipped=flipped)
    table.play("top TD 1", after=0.5, flipped=flipped)
    table.shed(TOP, 17)  # and one more card is missed
    table.slap(TOP)
    table.wait(8)
    assert (len(table.calls("flip")), table.wins()) == (2, wins)
