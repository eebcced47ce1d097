import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from talktree.errors import ModelError
from talktree.models import budget, waiting
from talktree.models.chat import ChatModel
from talktree.models.connection import ContextError
from talktree.models.context import context_in_error
from talktree.models.embedder import load_embedder
from talktree.models.messages import ToolCall, joined_calls, with_written_calls
from talktree.models.providers import PROVIDERS
from talktree.models.waiting import StoppedError
from talktree.settings import load_settings
from tests.fake_openai import Reply
from tests.models import providers
from tests.models.providers import ANSWER, CALL, SEARCH, refuse


class City(BaseModel):
    city: str


class Store(dict):
    put = dict.__setitem__


@pytest.mark.parametrize(
    ("behaviour", "provider", "name", "context"),
    [
        (providers.openai, "openai", "gpt-6", 922_000),
        (providers.openai_always_reasoning, "openai", "gpt-6-pro", 922_000),
        (providers.azure, "azure", "our-deployment", 272_000),
        (providers.azure, "other", "behind-a-gateway", 272_000),
        (providers.anthropic, "anthropic", "claude-next", 500_000),
        (providers.gemini, "gemini", "gemini-3-pro", 1_000_000),
        (providers.openrouter, "openrouter", "a/b", 33_000),
        (providers.ollama, "ollama", "qwen", 16_384),
        (providers.lm_studio, "lm-studio", "qwen", 12_000),
        (providers.llama_cpp, "other", "qwen", 20_480),
        (providers.vllm, "other", "qwen", 40_960),
    ],
)
def test_each_provider_works_the_first_time(server, monkeypatch, behaviour, provider, name, context):
    monkeypatch.setitem(PROVIDERS, provider, replace(PROVIDERS[provider], url=server.url))
    monkeypatch.setattr(budget, "_vocabulary", lambda _: None)  # No vocabulary can be downloaded.
    server.respond = behaviour(server)
    model = ChatModel(load_settings(model=name, base_url=server.url))

    def use():
        model.check()
        messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "The budget?"}]
        [call] = model.converse(messages, [SEARCH], 100)
        assert [(call.name, call.arguments)] == CALL
        messages.append({"role": "assistant", "content": "", "tool_calls": [call.as_dict()]})
        messages.append({"role": "tool", "tool_call_id": call.id, "content": "It is small."})
        assert "".join(model.converse(messages, [SEARCH], 100)) == ANSWER
        assert ("tools" in server.requests[-1].json) == (provider != "openrouter")
        assert model.ask("The capital of Italy, as JSON.", City, 100) == City(city="Rome")

    use()
    assert model.budget.context == context
    server.requests[1:] = []
    use()
    assert len(server.requests) == 1 + 4, "What was refused is not sent again."


def test_a_failing_server_refuses_nothing(server, chat_model):
    server.respond = lambda request: refuse("The tools backend is overloaded", 503)
    with pytest.raises(ModelError, match="overloaded"):
        list(chat_model.converse("Hello", [SEARCH], 50))
    server.respond = providers.able
    assert isinstance(next(chat_model.converse("Hello", [SEARCH], 50)), ToolCall)
    assert len(server.requests) == 4


def test_a_refusal_that_names_nothing_is_remembered_only_if_doing_without_helped(server, chat_model):
    server.respond = lambda request: refuse("Blocked by the content filter")
    with pytest.raises(ModelError, match="content filter"):
        chat_model.ask("JSON", City, 50)
    server.respond = providers.able
    chat_model.ask("JSON", City, 50)
    assert {"temperature", "response_format"} <= server.requests[-1].json.keys()
    server.respond = lambda request: refuse("Bad") if "response_format" in request.json else providers.able(request)
    assert chat_model.ask("JSON", City, 50)


def test_a_model_that_must_reason_gets_room_and_a_servers_cap_is_kept(server):
    def respond(request):
        if (limit := request.json["max_tokens"]) > 16_384:
            return refuse(f"max_tokens is too large: {limit}. This model supports at most 16384 completion tokens.")
        return Reply("<think>Hm.</think>Yes") if limit > 9000 else Reply("<think>Hm", finish="length")

    server.respond = respond
    model = ChatModel(load_settings(model="m", base_url=server.url, context_tokens=128_000))
    assert "".join(model.stream("Well?", 50)) == "Yes"
    server.requests.clear()
    assert (model.write("Well?", 50), len(server.requests)) == ("Yes", 1)


def test_an_empty_reply_fails_the_check(server, chat_model):
    server.respond = lambda request: Reply(finish="length")
    with pytest.raises(ModelError, match="no text"):
        chat_model.check()


