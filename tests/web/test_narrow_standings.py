"""The standings on a small phone."""

import pytest

LINES = "(name) => { const all = new Range(); all.selectNodeContents(name); return all.getClientRects().length; }"


@pytest.mark.parametrize("language", ["en", "ar"])
def test_a_name_is_not_broken_in_mid_word_and_the_table_fits(page, table, language):
    table.round_won_by("bottom")
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(table.address)
    page.goto(f"{table.url}/players?lang={language}")
    assert page.locator("html").get_attribute("lang") == language
    name = page.locator("#standings tbody bdi").first
    name.evaluate("(name) => { name.textContent = 'Alexandra'; }")
    assert name.evaluate(LINES) == 1
    assert page.locator("#standings").evaluate("(it) => it.parentNode.scrollWidth <= it.parentNode.clientWidth")
