"""Encodings, and the files of office programs."""

import datetime

import openpyxl
import pytest
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from odf import office, opendocument, table, text

from talktree.errors import InputError
from talktree.transcript.readers.files import read_transcript
from tests.transcript.test_formats import TALK, written

LINES = written("[{a}] {who}: {said}\n").splitlines()
STARTS = [turn[:3] for turn in TALK]


def turns(path):
    return [(u.speaker, u.text, u.start) for u in read_transcript(path).utterances]


def said_in(path, data, encoding=None):
    """The first speech of a file, and the doubts about it."""
    path.write_bytes(data)
    doubts = []
    return read_transcript(path, encoding, doubts.append).utterances[0].text, doubts


@pytest.mark.parametrize("said", ["It is €40.", "Ask Łukasz.", "é", "好", "Fine 👍"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_is_read_without_doubt(tmp_path, said, encoding):
    assert said_in(tmp_path / "a.txt", f"Ana: {said}\nBen: So.".encode(encoding)) == (said, [])


@pytest.mark.parametrize(
    ("said", "encoding"),
    [
        ("Proszę przywieźć dachówki w poniedziałek, będę już na miejscu.", "cp1250"),
        ("Черепицу привезут в понедельник утром.", "cp1251"),
        ("سيصل القرميد يوم الاثنين في الصباح.", "cp1256"),
        ("我們星期一會把屋頂的瓦片送到這裡。", "big5"),
        ("月曜日に屋根の瓦が届きます。", "cp932"),
    ],
)
def test_other_encodings_are_guessed_and_the_guess_is_told(tmp_path, said, encoding):
    found, (doubt,) = said_in(tmp_path / "a.txt", said.encode(encoding))
    assert found == said and "guessed" in doubt


def test_a_given_encoding_wins(tmp_path):
    assert said_in(tmp_path / "a.txt", "Łukasz".encode("cp852"), "cp852") == ("Łukasz", [])


@pytest.mark.parametrize("name", ["klingon", "rot13", "a\0"])
def test_an_unknown_encoding(tmp_path, name):
    with pytest.raises(InputError, match="no encoding"):
        said_in(tmp_path / "a.txt", b"Hello.", name)


def test_a_broken_character_refuses_no_file(tmp_path):
    data = '{"text": "Zoë is at the café"}'.encode().replace(b" is", b"\xe5 is")
    found, (doubt,) = said_in(tmp_path / "a.json", data)
    assert found == "Zoë\ufffd is at the café" and "1 of its characters is broken" in doubt
    found, (doubt,) = said_in(tmp_path / "a.txt", data[10:-2])
    assert "is at the" in found and "utf-8" in doubt


def test_a_workbook_with_real_times_and_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Recorded on the roof"])
    sheet = book.create_sheet()
    for row in [["Roof call"], [], ["Wer", "Wann", "Was"]]:
        sheet.append(row)
    for who, said, start, _ in TALK:
        sheet.append([who, datetime.time(0, *divmod(start, 60)), said])
    book.save(path := tmp_path / "talk.xlsx")
    assert turns(path) == STARTS


def test_an_open_document_without_its_comments(tmp_path):
    document = opendocument.OpenDocumentText()
    document.text.addElement(text.H(outlinelevel=1, text="Roof call"))
    for line in LINES:
        document.text.addElement(paragraph := text.P(text=line))
        paragraph.addElement(comment := office.Annotation())
        comment.addElement(text.P(text="Check this"))
    document.save(path := tmp_path / "talk.odt")
    assert (turns(path), read_transcript(path).title) == (STARTS, "Roof call")


def test_an_open_spreadsheet(tmp_path):
    document = opendocument.OpenDocumentSpreadsheet()
    document.spreadsheet.addElement(sheet := table.Table())
    for values in [("Speaker", "Text", "Start"), *STARTS]:
        sheet.addElement(row := table.TableRow())
        for value in values:
            row.addElement(cell := table.TableCell())
            cell.addElement(text.P(text=str(value)))
        row.addElement(table.TableCell(numbercolumnsrepeated=16000))
    document.save(path := tmp_path / "talk.ods")
    assert turns(path) == STARTS


def test_rich_text(tmp_path):
    body = "\\par\n".join(LINES).replace("Ruiz", "Mu\\'f1oz").replace("roof", "{\\b roof} \\u-10179?\\u-8224?")
    (path := tmp_path / "talk.rtf").write_text("{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0 Arial;}}" + body + "}")
    assert turns(path)[:2] == [("Ana Muñoz", "Shall we start with the roof 🟠?", 1), STARTS[1]]


def pdf(path, *pages):
    with PdfPages(path) as file:
        for lines in pages:
            figure = Figure()
            for number, line in enumerate(lines):
                figure.text(0.1, 0.9 - number / 20, line)
            file.savefig(figure)
    return path


def test_a_pdf_without_its_running_lines(tmp_path):
    pages = [["Roofers Ltd", *LINES[:2], "Sheet 1"], ["Roofers Ltd", LINES[2], *LINES[3].split(" if "), "Sheet 2"]]
    pages[1][3] = f"if {pages[1][3]}"
    assert turns(pdf(tmp_path / "talk.pdf", *pages)) == STARTS


@pytest.mark.parametrize(("lines", "says"), [([], "no text"), (["Our roofs", "are the best in town"], "no transcript")])
def test_a_pdf_that_is_no_transcript(tmp_path, lines, says):
    with pytest.raises(InputError, match=says):
        read_transcript(pdf(tmp_path / "slides.pdf", lines))
