"""An OpenAI-compatible server on loopback, whose replies a test decides."""

import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    tool_calls: list = field(default_factory=list)  # Pairs of a name and its arguments, as a dict or raw text.
    finish: str | None = "stop"  # None ends a stream midway.
    status: int = 200
    delay: float = 0
    chunk_delay: float = 0
    call_fields: dict = field(default_factory=dict)  # A provider's own fields, sent with each call.
    model: str = "fake"
    events: list | None = None  # Streamed as they are.
    body: object = None  # Sent as it is, for endpoints other than chat.

    def calls(self):
        return [
            {
                "id": f"c{n}",
                "type": "function",
                "function": {"name": name, "arguments": given if isinstance(given, str) else json.dumps(given)},
                **self.call_fields,
            }
            for n, (name, given) in enumerate(self.tool_calls)
        ]


@dataclass
class Request:
    path: str
    headers: dict
    raw: bytes

    @property
    def json(self):
        return json.loads(self.raw)

    @property
    def prompt(self):
        return "\n".join(message.get("content") or "" for message in self.json["messages"])


class FakeOpenAI:
    """Set `respond` to a function from a Request to a Reply, a text, or a dict that is sent as JSON text.

    GET requests are answered from `pages`, by path, and noted in `lookups`. A page is JSON, or gives it when called.
    """

    def __init__(self):
        self.requests = []
        self.pages = {}
        self.lookups = []
        self.respond = lambda request: ""
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.fake = self
        self.server.handle_error = lambda *_: None  # Clients hang up on purpose.
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.path, headers, self.rfile.read(int(headers.get("content-length", 0))))
        self.server.fake.requests.append(request)
        reply = self.server.fake.respond(request)
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, str) else json.dumps(reply))
        time.sleep(reply.delay)
        if reply.status != 200:
            self.send({"error": {"message": reply.text}}, reply.status)
        elif reply.body is not None:
            self.send(reply.body)
        elif request.json.get("stream"):
            self.stream(reply)
        else:
            message = {"role": "assistant", "content": reply.text, "tool_calls": reply.calls() or None}
            choice = {"index": 0, "message": message, "finish_reason": reply.finish}
            self.send({"model": reply.model, "choices": [choice]})

    def do_GET(self):
        self.server.fake.lookups.append(self.path)
        page = self.server.fake.pages.get(self.path.partition("?")[0])
        page = page() if callable(page) else page
        self.send(*(({"error": {"message": "Not found"}}, 404) if page is None else (page,)))

    def start(self, status, kind):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Retry-After-Ms", "10")
        self.end_headers()

    def send(self, body, status=200):
        self.start(status, "application/json")
        self.wfile.write(json.dumps(body).encode())

    def stream(self, reply):
        self.start(200, "text/event-stream")
        if reply.events is not None:
            self.wfile.write("".join(f"data: {json.dumps(event)}\n\n" for event in reply.events).encode())
            return
        for at in range(0, len(reply.text), 5):
            self.event({"delta": {"content": reply.text[at : at + 5]}})
            time.sleep(reply.chunk_delay)
        for index, call in enumerate(reply.calls()):
            name, arguments = call["function"].values()
            first = call | {"index": index, "function": {"name": name, "arguments": arguments[:5]}}
            self.event({"delta": {"tool_calls": [first]}})
            self.event({"delta": {"tool_calls": [{"index": index, "function": {"arguments": arguments[5:]}}]}})
        if reply.finish:
            self.event({"delta": {}, "finish_reason": reply.finish})
            self.wfile.write(b"data: [DONE]\n\n")

    def event(self, choice):
        self.wfile.write(f"data: {json.dumps({'choices': [{'index': 0, **choice}]})}\n\n".encode())

    def log_message(self, *_):
        pass
