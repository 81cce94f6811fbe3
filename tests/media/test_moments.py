"""Moments to send, the photo finish, and the proof in the report."""

import io
import re
from base64 import b64decode
from contextlib import closing
from dataclasses import replace

import av
import numpy as np
import pytest
from bs4 import BeautifulSoup

from tablecam.calls.schema import Call, Correction
from tablecam.capture.frame import Frame
from tablecam.media.clips import clip_of, moment_of, picture_of
from tablecam.media.evidence import Evidence, decoded
from tablecam.media.exports.fonts import font_for, shipped_font
from tablecam.media.exports.text import COLOURS, INK, as_drawn, band, shaped, wrapped
from tablecam.media.moment import Moment
from tablecam.media.report.certainty import certainty
from tablecam.media.report.exhibits import find_exhibits
from tablecam.media.report.page import report_page
from tablecam.record import stills
from tablecam.record.game import RecordedGame
from tablecam.record.log import Record
from tablecam.results.scoresheet import Scoresheet
from tablecam.reviewing.editor import RecordEditor
from tablecam.rules.cards import Card
from tablecam.rules.seats import Seat
from tablecam.storage.settings import Settings
from tablecam.table.view import TableView
from tablecam.words.errors import BadInputError
from tablecam.words.language import speaking
from tests.cli.reviews import review
from tests.recordings import CLEAN, PILES, scripted_record

TOP, BOTTOM = Seat.TOP, Seat.BOTTOM
NAMES = {BOTTOM: "Ana", TOP: "Sam"}


def calls_of(*told, cards=20):
    start = Call(0, "round_start", 0.2, 0.2, round=1, tops=(None, None), cards_left={TOP: cards, BOTTOM: cards})
    return [start, *(Call(id, kind, t, t, **fields) for id, (t, kind, fields) in enumerate(told, 1))]


def play(t, seat, pile=0, card="2C"):
    return t, "play", {"player": seat, "pile": pile, "card": Card.parse(card), "verdict": "legal"}


def clock_picture(t):
    """It brightens with time, so a picture tells when it was taken, and the latest always looks clearest. Only the
    edges, where hands are held, are blue, as nothing that is drawn on a moment is."""
    picture = np.full((180, 320, 3), round(40 + 20 * t), np.uint8)
    picture[:30] = picture[-30:] = 255, 0, 0
    return picture


def time_of(picture):
    return (np.median(picture[-40:]) - 40) / 20


@pytest.fixture(scope="module")
def clock_video(tmp_path_factory):
    return CLEAN.write(tmp_path_factory.mktemp("clock"), ((n / 15, clock_picture(n / 15)) for n in range(150)))


@pytest.fixture
def false_stall(clock_video):
    proof = {
        "player": TOP,
        "reason": "false_stall",
        "card": Card.parse("7H"),
        "on": Card.parse("8S"),
        "stalled_at": 1.0,
    }
    calls = calls_of(
        play(1, BOTTOM, 0, "8S"),
        (2.5, "flip", {"pile": 0}),
        (2.6, "flip", {"pile": 1}),
        play(6, TOP, 1, "7H"),
        (6, "foul", proof),
        play(6.7, BOTTOM, 1),
    )
    return RecordedGame(
        "game",
        Settings(names=NAMES),
        calls,
        Scoresheet.of(Settings(names=NAMES)),
        10,
        clock_video,
        views=[(0, TableView(PILES))],
    )


def test_a_false_stall_is_shown_before_the_flip_and_before_its_card_is_covered(false_stall):
    exhibit = find_exhibits(false_stall, [false_stall.calls[5]], replay=False)[5]
    assert 1 < time_of(decoded(exhibit.before)) < 2.5
    assert 6 < time_of(decoded(exhibit.after)) < 6.7
    captions = BeautifulSoup(report_page(false_stall), "html.parser").select(".evidence figcaption")
    assert [caption.text for caption in captions[:2]] == ["In the stall, 8♠ was on top", "Later, 7♥ is played"]


def test_without_a_video_a_false_stall_has_the_pictures_of_the_flip_and_the_play(false_stall, tmp_path):
    for call in false_stall.calls:
        for path, side in zip(stills.picture_paths(tmp_path, call.id), ("before", "after"), strict=True):
            path.parent.mkdir(exist_ok=True)
            path.write_text(f"{side} {call.type} {call.t}")
    exhibit = find_exhibits(replace(false_stall, video=None, folder=tmp_path), [false_stall.calls[5]])[5]
    assert (exhibit.before, exhibit.after) == (b"before flip 2.5", b"after play 6")


