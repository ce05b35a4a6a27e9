/** What the keyboard calls the key that chords write as Mod. */
export const modLabel = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Names a key with its modifiers, as in "Mod+Shift+Z". */
export function chordOf(event: KeyboardEvent): string {
  // With an input method or another script, the letter is the key's place.
  const letter = /^[\x20-\x7e]$/.test(event.key) ? event.key.toUpperCase() : /^Key(.)$/.exec(event.code)?.[1];
  const key = letter ?? event.key;
  // Which signs need Shift depends on the keyboard.
  const shift = event.shiftKey && /^[A-Z]/.test(key);
  return [(event.ctrlKey || event.metaKey) && "Mod", event.altKey && "Alt", shift && "Shift", key]
    .filter(Boolean)
    .join("+");
}
