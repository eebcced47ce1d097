"""Check that the installed `talktree` adds a recording, answers and serves the page."""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

with tempfile.TemporaryDirectory() as home:
    talktree = [str(Path(sys.executable).with_name("talktree")), "--home", home]
    subprocess.run([*talktree, "add", "--sample"], check=True)
    answer = json.loads(subprocess.check_output([*talktree, "ask", "What did Maria say about the budget?", "--json"]))
    assert answer["quotes"][0]["speaker"] == "Maria", answer
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen([*talktree, "--port", "0"], stdout=subprocess.PIPE, text=True, env=unbuffered) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://127\S+", line)))
            with urllib.request.urlopen(address, timeout=60) as page:
                assert b"Talktree" in page.read()
        finally:
            server.terminate()
print("The installed package works.")
