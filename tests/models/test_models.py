import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from talktree.errors import InputError, ModelError
from talktree.models.budget import Budget
from talktree.models.context import known_context
from talktree.models.embedder import local_embedder
from talktree.models.hub import model_file
from talktree.models.replies import Restart, visible, without_thinking
from talktree.settings import OPENAI_URL, key_for, load_settings


def test_a_vector_does_not_depend_much_on_its_batch():
    texts = ["The budget is too small.", "We lack the money.", "Tomatoes need sun. " * 9, "We lack the money."]
    together = local_embedder().embed(texts)
    alone = np.vstack([local_embedder().embed([text]) for text in texts])
    assert (together * alone).sum(axis=1).min() > 0.98
    assert together[0] @ together[1] > together[0] @ together[2]


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"has no tokenizer\.json"):
        model_file(str(tmp_path), "tokenizer.json")


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=40), max_size=30), st.integers(130, 400))
def test_parts_fit_and_leave_no_line_out(lines, room):
    budget = Budget("any", None, official=False)
    parts = list(budget.parts(lines, room))
    assert [number for part in parts for number in part] == list(range(len(lines)))
    assert all(len(part) == 1 or sum(budget.count(lines[number]) + 1 for number in part) <= room for part in parts)


def test_only_hosted_models_have_a_known_context():
    assert (known_context("gpt-4o-mini"), known_context("llama3.2")) == (128_000, None)


@settings(derandomize=True)
@given(st.lists(st.sampled_from(["<think>", "</think>", "a", " b", "<", "\n"])).map("".join), st.integers(1, 9))
def test_streamed_text_is_the_reply_without_its_reasoning(text, size):
    shown = ""
    for piece in visible(text[at : at + size] for at in range(0, len(text), size)):
        shown = "" if isinstance(piece, Restart) else shown + piece
    assert shown == without_thinking(text)


def test_openais_key_is_no_consent_and_goes_only_to_openai(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    assert load_settings().model is None
    assert key_for(OPENAI_URL, None) == "secret"
    assert key_for("http://127.0.0.1:1/v1", None) is None


def test_arguments_win_over_variables_and_those_over_the_env_file(monkeypatch, tmp_path):
    (tmp_path / ".env").write_text("TALKTREE_PORT=1\nTALKTREE_MODEL=from-file\nTALKTREE_TIMEOUT=1\n")
    monkeypatch.setenv("TALKTREE_PORT", "2")
    monkeypatch.setenv("TALKTREE_TIMEOUT", "2")
    found = load_settings(timeout=3)
    assert (found.model, found.port, found.timeout) == ("from-file", 2, 3)
    with pytest.raises(InputError, match="TALKTREE_BASE_URL"):
        load_settings(base_url="localhost:11434")
