"""The examples of the page on editing run."""

import shlex

from talktree.cli import main
from tests.test_docs import blocks


def test_the_python_example_runs(capsys):
    names = {}
    exec("\n".join(blocks("docs/editing.md", "python")), names)
    names["app"].close()
    assert "to Daniel\n['Edit a line', 'Replace “Maria” with “Mariya”']" in capsys.readouterr().out


def test_the_commands_run(capsys):
    for line in "".join(blocks("docs/editing.md", "sh")).splitlines():
        main(shlex.split(line)[1:])
    assert capsys.readouterr().out.endswith("2. Edit a line\n  3. Give 2 lines to Daniel\n")
