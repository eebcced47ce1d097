"""The prompts, one Markdown file each. They are Jinja templates in which a missing variable is an error."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("talktree.prompts", "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
# Text inside a tag must not be able to close it and speak as the prompt.
_TEMPLATES.filters["tagged"] = lambda text, tag: f"<{tag}>\n{str(text).replace('</', '< /')}\n</{tag}>"


def render(name: str, /, **variables: object) -> str:
    return _TEMPLATES.get_template(f"{name}.md").render(variables).strip()
