"""Time every feature through the Python API, the command line and the page.

    uv run python -m benchmarks.speed DATA [--parts add features ...] [--keep FOLDER]

It prints Markdown tables. Building the library of 1,000 hours takes most of the time; `--keep` keeps it for later runs.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.speed_baselines import Bare, Stock, plain_treeseg, sentences_of
from benchmarks.speed_data import questions, recording
from benchmarks.speed_interfaces import Api, CommandLine, Page, serving
from talktree.api import Talktree
from talktree.chapters.treeseg import treeseg
from talktree.models.embedder import local_embedder
from talktree.results import Text
from tests.fake_openai import FakeOpenAI, Reply

LENGTHS = {"10 minutes": 10, "1 hour": 60, "10 hours": 600}


def timed(work, *arguments) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def times(work, inputs) -> list[float]:
    return [timed(work, each) for each in inputs]


def shown(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.5 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def table(heads, rows) -> None:
    for row in ([], heads, ["---"] * len(heads), *rows):
        print("| " + " | ".join(map(str, row)) + " |" if row else "", flush=True)


class Benchmark:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work, self.asked = args, work, questions(args.data, 120)

    def file(self, minutes: int, seed: int) -> Path:
        return recording(self.args.data, self.work / "files", minutes, self.args.seed + seed)

    def library(self, hours: int) -> Talktree:
        """Of recordings of one hour, of which the first ten are the same in every library."""
        app = Talktree((self.args.keep or self.work) / f"library-{hours}-{self.args.seed}")
        for number in range(len(app.recordings()), hours):
            app.add(self.file(60, 1000 + number))
        return app

    def add(self) -> None:
        stock, rows = Stock(self.work / "stock"), []
        with Talktree(self.work / "add") as app:
            app.add(self.file(10, 99))
            for name, minutes in LENGTHS.items():
                paths = [self.file(minutes, seed) for seed in range(5 if minutes < 600 else 1)]
                ours, theirs = np.mean(times(app.add, paths)), np.mean(times(stock.add, paths))
                bare = np.mean(times(local_embedder().embed, list(map(sentences_of, paths))))
                rows.append([name, shown(theirs), shown(ours), f"{theirs / ours:.1f}×", f"{ours / bare:.2f}"])
        table(["Recording", "Stock pipeline", "Talktree", "As fast", "Over one embedder pass"], rows)

    def tree(self) -> None:
        vectors = local_embedder().embed(sentences_of(self.file(1200, 5))[:10_000])
        exact = vectors.astype(float)
        assert len(vectors) == 10_000 and treeseg(vectors, 5)[:100] == plain_treeseg(exact, 5)[:100]
        ours = np.median(times(lambda least: treeseg(vectors, least), [5] * 15))
        plain = np.median(times(lambda least: plain_treeseg(exact, least), [5] * 15))
        table(["Plain loop", "Talktree", "As fast"], [[shown(plain), shown(ours), f"{plain / ours:.1f}×"]])

    def features(self) -> None:
        command_line, found = CommandLine(self.work / "command line"), {}
        with Talktree(self.work / "api") as app, serving(self.work / "page") as url:
            for interface, repeats in ((Api(app), 7), (command_line, 1), (Page(url), 7)):
                interface.features(interface.add(self.file(10, 99)))["ask"]("What was the result?")
                for minutes in LENGTHS.values():
                    path, start = self.file(minutes, 7), time.perf_counter()
                    id = interface.add(path)
                    found.setdefault("add", []).append(time.perf_counter() - start)
                    for name, work in interface.features(id).items():
                        found.setdefault(name, []).append(np.median(times(work, self.asked[:repeats])))
        rows = [
            [name, *(" / ".join(map(shown, each[at : at + 3])) for at in (0, 3, 6))] for name, each in found.items()
        ]
        table(["10 min / 1 h / 10 h", "Python API", "Command line", "Page"], rows)
        print(f"\nMost memory of any command: {command_line.most_memory / 1e6:,.0f} MB")

    def start(self) -> None:
        command_line = CommandLine(self.work / "start")
        id = command_line.add(self.file(60, 7))
        stack = [sys.executable, "-c", "import gradio, chromadb, langgraph.graph, openai, onnxruntime, tiktoken"]
        whole = np.median(times(subprocess.check_call, [stack] * 5))
        commands = {"--help": ["--help"], "list": ["list"], "chapters": ["chapters", id]}
        found = {f"`talktree {name}`": times(lambda w: command_line.run(*w), [w] * 7) for name, w in commands.items()}

        def first_page(_: object) -> None:
            with serving(command_line.home) as url:
                Page(url)

        found |= {"The page, to its first reply": times(first_page, range(3)), "Importing the whole stack": [whole]}
        rows = [[name, shown(np.median(each)), f"{np.median(each) / whole:.2f}"] for name, each in found.items()]
        table(["Start-up", "Time", "Share of the stack"], rows)

    def scale(self) -> None:
        bare, rows = Bare(self.work / "bare", [self.file(60, 1000 + number) for number in range(10)]), []
        for hours in self.args.hours:
            with self.library(hours) as app:
                one = [app.recordings()[0].id]
                works = [
                    bare.query,
                    lambda question, one=one: app.search(question, one),
                    lambda question, one=one: app.ask(question, one),
                    app.search,
                    app.ask,
                ]
                times(app.ask, self.asked[115:])
                # In turns, so that a slow spell of the machine falls on all alike, and each on another question, so
                # that none finds its recordings loaded by the one before.
                rounds = (
                    [timed(work, self.asked[(at + 20 * n) % 100]) for n, work in enumerate(works)] for at in range(20)
                )
                found = np.array(list(rounds))
                sweeps = times(app.ask, [f"Which meetings discuss {' '.join(q.split()[-3:])}" for q in self.asked[:5]])
                cells = [" / ".join(map(shown, np.percentile(each, [50, 95]))) for each in (*found.T, sweeps)]
                size = sum(path.stat().st_size for path in app.settings.home.rglob("*"))
                rows.append([f"{hours:,} hours, {size / 1e6:,.0f} MB", *cells])
        heads = ["Bare query", "Search one", "Ask one", "Search all", "Ask all", "Which meetings"]
        table(["Median / 95th percentile", *heads], rows)

    def model(self) -> None:
        """Against a stand-in server that replies at once. Only prompts are counted: replies depend on the model."""
        server, rows = FakeOpenAI(), []

        def respond(request):
            messages = request.json["messages"]
            if "tools" not in request.json:
                return "They discussed the design."
            done = messages[-1]["role"] == "tool" or "whole transcript" in messages[0]["content"]
            return "ANSWER" if done else Reply(tool_calls=[("search", {"query": messages[-1]["content"]})])

        server.respond = respond
        for context in (4096, 128_000):
            with Talktree(
                self.work / f"model-{context}", model="m", base_url=server.url, context_tokens=context
            ) as app:
                usage, id, waits = app.chat_model.usage, app.add(self.file(60, 0), upgrade=False).id, []
                adding = app.estimate(id)
                for question in self.asked[:10]:
                    start, events = time.perf_counter(), app.stream(question, id)
                    next(event for event in events if isinstance(event, Text))
                    waits.append(time.perf_counter() - start)
                    list(events)
                asking = f"{usage.calls / 10:.1f} / {usage.prompt_tokens / 10:,.0f}"
                rows.append([f"{context:,}", f"{adding.calls} / {adding.tokens:,}", asking, shown(np.median(waits))])
        server.close()
        table(["Context", "An hour added, estimated: calls / tokens", "A question: calls / tokens", "Own wait"], rows)

    def visitors(self) -> None:
        with self.library(10) as app:
            ids, home = [each.id for each in app.recordings()], app.settings.home
        with serving(home) as url:

            def visit(number: int, asked: list[str]) -> None:
                page, mine, name = pages[number], ids[number % len(ids)], f"{time.time()}"
                for question in asked:
                    answer = page.call("ask", question, [mine], name, None)
                    assert {quote["recording"] for quote in answer["quotes"]} <= {mine}
                assert page.http.get(f"/page/conversations/{name}").json().count("## ") == len(asked)

            pages = [Page(url) for _ in range(20)]
            shares = [self.asked[at : at + 2] for at in range(0, 40, 2)]
            with ThreadPoolExecutor(20) as pool:
                visit(0, self.asked[-2:])
                one = sum(timed(visit, number, asked) for number, asked in enumerate(shares))
                rates = [40 / one, 40 / timed(lambda: list(pool.map(visit, range(20), shares)))]
        table(["Visitors at once", "Answers a second"], zip([1, 20], np.round(rates, 1), strict=True))


def main() -> None:
    parts = ["add", "tree", "features", "start", "scale", "model", "visitors"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="a folder with qmsum/ and chapters/")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--hours", nargs="+", type=int, default=[10, 100, 1000], help="the libraries' sizes")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the libraries")
    parser.add_argument("--seed", type=int, default=0, help="picks other recordings")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        benchmark = Benchmark(args, Path(work))
        for part in args.parts:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