def test_a_saved_moment_is_slow_captioned_and_cut_to_the_piles(false_stall):
    moment = moment_of(false_stall, false_stall.calls[5])
    with av.open(io.BytesIO(moment.video(clip_of(false_stall, moment)))) as clip:
        shown = [(frame.time, frame.to_ndarray(format="bgr24")) for frame in clip.decode(video=0)]
    times = [time_of(picture) for _, picture in shown]
    assert (times[0], times[-1]) == pytest.approx((1, 6.8), abs=0.2)
    assert not [t for t in times if 2.7 < t < 4.6]
    assert shown[-1][0] == pytest.approx(4 * (1.5 + 2), abs=1.2)
    table = np.array([picture[-200:] for _, picture in shown[::5]], int)
    assert (table[..., 0] - table[..., 2]).max() < 30, "a hand's place is in the picture"
    lettering = [(picture[:-380].min(axis=2) > 180).sum() for _, picture in (shown[2], shown[-1])]
    assert 0 < 1.5 * lettering[0] < lettering[1]


def test_the_live_table_gives_a_moment_from_memory_and_an_old_one_from_its_video(false_stall, clock_video):
    seen, moment = Evidence(), moment_of(false_stall, false_stall.calls[4])
    for n in range(80):
        seen.see(Frame.of(n / 10, clock_picture(n / 10)), TableView(PILES))
    assert time_of(seen.clip(moment, None).frames[-1].picture) == pytest.approx(6.8, abs=0.2)
    seen.see(Frame.of(100, clock_picture(0)), TableView(PILES))
    assert time_of(seen.clip(moment, clock_video).frames[-1].picture) == pytest.approx(6.8, abs=0.2)
    with pytest.raises(BadInputError, match=r"at 0:06\.0 was not filmed"):
        moment.video(seen.clip(moment, None))


@pytest.mark.parametrize(
    ("told", "win", "captions"),
    [
        (
            [play(4, TOP), play(4.07, BOTTOM)],
            {"slap": True},
            [
                (4, "Sam is out"),
                (4.07, "Ana is out"),
                (5, "Ana slaps"),
                (5, "Sam was out first, but Ana slapped first, and the slap wins"),
            ],
        ),
        ([play(4, BOTTOM)], {}, [(4, "Ana is out"), (4, "Sam has 1 card left")]),
        ([play(4, BOTTOM)], {"reason": "inferred"}, [(4, "The last card that was seen from Ana")]),
        ([play(3, None)], {"reason": "named"}, [(1, "The last card that was seen from Ana")]),
    ],
)
def test_the_photo_finish_says_when_each_player_went_out(told, win, captions):
    ending = (5, "round_won", {"player": BOTTOM, "round": 1} | win), (5, "match_won", {"player": BOTTOM})
    calls = calls_of(play(1, BOTTOM), play(2, TOP), *told, *ending, cards=2)
    for call in calls[-2:]:
        finish = Moment.of(call, calls, NAMES)
        assert [(caption.t, caption.words) for caption in finish.captions] == captions
        assert finish.start < captions[0][0] <= captions[-1][0] < finish.end


