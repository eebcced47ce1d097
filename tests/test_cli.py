import json
import subprocess
import sys

import pytest

from talktree.cli import main
from talktree.cli.usage import COMMANDS
from tests.fake_openai import Reply
from tests.meetings import FEBRUARY, GARDEN, JANUARY


@pytest.fixture
def run(capsys):
    def run(*words):
        main([str(word) for word in words])
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in words else out

    return run


def failure(*words):
    with pytest.raises(SystemExit) as exit:
        main([str(word) for word in words])
    assert "\n" not in exit.value.code
    return exit.value.code


def test_a_recording_from_adding_to_removing(run):
    added = run("add", "--sample", "--collection", "Spring", "--json")
    assert added["collection"] == "Spring"
    assert run("list", "--json") == [added]
    assert run("transcript", "harbor", "--json")[0]["speaker"] == "Hannah"
    assert len(run("chapters", "--in", added["id"], "--count", 5, "--json")) == 5
    assert all(chapter["summary"] for chapter in run("summary", "--depth", 1, "--json"))
    assert "Speaker 2: Maria" in run("speakers")
    assert "warranty" in run("search", "warranty", "--words", 200, "--json")[0]["text"]
    assert run("ask", "When is the launch?", "--in", "Harbor", "--json")["quotes"][0]["recording"] == added["id"]
    assert "[1] Maria, " in run("ask", "What is the budget?", "--speaker", "maria")
    assert run("update", "--date", "2026-03-04", "--collection", "Bikes", "--json")["date"] == "2026-03-04"
    assert run("list", "--collection", "other", "--json") == []
    run("remove", "harbor")
    assert run("list", "--json") == []


def test_edits_reach_the_exports(run, tmp_path):
    run("add", "--sample")
    before = run("chapters", "--count", 4, "--json")
    assert len(run("chapters", "--count", 4, "--split", 2, "--json")) == 5
    run("chapters", "--merge", 4)
    run("chapters", "--rename", 1, "Hello")
    after = run("chapters", "--move", 2, "--at", "0:40", "--json")
    assert len(after) == len(before)
    assert 30 < after[1]["start"] <= 40
    assert run("export", "-f", "youtube").startswith("0:00 Hello\n")
    run("speakers", "--rename", "Maria", "Maria Lopez", "--merge", "Speaker 3", "Speaker 1")
    run("export", "-o", "out.vtt")
    exported = (tmp_path / "out.vtt").read_text()
    assert "<v Maria Lopez>" in exported
    assert "<v Daniel>" not in exported
    assert "exists" in failure("export", "-o", "out.vtt")
    assert run("chapters", "--reset", "--count", 4, "--json") == before


def test_a_folder_goes_on_past_bad_files_and_skips_what_it_has(run, tmp_path, capsys):
    for name, text in {"a/notes.txt": JANUARY, "b/notes.txt": GARDEN, "b/empty.vtt": ""}.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text)
    for summary in ("2 added, 0 already there, 1 failed.", "0 added, 2 already there, 1 failed."):
        with pytest.raises(SystemExit) as exit:
            main(["add", "in"])
        printed = capsys.readouterr()
        assert (exit.value.code, printed.out.strip()) == (1, summary)
        assert "empty.vtt" in printed.err.splitlines()[-1]
    assert len(run("list", "--json")) == 2


def test_a_folder_shows_the_models_cost_before_any_call(tmp_path, server, capsys):
    (tmp_path / "one.txt").write_text(JANUARY)
    (tmp_path / "two.txt").write_text(FEBRUARY)
    server.respond = lambda _: Reply(status=401)
    assert "refused the key" in failure("add", "one.txt", "two.txt", "--model", "fake", "--base-url", server.url)
    printed = capsys.readouterr()
    assert "2 added" in printed.out
    assert " calls and " in printed.err


def test_bad_input_gets_one_line_and_adds_nothing(run, tmp_path):
    (tmp_path / "empty.vtt").write_text("")
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "good.txt").write_text(JANUARY)
    for name in ("empty.vtt", "binary.txt", "missing.srt"):
        assert name in failure("add", name)
    assert "year-month-day" in failure("add", "good.txt", "--date", "soon")
    assert "missing.mp3" in failure("add", "good.txt", "--media", "missing.mp3")
    assert "No recording matches" in failure("chapters", "nothing")
    assert "TALKTREE_PORT" in failure("list", "--port", "x")
    assert "good.txt" in failure("list", "--home", "good.txt")
    assert run("list", "--json") == []


def test_an_unreachable_model_server_is_named(run, tmp_path, server):
    (tmp_path / "good.txt").write_text(JANUARY)
    run("add", "good.txt")
    server.close()
    assert f"Can't reach {server.url}" in failure("ask", "Who hires?", "--model", "fake", "--base-url", server.url)


def test_a_transcript_cannot_steer_the_terminal(run, tmp_path):
    (tmp_path / "a.txt").write_text(JANUARY)
    assert "\x1b" not in run("add", "a.txt", "--title", "Red \x1b[31m alert")


def test_doctor_says_what_to_mend(run, tmp_path, server, capsys):
    assert all(check["ok"] for check in run("doctor", "--port", 0, "--json"))
    server.respond = lambda _: Reply(status=401)
    with pytest.raises(SystemExit):
        main(["doctor", "--port", "0", "--model", "fake", "--base-url", server.url])
    assert f"FAIL  Chat model: {server.url} refused the key" in capsys.readouterr().out


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    assert f"talktree {command}" in capsys.readouterr().out


def test_listing_imports_nothing_heavy(run):
    run("add", "--sample")
    code = "import sys; from talktree.cli import main; main(['list']); main(['chapters']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"gradio", "chromadb", "langgraph", "openai", "onnxruntime", "av"} & set(loaded)
