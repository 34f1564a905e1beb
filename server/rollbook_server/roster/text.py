"""Turns the bytes of a text file into text, in the encodings that spreadsheets save."""

from charset_normalizer import from_bytes

from rollbook_server.roster.cells import bad_roster
from rollbook_server.roster.notes import Notes

# Given every encoding to choose from, it takes a short Western file for a Baltic or Arabic one.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
# At the default of 0.2, it takes a header full of dots, such as "I.Q.,M.E.", for noise.
_MOST_NOISE = 1.0
# Every byte must decode, but only the header's start is judged for noise: a rare Chinese or Hebrew
# name looks noisier than its own bytes do in Windows-1252.
# Of the short lengths, this one also keeps "Name⇥I.Q.⇥M.E." from being taken for UTF-16.
_JUDGED_BYTES = 13
_FIX = "Save the file as CSV UTF-8 or as xlsx."


def decode(data: bytes, notes: Notes) -> str:
    found = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=_MOST_NOISE, steps=1, chunk_size=_JUDGED_BYTES
    ).best()
    if found is None:
        raise bad_roster(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {_FIX}")
    if found.encoding == "cp1252" and not data.isascii():
        notes.add("The file is not UTF-8, so it was read as Windows-1252. Check accents in names.")
    # Old programs end a file with Ctrl-Z or pad it with NULs.
    text = str(found).lstrip("\ufeff").rstrip("\x1a\0")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise bad_roster(f"Line {line} holds binary data, not text. {_FIX}")
    return text
