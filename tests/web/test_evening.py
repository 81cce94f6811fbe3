"""A whole evening in real Chromium, with the real command in a process of its own."""

import json
from itertools import count

from playwright.sync_api import expect

from tests.cli.reviews import tablecam
from tests.live_table import Command

CAMERA = "http://table.test/video"


class ScriptedCommand(Command):
    program = ("-m", "tests.scripted_live")

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self._steps = count()

    def do(self, *step):
        print(json.dumps(step), file=self.process.stdin, flush=True)
        self.said(f"step {next(self._steps)} is done")


def press(page, name, within="body"):
    page.locator(within).get_by_role("button", name=name, exact=True).click()


def win_round(page, live, name):
    live.do("deal_and_play")
    expect(page.locator("#banner")).to_contain_text("played Q♦")
    press(page, "Name the winner, or void the round")
    press(page, name, "#correct")
    expect(page.locator(".player.winner h2")).to_have_text(name)


def check_standings(page, **expected):
    """Matches played and won, on the players' page and from the command."""
    printed = map(json.loads, tablecam("standings", "--json").out.splitlines())
    assert {each["name"]: (each["matches"], each["won"]) for each in printed} == expected
    with page.context.new_page() as players:
        players.goto(page.url.partition("/play")[0] + "/players")
        rows = [row.locator("th, td").all_inner_texts() for row in players.locator("#standings tbody tr").all()]
        assert {name: (int(matches), int(won)) for name, matches, won, *_ in rows} == expected


def test_three_take_turns_swap_seats_resume_and_correct_an_old_match(page):
    seated, tally = page.locator(".player h2"), page.locator("#tally b")
    with ScriptedCommand("live", CAMERA, "--no-browser") as live:
        page.goto(live.url)
        page.get_by_label("Sits at the bottom", exact=True).fill("Ana")
        page.get_by_label("Sits at the top", exact=True).fill("Sam")
        page.get_by_label("Waiting for a turn").fill("Kim")
        press(page, "Add")
        expect(page.locator("#queue")).to_have_text("Kim")
        press(page, "Start")

        for _ in range(2):
            win_round(page, live, "Ana")
        expect(page.locator("#finish")).to_contain_text("Ana wins the match")
        expect(page.locator("#finish")).to_contain_text("Kim is next, in place of Sam")
        check_standings(page, Ana=(1, 1), Sam=(1, 0))

        press(page, "Next match")
        expect(seated).to_have_text(["Ana", "Kim"])
        win_round(page, live, "Kim")
        press(page, "Swap seats")
        expect(seated).to_have_text(["Kim", "Ana"])
        expect(tally).to_have_text(["Kim 0", "Ana 1", "Sam 0"])
        check_standings(page, Ana=(1, 1), Sam=(1, 0), Kim=(0, 0))
        live.kill()

    with ScriptedCommand("live", "--resume", "--no-browser") as live:
        live.said(f"connected to {CAMERA}")
        page.goto(live.url)
        expect(tally).to_have_text(["Kim 0", "Ana 1", "Sam 0"])
        check_standings(page, Ana=(1, 1), Sam=(1, 0), Kim=(0, 0))
        win_round(page, live, "Kim")
        expect(page.locator("#finish")).to_contain_text("Kim wins the match")
        expect(page.locator("#finish")).to_contain_text("Sam is next, in place of Ana")
        check_standings(page, Ana=(2, 1), Sam=(1, 0), Kim=(1, 1))

        press(page, "Name the winner, or void the round")
        page.get_by_label("Which round").select_option(label="Match 1, round 2: Ana won")
        press(page, "Sam", "#correct")
        expect(tally).to_have_text(["Kim 1", "Ana 0", "Sam 0"])
        check_standings(page, Ana=(1, 0), Sam=(0, 0), Kim=(1, 1))

        for _ in range(2):
            win_round(page, live, "Sam")
        expect(tally).to_have_text(["Kim 1", "Sam 1", "Ana 0"])
        check_standings(page, Ana=(1, 0), Sam=(1, 1), Kim=(2, 1))
