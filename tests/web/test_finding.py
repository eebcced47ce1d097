"""Finding a recording, a level of chapters and room to read, in a browser."""

from playwright.sync_api import expect

from tests.web.site import ask


def test_the_library_is_in_order_of_date_and_is_searched_by_speaker_and_date(long_site, visit):
    page = visit(long_site, locale="en-US")
    titles, meeting = page.locator("#shelf .name span"), long_site.meeting.title
    expect(titles).to_have_text(["Budget review", "Budget", "The budget again", meeting, "Choir"])
    expect(page.locator("#shelf .group span")).to_have_text(["All recordings", "Board"])
    for query, found in {
        "budget": ["Budget", "Budget review", "The budget again"],
        "zoe": ["Choir"],
        "O’Neill": ["Choir"],
        "march": ["Budget review", "Budget"],
        "Mar 1, 2026": ["Budget"],
        "2026-03-12": ["Budget review"],
        "tom january": [meeting],
        "board": ["Budget review", "Budget"],
        "nothing like it": [],
    }.items():
        page.get_by_label("Search the library").fill(query)
        expect(titles).to_have_text(found)
    page.get_by_label("Search the library").fill("the spare key")
    page.get_by_role("button", name="Search what was said").click()
    expect(page.locator(".answer")).to_contain_text("flowerpot")


def test_the_timeline_shows_a_level_of_very_many_chapters(long_site, visit):
    page = visit(long_site, at=f"?recording={long_site.meeting.id}")
    expect(page.locator(".chapter").first).to_be_visible()
    page.get_by_label("Number of chapters").fill("200")
    expect(page.locator("#levels .shown i")).to_have_count(200)
    widths = page.locator("#levels .shown i").evaluate_all("all => all.map(i => getComputedStyle(i, ':after').width)")
    assert all(float(width.removesuffix("px")) > 0 for width in widths)

    before = page.locator("#timeline").bounding_box()["width"]
    page.locator("#divider").drag_to(page.locator("#welcome"))
    assert page.locator("#timeline").bounding_box()["width"] > before + 200


def test_a_phone_held_sideways_has_room_to_read_and_to_tap(long_site, visit):
    page = visit(
        long_site, at=f"?recording={long_site.meeting.id}", width=844, height=390, has_touch=True, is_mobile=True
    )
    citation = ask(page, "What is this about?").locator("button.citation").first
    assert min(citation.bounding_box()[side] for side in ("width", "height")) >= 24
    citation.tap()
    expect(page.locator("#lines .marked").first).to_be_in_viewport()
    for kind in ("audio", "video"):
        page.evaluate("kind => document.getElementById('player').dataset.kind = kind", kind)
        assert page.locator("#lines").bounding_box()["height"] > 250
    page.go_back()
    expect(page.locator(".asked")).to_be_visible()
