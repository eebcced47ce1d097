"""The page: a library, a chat and a recording, side by side."""

import os
import sys
from typing import Any

import gradio as gr
from fastapi import Depends, FastAPI

from talktree.api import Talktree
from talktree.web import audio_routes, changes, chat, lookup_routes, mcp_routes, model_routes, notes_routes
from talktree.web.endpoints import Endpoints
from talktree.web.markup import STATIC, dialog_templates, render
from talktree.web.uploads import Uploads

_START = "import(new URL('page/static/main.js', document.baseURI)).then(main => main.start(trigger))"
_MOST_EVENTS = 400
"""Calls of the public API that run at once. Gradio's 40 would let slow ones hold up the rest."""

_THEME = gr.themes.Base(
    primary_hue="emerald",
    neutral_hue="stone",
    font=[gr.themes.LocalFont("IBM Plex Sans", (400, 700)), "system-ui", "sans-serif"],  # Gradio ships it.
    font_mono=["ui-monospace", "monospace"],
).set(body_background_fill="#fdfcfa", body_background_fill_dark="#191a19")


def mount_page(site: FastAPI, app: Talktree, uploads: Uploads) -> None:
    os.environ["GRADIO_TEMP_DIR"] = str(uploads.root)  # The only folder whose files Gradio hands to an endpoint.
    # Even with monitoring off, Gradio would build a table of all recent events after each one.
    os.environ["GRADIO_ANALYTICS_CACHE_FREQUENCY"] = str(sys.maxsize)
    site.state.chat = chat.Chat(app)
    for routes in (audio_routes, changes, chat, lookup_routes, mcp_routes, model_routes, notes_routes):
        site.include_router(routes.router)
    endpoints = Endpoints(app, uploads)
    with gr.Blocks(title="Talktree", analytics_enabled=False, fill_width=True, fill_height=True) as blocks:
        _lay_out(shared=bool(app.settings.password))
        endpoints.publish()
    blocks.max_threads = _MOST_EVENTS
    gr.mount_gradio_app(
        site,
        blocks.queue(default_concurrency_limit=None),
        "/",
        theme=_THEME,
        head=render("head.html", static=sorted(path.name for path in STATIC.iterdir())),
        css="#talktree:not([data-ready]) { visibility: hidden }",
        favicon_path=str(STATIC / "logo.svg"),
        app_kwargs={"dependencies": [Depends(endpoints.refuse_foreign_files)]},
        footer_links=[],
        show_error=False,
        run_history=False,
        enable_monitoring=False,
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
    )


def _lay_out(shared: bool) -> None:
    with gr.Row(elem_id="talktree"):
        _part("library", shared=shared)
        with gr.Column(elem_id="chat"):
            _part("heading")
            _part("welcome")
            # The messages are HTML from our own templates, so nothing in an answer is read as Markdown or TeX.
            chatbot = gr.Chatbot(
                elem_id="messages",
                label="Conversation",
                container=False,
                show_label=False,
                height=None,
                buttons=[],
                autoscroll=False,
                render_markdown=False,
                latex_delimiters=[],
                allow_tags=False,
            )
            _part("narrowed")
            question = gr.Textbox(
                elem_id="question",
                label="Question",
                placeholder="Ask a question",
                container=False,
                show_label=False,
                max_lines=6,
                submit_btn=True,
                stop_btn=True,
            )
        _part("recording")
        shell = _part("shell", _START, dialogs=dialog_templates())

    private: dict[str, Any] = {"api_visibility": "private", "show_progress": "hidden", "trigger_mode": "multiple"}
    question.submit(None, question, question, js="text => talktree.ask(text) ? '' : text", **private)
    question.stop(None, js="() => talktree.stop()", **private)
    # The messages come from `chat.py`'s route, since an event that Gradio sends to the server dies with its connection.
    draw = shell.change(None, None, chatbot, js="() => [talktree.messages()]", **private)
    draw.then(None, js="() => talktree.drawn()", **private)


def _part(name: str, script: str | None = None, **values: object) -> gr.HTML:
    """A part whose markup is `templates/NAME.html`, and which the scripts in `static/` fill."""
    return gr.HTML(
        html_template=render(f"{name}.html", **values), js_on_load=script, elem_id=name, apply_default_css=False
    )
