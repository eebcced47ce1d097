"""Conversations, in a browser."""

import threading

from playwright.sync_api import expect

from tests.agent.test_with_model import calling, kind
from tests.fake_openai import Reply
from tests.web.site import (
    GARDEN,
    PATIENCE,
    answered,
    ask,
    chat,
    choose,
    clipboard,
    load,
    player,
    reload,
    send,
    wait_until,
)


def test_the_four_conversations_on_the_sample(site, visit):
    page = visit(site)
    page.get_by_role("button", name="Try the sample").click()
    page.locator("#starters").get_by_text("What is this about?").click()
    expect(page.locator(".asked")).to_have_text("What is this about?")
    expect(answered(page)).to_contain_text("budget")

    [sample] = site.app.recordings()
    chapters = site.app.chapters(sample.id, count=5)
    answer = ask(page, "Summarise it in 5 chapters")
    expect(answer.locator(".text ol > li")).to_contain_text([chapter.title for chapter in chapters])
    answer = ask(page, "go deeper on the third")
    answer.locator(".moment").last.click()
    page.wait_for_function("!media.paused")
    assert chapters[2].start <= player(page, "currentTime") < chapters[2].end + 5

    for name in ("Hannah", "Maria", "Daniel"):
        expect(ask(page, "Who is speaking?") if name == "Hannah" else answered(page)).to_contain_text(name)
    answer = ask(page, "What did Maria say about the budget?")
    expect(answer.locator(".quote b").first).to_have_text("Maria")
    expect(answer.locator(".steps li").first).to_be_hidden()
    answer.locator(".steps summary").click()
    expect(answer.locator(".steps li").first).to_be_visible()

    related = answer.locator(".questions button").first
    question = related.inner_text()
    related.click()
    expect(page.locator(".asked").last).to_have_text(question)


def test_an_answer_is_drawn_again_as_it_was_written(long_site):
    client = long_site.client()
    written = chat(client, conversation="a", question="Where is the spare key?")
    assert "flowerpot" in written[1]
    assert chat(client, conversation="a") == written


def test_a_quote_switches_recording_and_scrolls_to_text_that_has_no_media(site, sample, visit):
    filler = "".join(f"Ana: Item {n} is the shed.\nBen: Yes, shed {n} is fine.\n" for n in range(300))
    site.app.add_text(filler + GARDEN, title="Garden")
    page = visit(site)
    ask(page, "What will Ben buy for the greenhouse?").locator(".quote", has_text="paraffin").click()
    expect(page.locator("#title")).to_have_text("Garden")
    expect(page.locator("#lines .marked", has_text="paraffin")).to_be_in_viewport()
    assert page.locator("#lines .turn").count() < 300

    ask(page, "Are the batteries under warranty?").locator(".quote").first.click()
    expect(page.locator("#title")).to_have_text(sample.title)
    page.wait_for_function("media.currentTime > 100")


def test_conversations_outlast_a_restart_are_private_and_can_be_copied_and_deleted(start, visit):
    site = start()
    site.app.add_text(GARDEN, title="Garden")
    page, question = visit(site), "When does the compost come?"
    ask(page, question)
    other = visit(site)
    other.get_by_role("button", name="Earlier chats").click()
    expect(other.locator("#chats")).to_contain_text("Your chats will be kept here")

    site.stop()
    site = start(port=site.port)
    expect(reload(page).locator(".answer")).to_contain_text("June")
    page.get_by_role("button", name="Copy as Markdown").click()
    assert question in (copied := clipboard(page))
    assert "June" in copied

    page.get_by_role("button", name="New chat").click()
    expect(page.locator("#intro")).to_be_visible()
    page.get_by_role("button", name="Earlier chats").click()
    page.locator("#chats .name").click()
    expect(page.locator(".asked")).to_be_visible()
    page.get_by_role("button", name="Earlier chats").click()
    page.get_by_role("button", name=f"Delete {question}").click()
    page.locator("#confirm").get_by_role("button", name="Delete").click()
    expect(page.locator("#chats .name")).to_have_count(0)
    expect(page.locator(".asked")).to_have_count(0)


def test_an_answer_streams_and_stops_and_a_failure_offers_another_try(start, server, visit):
    site = start(model="fake", base_url=server.url)
    site.app.add_text(GARDEN, title="Garden", upgrade=False)
    endless = Reply("The compost comes in June. " + "And so on. " * 2000, chunk_delay=0.03)
    server.respond = lambda request: endless if kind(request) == "answer" else ""
    page = visit(site)
    send(page, "When does the compost come?")
    expect(page.locator(".working")).to_contain_text("comes in June. And so on.")
    page.get_by_role("button", name="Stop").click()
    expect(answered(page)).to_contain_text("Stopped.")

    server.respond = lambda request: Reply("no such key", status=401)
    page.get_by_role("button", name="Ask again").click()
    expect(page.locator(".answer .problem")).to_contain_text("key")
    expect(page.get_by_role("button", name="Ask again")).to_be_visible()


def test_a_slow_answer_goes_on_through_a_reload_and_a_look_elsewhere(start, server, visit):
    site, release = start(model="fake", base_url=server.url), threading.Event()
    site.app.add_text(GARDEN, title="Garden", upgrade=False)
    site.app.add_text("Cy: The choir sings on Sunday.\nDee: I will bring the scores.", title="Choir", upgrade=False)
    server.respond = lambda request: "In June." if kind(request) == "answer" and release.wait(PATIENCE) else ""
    page = visit(site)
    choose(page, "Garden")
    send(page, "When does the compost come?")
    wait_until(lambda: any(kind(request) == "answer" for request in server.requests))

    choose(page, "Choir")
    expect(load(page).locator(".asked")).to_have_count(0)
    choose(page, "Garden")
    expect(page.locator(".working")).to_be_visible()
    page.reload()
    expect(page.locator(".working")).to_be_visible()
    release.set()
    expect(answered(page)).to_contain_text("In June.")
    expect(page.locator(".asked")).to_have_count(1)


def test_a_model_writes_markdown_and_proposes_an_edit_that_one_click_applies(start, server, visit):
    site = start(model="fake", base_url=server.url)
    garden = site.app.add_text(GARDEN, title="Garden", upgrade=False)
    plan = calling([("propose_edit", {"action": "rename_speaker", "target": "Ben", "to": "Ben Ode"})])
    table = "## Tasks\n\n| Who | What |\n|---|---|\n| Ben | Buys a **heater** on Saturday |\n\n1. Water\n2. Wait"
    server.respond = lambda request: plan(request) if kind(request) == "plan" else table
    page = visit(site, at=f"?recording={garden.id}")
    answer = ask(page, "Ben's surname is Ode. Make a table of the tasks.")
    expect(answer.locator("td strong")).to_have_text("heater")
    answer.get_by_role("button", name="Copy").click()
    assert "| Ben | Buys a **heater** on Saturday" in clipboard(page)

    answer.locator("[name=apply]").click()
    page.get_by_role("tab", name="Speakers").click()
    expect(page.locator("#speaker-list")).to_contain_text("Ben Ode")
    expect(answer.locator("[name=apply]")).to_be_disabled()
