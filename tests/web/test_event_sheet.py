"""An event's sheet, printed by real Chromium."""

import re

import pytest

from tablecam.media.sheet.page import sheet_page
from tablecam.results.draws import Draw
from tablecam.results.events import Entry
from tablecam.words import language
from tests.results.test_events import NOW, start


def played_out(format, people):
    draw = start(format, [f"{n} Maximiliana Wolfeschlegel-Steinhausen" for n in range(people)])
    draw = Draw(draw.event.with_presence(draw.event.roster[-1], False))
    while waiting := [each.pair for each in draw.fixtures if each.pair and not each.how]:
        event = draw.event
        for pair in waiting:
            event = event.with_entry(Entry(pair, pair[0], NOW))
        draw = Draw(event)
    return draw


@pytest.mark.parametrize("format", ["knockout", "round-robin"])
@pytest.mark.parametrize("people", [16, 32, 64])
def test_the_sheet_prints_on_one_page(page, format, people):
    draw = played_out(format, people)
    for code, paper in (("en", "A4"), ("ar", "Letter")):
        with language.speaking(code):
            page.set_content(sheet_page(draw))
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1, code