def test_a_saved_foul_rings_the_card_and_names_the_hand_on_its_players_side(clock_video):
    def inked(picture):
        """Where the colour of a foul is, in fractions of the picture."""
        found = np.abs(picture.astype(int) - COLOURS["foul"][::-1]).max(axis=2) < 45
        return np.argwhere(found) / picture.shape[:2]

    places = {}
    for seat in (TOP, BOTTOM):
        calls = calls_of((4, "play", {"player": seat, "pile": 1, "verdict": "illegal"}))
        moment = Moment.of(calls[-1], calls, NAMES)
        clip = moment.filmed(clock_video, TableView(PILES))
        size = moment._size(clip)
        stills = decoded(moment.picture(clip))[-3 * size[1] :]
        before, laid, after = (inked(still) for still in np.split(stills, 3))
        assert (len(before), len(after) > 500, laid[:, 1].min() > 0.4) == (0, True, True)
        label = np.split(stills, 3)[1][:, size[0] // 2 :].max(axis=2) < 40
        places[moment.hand] = np.argwhere(label)[:, 0].mean() / size[1]
    assert places["Sam's hand"] < 0.2 < 0.8 < places["Ana's hand"]


def test_the_report_leads_with_the_photo_finish_and_in_arabic_has_no_english(tmp_path):
    assert (
        review(scripted_record(), "--lang", "ar", "--names", "ليلى،عمر", "--report", tmp_path / "game.html").status == 0
    )
    page = BeautifulSoup((tmp_path / "game.html").read_bytes(), "html.parser")
    finish = page.select_one("header.result .finish video")
    assert (page.html["dir"], page.video) == ("rtl", finish)
    with av.open(io.BytesIO(b64decode(finish["src"].partition(",")[2]))) as clip:
        assert clip.duration / av.time_base > 8
    said = [page.title.text, page.body.text]
    said += [tag[name] for name in ("alt", "title", "aria-label") for tag in page.select(f"[{name}]")]
    assert set(re.findall(r"[A-Za-z][\w.]+", " ".join(said).replace("\u2069", " "))) == {"game.mp4", "tablecam"}


def test_clips_are_written_for_each_foul_lost_race_and_finish_and_replace_only_their_own(tmp_path):
    folder, clips = scripted_record(names=("../Ana", "Sam")), tmp_path / "clips"
    clips.mkdir()
    (clips / f"{folder.name}-0m14s-foul.mp4").write_text("somebody's own")
    assert review(folder, "--clips", clips).status == 0
    written = sorted(path for path in clips.iterdir() if path.stat().st_size > 100)
    assert [path.stem.removeprefix(folder.name) for path in written] == [
        "-0m07s-lost-race",
        "-0m14s-foul-2",
        "-0m35s-finish",
    ]
    for path in written:
        with av.open(str(path)) as clip:
            codec = clip.streams.video[0].codec_context
            assert (codec.name, codec.pix_fmt, path.stat().st_size < 5_000_000) == ("h264", "yuv420p", True)
    (clips / f"{folder.name}-0m14s-foul.mp4").unlink()
    assert "holds no video" in review(clips).err
    assert "no video to cut clips from" in review(scripted_record(video=None), "--clips", clips).err


def test_a_call_that_was_neither_filmed_nor_pictured_says_so():
    game = RecordedGame.of(Record.open(scripted_record(video=None)))
    with pytest.raises(BadInputError, match="not filmed"):
        picture_of(game, moment_of(game, game.calls[1]))


@pytest.mark.parametrize("how", [{"action": "amend", "verdict": "legal"}, {"action": "remove"}])
def test_a_call_that_was_overturned_is_not_counted_as_sure(how):
    with closing(RecordEditor(scripted_record(video=None))) as editor:
        race = next(call for call in editor.game.calls if call.reason == "beaten")
        foul = next(call for call in editor.game.calls if call.verdict == "illegal" and not call.reason)
        for call in (race, foul):
            editor.correct(Correction(t=0, id=call.id, **how))
        page = report_page(editor.game).decode()
        assert "The referee had called: Sam played 6♠ on 10♠: illegal" in page
        assert not re.search("referee (is|was) sure", page)
        for _ in range(2):
            editor.correct(Correction("undo", 0))
        assert certainty(editor.game).level == "sure"


def test_arabic_is_joined_and_ordered_with_cards_names_and_brackets_in_their_places():
    layla = "ليلى"[::-1]
    joined = "\ufef0\ufee0\ufef4\ufedf"
    """From the left: final alef maksura, medial lam, medial yeh, initial lam."""
    assert [glyph.number for glyph in shaped("ليلى")] == [
        shipped_font().get_nominal_glyph(ord(each)) for each in joined
    ]
    assert [glyph.number for glyph in shaped("مُحَمد") if glyph.advance] == [glyph.number for glyph in shaped("محمد")]
    assert [bool(glyph.advance) for glyph in shaped("مُحَمد")] == [True, True, False, True, False, True]
    with speaking("ar"):
        assert as_drawn("ليلى (\u206810♠\u2069) \u2068Ana (2)\u2069") == f"Ana (2) (10♠) {layla}"
    assert as_drawn("\u2068ليلى\u2069 played 10♠ (corrected)") == f"{layla} played 10♠ (corrected)"
    assert wrapped("one two \u2068three four\u2069", 150, 20) == ["one two", "\u2068three four\u2069"]


def test_the_font_has_every_letter_of_the_arabic_words():
    from tablecam.words.language import load

    with speaking("ar"):
        words = " ".join(form for forms in load("ar").forms.values() for form in forms).split()
        glyphs = shaped(" ".join([*{*words}, "عبدالله ♣♦♥♠"]))
    assert {(glyph.font, bool(glyph.number)) for glyph in glyphs} == {(shipped_font(), True)}


@pytest.mark.parametrize("name", ["李明", "किरण", "ثمینہ", "عبدالله"])
def test_a_name_in_any_script_is_drawn_with_no_empty_box(name):
    if not font_for(name):
        pytest.skip("this system has no font for that script")
    assert all(glyph.number for glyph in shaped(f"Foul, \u2068{name}\u2069: 7♥"))
    assert band(200, 20, 1, [(name, INK)]).max() > 200


def test_a_hindi_vowel_is_drawn_before_the_letter_that_it_follows():
    if not font_for("कि"):
        pytest.skip("this system has no font for Hindi")
    assert shaped("कि")[1].number == shaped("क")[0].number
