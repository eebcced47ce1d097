"""The page's templates. Whatever is put into one is escaped."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from talktree.transcript.clock import clock

STATIC = Path(__file__).parent / "static"

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["clock"] = clock


def dialog_templates() -> list[str]:
    return [name for name in _templates.list_templates() if name.endswith(("_dialog.html", "_dialogs.html"))]


def render(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)
