// The Notes tab.

export function setUpNotes() {}