def test_only_good_replies_are_stored_and_an_old_empty_one_is_asked_again(server, chat_model):
    model = chat_model.storing(store := Store())
    for bad in (Reply('{"city": "Ro', finish="length"), Reply("Sorry.")):
        server.respond = lambda request, bad=bad: bad
        assert (model.ask("JSON", City, 50), store) == (None, {})
    server.respond = providers.able
    assert model.ask("JSON", City, 50)
    store.update(dict.fromkeys(store, ""))
    server.requests.clear()
    assert model.ask("JSON", City, 50) == model.ask("JSON", City, 50) == City(city="Rome")
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("said", "tokens"),
    [
        ("This model's maximum context length is 8192 tokens. However, you requested 9500 tokens", 8192),
        ("prompt is too long: 210000 tokens > 200000 maximum", 200_000),
        ("request (9000 tokens) exceeds the available context size (4096 tokens)", 4096),
        ("The input token count (2000000) exceeds the maximum number of tokens allowed (1,048,576).", 1_048_576),
        ("Prompt contains 40000 tokens, too large for model with 32768 maximum context length", 32_768),
        ("Unsupported parameter: temperature", None),
    ],
)
def test_the_context_is_read_from_an_error(said, tokens):
    assert context_in_error(said) == tokens


def test_a_context_that_was_too_large_is_corrected(server):
    server.respond = lambda request: refuse("This model's maximum context length is 32768 tokens.")
    model = ChatModel(load_settings(model="deepseek-chat", base_url=server.url))
    with pytest.raises(ContextError, match="32,768"):
        model.write("Hello", 50)
    assert model.budget.context == 32_768


def test_a_hung_server_is_named_and_left_at_once(server, chat_model, monkeypatch):
    monkeypatch.setattr(waiting, "_FIRST_NOTICE_SECONDS", 0.2)
    release, stop, told = threading.Event(), threading.Event(), []
    server.respond = lambda request: release.wait(60) and ""
    chat_model.budget.count("")
    with pytest.raises(StoppedError):
        chat_model.watched(stop, lambda text: (told.append(text), stop.set())).write("Hello", 50)
    release.set()
    assert told[0].startswith("Waiting for fake at 127.0.0.1")


def test_no_retry_is_sent_after_disconnecting(server, app):
    server.respond = lambda request: "OK"
    app.connect("fake", server.url)
    retrying, disconnected = threading.Event(), threading.Event()
    server.respond = lambda request: refuse("Busy", 503)
    server.requests.clear()
    model = app.chat_model.watched(None, lambda text: (retrying.set(), disconnected.wait(60)))
    with ThreadPoolExecutor() as pool:
        call = pool.submit(model.write, "Hello", 50)
        retrying.wait(60)
        app.disconnect()
        disconnected.set()
        assert isinstance(call.exception(), StoppedError)
    assert len(server.requests) == 1


@pytest.mark.parametrize("most", [100, 32])
def test_embeddings_keep_to_the_batch_size_and_need_no_index_of_zero(server, most):
    def respond(request):
        texts = request.json["input"]
        if len(texts) > most:
            return refuse(f"At most {most} requests can be in one batch")
        data = [{"embedding": [1.0, float(text)]} | ({"index": n} if n else {}) for n, text in enumerate(texts)]
        return Reply(body={"data": data[::-1]})

    server.respond = respond
    vectors = load_embedder(load_settings(embedding_base_url=server.url), "en").embed(list(map(str, range(250))))
    assert list(vectors[:, 1] / vectors[:, 0]) == pytest.approx(list(range(250)), abs=0.01)


def test_calls_that_share_an_index_stay_apart():
    pieces = [{"index": 0, "function": {"name": "search", "arguments": f'{{"query": "{q}"}}'}} for q in "ab"]
    assert [call.arguments["query"] for call, _ in joined_calls(pieces)] == ["a", "b"]


def _in_pieces(text, size):
    return list(with_written_calls((text[at : at + size] for at in range(0, len(text), size)), [SEARCH]))


@settings(derandomize=True, deadline=None)
@given(st.text('ab {}[]`<:"\n1', max_size=30), st.integers(1, 9))
def test_text_without_a_call_comes_through_whole(text, size):
    assert "".join(_in_pieces(text, size)) == text


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```", "<tool_call>\n{}\n</tool_call>", "[{}]"])
@pytest.mark.parametrize("size", [1, 4, 500])
def test_a_call_in_the_text_is_never_shown(form, size):
    [call] = _in_pieces(form.format('{"name": "search", "arguments": {"query": "budget"}}'), size)
    assert [(call.name, call.arguments)] == CALL


def test_a_template_without_tools_gets_them_in_the_prompt(server, chat_model):
    caps = {"supports_tools": False}
    server.pages["/props"] = {"default_generation_settings": {"n_ctx": 8192}, "chat_template_caps": caps}
    list(chat_model.converse("Hello", [SEARCH], 50))
    assert "tools" not in server.requests[0].json and '"name": "search"' in server.requests[0].prompt


def test_a_server_that_was_away_is_asked_for_its_context_again(server, chat_model):
    server.pages["/v1/models"] = lambda: 1 / 0  # The connection is dropped.
    assert chat_model.budget.context == 4096
    server.pages["/v1/models"] = {"data": [{"id": "fake", "max_model_len": 32_000}]}
    chat_model.write("Hello", 50)
    assert chat_model.budget.context == 32_000
