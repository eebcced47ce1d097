"""Loopback servers that behave as each provider is reported to."""

import json

from tests.fake_openai import Reply

SEARCH = {"type": "function", "function": {"name": "search", "description": "Find.", "parameters": {"type": "object"}}}
CALL = [("search", {"query": "budget"})]
ANSWER = "The budget is small."


def refuse(text, status=400):
    return Reply(text, status=status)


def able(request, **fields):
    """Searches once if it has tools, and then answers."""
    body = request.json
    if "tools" in body and body["messages"][-1]["role"] != "tool":
        return Reply(tool_calls=CALL, finish="tool_calls", **fields)
    return Reply('{"city": "Rome"}' if "JSON" in request.prompt else ANSWER, **fields)


def _openai_refusal(body):
    if "max_tokens" in body:
        return refuse(
            "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
        )
    if "temperature" in body:
        return refuse("Unsupported value: 'temperature' does not support 0 with this model.")
    return None


def openai(server):
    server.pages["/v1/models"] = {"data": [{"id": "gpt-6"}]}

    def respond(request):
        if "tools" in request.json and request.json.get("reasoning_effort") != "none":
            return refuse(
                "Function tools with reasoning_effort are not supported. Use /v1/responses or set it to 'none'."
            )
        return _openai_refusal(request.json) or able(request)

    return respond


def openai_always_reasoning(server):
    def respond(request):
        body = request.json
        if request.path.endswith("/responses"):
            assert body["store"] is False
            done = [{"type": "response.completed", "response": {}}]
            if "tools" in body and body["input"][-1].get("type") != "function_call_output":
                call = {"type": "function_call", "call_id": "c0", "name": "search", "arguments": json.dumps(CALL[0][1])}
                return Reply(events=[{"type": "response.output_item.done", "item": call}, *done])
            text = '{"city": "Rome"}' if "text" in body else ANSWER
            return Reply(events=[{"type": "response.output_text.delta", "delta": text}, *done])
        if body.get("reasoning_effort") == "none":
            return refuse("Unsupported value: 'reasoning_effort' does not support 'none'. Supported: 'low', 'high'.")
        return openai(server)(request)

    return respond


def azure(server):
    return lambda request: _openai_refusal(request.json) or able(request, model="gpt-5-2025-08-07")


def anthropic(server):
    server.pages["/v1/models"] = {"data": [{"id": "claude-next", "max_input_tokens": 500_000}]}
    return lambda request: (
        refuse("`temperature` is deprecated for this model.") if "temperature" in request.json else able(request)
    )


def gemini(server):
    signature = {"extra_content": {"google": {"thought_signature": "abc"}}}

    def respond(request):
        body = request.json
        if body.get("reasoning_effort") == "none":
            return refuse("Budget 0 is invalid. This model only works in thinking mode.")
        calls = [call for message in body["messages"] for call in message.get("tool_calls", ())]
        if any(call.get("extra_content") != signature["extra_content"] for call in calls):
            return refuse("Function call is missing a thought_signature.")
        return able(request, call_fields=signature)

    return respond


def openrouter(server):
    server.pages["/v1/models"] = {
        "data": [{"id": "other", "context_length": 9000}, {"id": "a/b", "context_length": 33_000}]
    }

    def respond(request):
        if "tools" in request.json:
            return refuse("No endpoints found that support tool use.", 404)
        assert {message["role"] for message in request.json["messages"]} <= {"system", "user", "assistant"}
        if "The tools are" in request.prompt and "Result of search" not in request.prompt:
            return {"name": "search", "arguments": CALL[0][1]}
        return ANSWER if "Result of search" in request.prompt else able(request)

    return respond


def _once_loaded(server, path, unloaded, loaded):
    server.pages[path] = lambda: {"models": loaded if server.requests else unloaded}


def ollama(server):
    _once_loaded(server, "/api/ps", [], [{"name": "qwen:latest", "context_length": 16_384}])

    def respond(request):
        assert "tool_choice" not in request.json
        return able(request) if request.json.get("reasoning_effort") == "none" else Reply(finish="length")

    return respond


def lm_studio(server):
    loaded = [{"id": "qwen", "config": {"context_length": 12_000}}]
    _once_loaded(server, "/api/v1/models", [{"key": "qwen"}], [{"key": "qwen", "loaded_instances": loaded}])
    return lambda request: (
        refuse("'response_format.type' must be 'json_schema' or 'text'")
        if request.json.get("response_format", {}).get("type") == "json_object"
        else able(request)
    )


def _thinking_unless_told(request):
    told = request.json.get("chat_template_kwargs") == {"enable_thinking": False}
    return able(request) if told else Reply("<think>Well", finish="length")


def llama_cpp(server):
    props = {"default_generation_settings": {"n_ctx": 20_480}}
    server.pages["/props"] = lambda: props if server.lookups[-1].endswith("?model=qwen") else None
    return _thinking_unless_told


def vllm(server):
    server.pages["/v1/models"] = {"data": [{"id": "qwen", "max_model_len": 40_960}]}
    return _thinking_unless_told
