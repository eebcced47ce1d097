// Undo, and corrections of the transcript.

export function setUpEditing() {}
