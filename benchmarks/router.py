"""How often the router picks the right tool: `python -m benchmarks.router [FILE]`.

The file has a line for each request: the tools that would be right, parted by `/`, a tab, and the request. Requests of
`search` are counted apart, as questions of fact. The library holds the sample and three short meetings.
"""

import sys
import tempfile
from pathlib import Path

from talktree.agent.router.calls import Route, route
from talktree.api import Talktree
from talktree.library.search import Scope
from talktree.tools.evidence import Memory
from talktree.tools.workspace import Workspace
from tests.meetings import add_meetings

REQUESTS = Path(__file__).with_name("requests.tsv")


def label(chosen: Route) -> str:
    """The tool, with the argument that decides what it gives."""
    detail = chosen.arguments.get("kind") or chosen.arguments.get("want")
    return "write" if chosen.needs_model else str(detail or chosen.tool or "chat")


def main() -> None:
    rows = [
        line.split("\t") for line in Path(sys.argv[1] if sys.argv[1:] else REQUESTS).read_text("utf-8").splitlines()
    ]
    tally: dict[bool, list[bool]] = {False: [], True: []}
    with tempfile.TemporaryDirectory() as home, Talktree(home) as app:
        sample = app.add_sample().id
        add_meetings(app)
        after_a_search = Memory("search", {"query": "the budget"}, "the budget", sample)
        for expected, request in (row for row in rows if len(row) == 2):
            across = expected in ("sweep", "list")
            workspace = Workspace(app._writer, Scope(None if across else (sample,)), after_a_search)
            got = label(route(request, workspace))
            tally[expected == "search"].append(got in expected.split("/"))
            if got not in expected.split("/"):
                print(f"{expected} -> {got}: {request}")
    print(f"Requests routed rightly: {sum(tally[False])} of {len(tally[False])}")
    print(f"Questions of fact sent elsewhere: {tally[True].count(False)} of {len(tally[True])}")


if __name__ == "__main__":
    main()
