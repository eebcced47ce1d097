"""The page after a lost connection, a restart, a sign-out or a change made elsewhere, in a browser."""

import threading

from playwright.sync_api import expect

from tests.web.site import GARDEN, PATIENCE, answered, ask, choose, load, reload, send, sign_in, wait_until


def test_a_question_outlasts_a_lost_connection_and_is_answered_once(long_site, visit):
    page = visit(long_site, at=f"?recording={long_site.meeting.id}")
    page.context.set_offline(True)
    send(page, "Where is the spare key?")
    expect(page.locator(".answer")).to_contain_text("Waiting for the connection")
    expect(page.locator("#offline")).to_be_visible()
    page.context.set_offline(False)
    expect(answered(page)).to_contain_text("flowerpot")
    expect(page.locator("#offline")).to_be_hidden()

    lost = []

    def lose_the_first_answer(route):
        if lost or "lighthouse" not in route.request.post_data:
            return route.fallback()
        lost.append(route.fetch().text())
        return route.abort()

    page.route("**/page/chat", lose_the_first_answer)
    expect(ask(page, "Who paints the lighthouse?")).to_contain_text("Noor")
    assert "Noor" in lost[0]

    page.context.set_offline(True)
    send(page, "What about the harbour?")
    expect(page.locator(".answer").last).to_contain_text("Waiting for the connection")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(page.get_by_role("button", name="Ask again")).to_be_visible()
    page.context.set_offline(False)
    expect(reload(page).locator(".asked")).to_have_text(["Where is the spare key?", "Who paints the lighthouse?"])


def test_a_restart_in_the_middle_of_an_answer_loses_nothing(start, server, visit):
    site, release = start(model="fake", base_url=server.url), threading.Event()
    garden = site.app.add_text(GARDEN, title="Garden", upgrade=False)
    server.respond = lambda request: release.wait(PATIENCE) and ""
    page = visit(site, at=f"?recording={garden.id}")
    send(page, "When does the compost come?")
    wait_until(lambda: server.requests)
    site.stop()
    expect(page.locator(".answer")).to_contain_text("Waiting for the connection")
    start(port=site.port)
    expect(answered(page)).to_contain_text("June")
    expect(page.locator(".asked")).to_have_count(1)
    release.set()


def test_a_tab_follows_what_is_changed_elsewhere(long_site, server, visit):
    app, id = long_site.app, long_site.meeting.id
    garden = app.add_text(GARDEN, title="Garden")
    page = visit(long_site)
    choose(page, "Garden")
    expect(ask(page, "What will Ben buy?").locator(".quote b").first).to_have_text("Ben")
    app.rename_speaker(garden.id, "Ben", "Benedikt")
    expect(page.locator(".quote b").first).to_have_text("Benedikt")

    page.locator("#shelf .group", has_text="All recordings").click()
    expect(ask(page, "Who will buy a paraffin heater?")).to_contain_text("paraffin heater on Saturday")
    page.get_by_role("button", name="Edit details").click()
    page.locator("#remove").click()
    expect(page.locator("#confirm-text")).to_contain_text("2 chat turns")
    page.keyboard.press("Escape")
    app.remove(garden.id)
    expect(page.locator("#chat")).not_to_contain_text("on Saturday")
    expect(page.locator("#timeline")).to_be_hidden()
    assert "on Saturday" not in page.content()

    choose(page, long_site.meeting.title)
    app.rename_chapter(id, 2, "Named elsewhere")
    expect(page.locator(".chapter").nth(1)).to_contain_text("Named elsewhere")
    app.reset_chapters(id)

    expect(page.locator("#writing")).to_contain_text("Nothing leaves this machine")
    server.respond = lambda request: "OK"
    app.connect("fake", server.url)
    try:
        expect(page.locator("#writing")).to_contain_text(server.url.split("/")[2])
    finally:
        app.disconnect()


def test_a_link_survives_signing_in_and_every_tab_follows_a_sign_out(start, visit):
    site = start(password="open sesame")
    garden = site.app.add_text(GARDEN, title="Garden")
    page = sign_in(visit(site, at=f"?recording={garden.id}&line=3", ready=False), "open sesame")
    expect(page.locator("#lines .marked")).to_have_text(site.app.lines(garden.id)[2].text)

    other = page.context.new_page()
    other.goto(site.url)
    load(other).get_by_role("button", name="Sign out").click()
    other.locator("#confirm-yes").click()
    expect(other.get_by_label("Password")).to_be_visible()
    expect(sign_in(page, "open sesame").locator("#title")).to_have_text("Garden")
