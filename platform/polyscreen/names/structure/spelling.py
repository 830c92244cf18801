"""What a name with one slip of the keyboard may have meant."""

import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from polyscreen.names.rules import by_sound
from polyscreen.names.vocabulary import WORDS, WRITTEN, is_chemical, parts_of

# Shorter words are too often one letter from another word.
_WORD_LENGTHS = range(6, 20)
_LONG_WORDS = sorted(word for word in WORDS if len(word) in _WORD_LENGTHS)
_LETTERS = re.compile(r"[a-z]{6,60}")


def respellings(text: str) -> list[str]:
    """Spelled by sound, with at most one letter changed, and only in what is no chemical word."""
    strange = [run for run in _LETTERS.findall(text) if not is_chemical(by_sound(run))]
    if len(strange) > 1:
        return []
    mended = [text.replace(run, sound) for run in strange for sound in _mend(by_sound(run))]
    spellings = {_LETTERS.sub(_as_written, one) for one in (mended if strange else [text])}
    return sorted(spellings - {text})


def _mend(sound: str) -> list[str]:
    starts = [n for n in range(len(sound)) if is_chemical(sound[:n])]
    ends = [n for n in range(1, len(sound) + 1) if is_chemical(sound[n:])]
    return [
        sound[:start] + word + sound[end:]
        for start in starts
        for end in ends
        if end - start in _WORD_LENGTHS
        for word, _, _ in process.extract(
            sound[start:end], _LONG_WORDS, scorer=OSA.distance, score_cutoff=1, limit=None
        )
    ]


def _as_written(run: re.Match[str]) -> str:
    return "".join(WRITTEN.get(part, part) for part in parts_of(by_sound(run[0])))
