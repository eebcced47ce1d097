"""Errors on the page speak of the page."""

import pytest

from talktree.errors import InputError, StorageError
from talktree.web.errors import REMOVED, page_message
from tests.web.site import chat


@pytest.mark.parametrize(
    ("raised", "shown"),
    [
        ("No recording matches 'x'. `talktree list` shows them.", "No recording matches 'x'."),
        ("Can't read it. Give its encoding with --encoding. Or save it again.", "Can't read it. Or save it again."),
        ("Can't read /home/ana/My Files/uploads/7/call.vtt. It is empty.", "Can't read call.vtt. It is empty."),
        ("Can't read C:\\Users\\Ana Silva\\call.vtt.", "Can't read call.vtt."),
        ("http://localhost:8000/v1/models didn't answer on 3/4/2026.", None),
        ("Choose yes / no, and/or wait.", None),
    ],
)
def test_commands_and_folders_are_left_out(raised, shown):
    assert page_message(InputError(raised)) == (shown or raised)


def test_a_storage_error_goes_to_the_log(caplog):
    assert "/srv" not in page_message(StorageError("Can't use the library in /srv/talks: disk full."))
    assert "disk full" in caplog.text


def test_a_stale_tab_is_told_what_has_gone(long_site):
    client, id = long_site.client(), long_site.meeting.id
    for path in ("recordings/0123abcd/lines", "suggestions?recordings=0123abcd"):
        assert client.get(f"/page/{path}").json() == {"detail": REMOVED}
    assert "c1-2" not in client.get(f"/page/recordings/{id}/chapters/c1-2").json()["detail"]
    assert REMOVED in chat(client, conversation="a", question="Why?", recordings=["0123abcd"])[1]
    assert "c1-2" not in chat(client, conversation="a", question="Why?", recordings=[id], chapter="c1-2")[1]
