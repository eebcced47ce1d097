"""The tool by which a chat model suggests an edit. It changes nothing: the user applies it, or doesn't."""

from talktree.errors import InputError, NotFoundError
from talktree.library.scoping import person
from talktree.results import EditAction, Proposal
from talktree.tools.chapters import chapter_id
from talktree.tools.evidence import Evidence, Note
from talktree.tools.workspace import Workspace

_TEXTS = {
    "rename_speaker": "Rename {target} to {to}",
    "replace_text": "Replace “{target}” with “{to}”",
    "rename_chapter": "Call chapter {target} “{to}”",
    "split_chapter": "Split chapter {target}",
    "merge_chapters": "Merge chapter {target} with the next",
}


def propose_edit(
    workspace: Workspace,
    action: EditAction,
    target: str,
    to: str = "",
) -> Evidence:
    """Offer the user a button for an edit. `target` is the speaker, misheard words or chapter number; `to` is new."""
    loaded, text = workspace.load(), _TEXTS[action]
    if "{to}" in text and not to.strip():
        raise InputError("Give the new name or words in `to`.")
    if action == "rename_speaker":
        subject = min(person([loaded.entry], target))
    elif action == "replace_text":
        if (subject := target).casefold() not in loaded.timeline.text(loaded.timeline.whole).casefold():
            raise NotFoundError(f"The transcript doesn't have the words “{target}”.")
    else:
        subject = chapter_id(workspace, target)
    proposal = Proposal(text.format(target=target, to=to), loaded.id, action, [subject, *[to] * ("{to}" in text)])
    note = Note(f"This edit is ready for you to apply, and nothing is changed until you do: {proposal.text}.")
    return Evidence([note], proposals=[proposal], recording=loaded.id)
