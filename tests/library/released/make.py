"""Write 0.1.zip: a data folder, and what that release showed of it. Run it with Talktree 0.1 installed.

The copy of the sample's sound is left out, for its size.
"""

import shutil
import tempfile
from pathlib import Path

import orjson

from talktree.api import Talktree

NOTES = """Ana Silva: The warehouse lease in Porto ends in June.
Tom Baker: Then we should renew the warehouse lease for two more years.
"""
GARDEN = """Lena: What about slugs on the lettuce?
Tom Okafor: Copper tape around the raised beds keeps the slugs away.
"""

with tempfile.TemporaryDirectory() as home:
    with Talktree(home) as app:
        id = app.add_sample().id
        app.update(id, title="Spring planning", date="2026-03-02", collection="Équipe", url="https://example.com/a.mp3")
        notes = app.add_text(NOTES, title="Lease", collection="équipe").id
        garden = app.add_text(GARDEN, title="Garden").id
        app.split_chapter(id, 2, count=5)
        app.merge_chapters(id, 5)
        app.move_chapter(id, 2, 40)
        app.rename_chapter(id, 1, "Our welcome")
        app.rename_speaker(id, "Maria", "Zofia Nowak")
        app.clear_speaker(id, "Daniel")
        app.merge_speakers(notes, "Tom", "Ana")
        for question in ("What is the budget for this year?", "Summarise it in 3 chapters", "Who is speaking?"):
            app.ask(question, id, "first")
        app.ask("Who is speaking?", None, "second", visitor="other")
        app.ask("What keeps slugs away?", garden, "third", visitor="other")
        shown = {
            "recordings": app.recordings(),
            "transcript": {each: app.transcript(each) for each in (id, notes, garden)},
            "lines": {each: app.lines(each) for each in (id, notes, garden)},
            "speakers": {each: app.speakers(each) for each in (id, notes, garden)},
            "chapters": app.chapters(id),
            "conversations": [
                (visitor, each, app.turns(each.id, visitor))
                for visitor in ("", "other")
                for each in app.conversations(visitor)
            ],
        }
    Path(home, "shown.json").write_bytes(orjson.dumps(shown, default=tuple).replace(f"{home}/".encode(), b""))
    for sound in Path(home, "media").iterdir():
        sound.write_bytes(b"")
    shutil.make_archive(str(Path(__file__).with_name("0.1")), "zip", home)
