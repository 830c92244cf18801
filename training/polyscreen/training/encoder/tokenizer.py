"""Fitting the SentencePiece tokenizer."""

import io
import re
from collections import Counter

import sentencepiece

MASK = 2

_BRACKET_ATOM = re.compile(r"\[[^]]+\]")
_ALPHABET = [chr(code) for code in range(33, 127)]
_TWO_LETTER_ELEMENTS = ["Cl", "Br", "Si", "Se", "Sn", "Ge", "Na", "Li", "Al", "Zn", "Ca", "Te"]
_COMMON_BRACKET_ATOMS = 40


def fit_tokenizer(polymers: list[str], pieces: int) -> bytes:
    """A model that has every printable character, so that no PSMILES holds an unknown token."""
    if pieces:
        # Chain ends and two-letter atoms stay whole, and out of longer pieces.
        counts = Counter(atom for polymer in polymers for atom in _BRACKET_ATOM.findall(polymer))
        whole = ["Cl", "Br", *(atom for atom, _ in counts.most_common(_COMMON_BRACKET_ATOMS))]
    else:
        whole = ["[*]", *_TWO_LETTER_ELEMENTS]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(polymers + _ALPHABET),
        model_writer=model,
        model_type="bpe" if pieces else "char",
        vocab_size=pieces or 269,
        hard_vocab_limit=False,
        character_coverage=1.0,
        required_chars="".join(_ALPHABET),
        user_defined_symbols=whole,
        control_symbols=["<mask>"],
        pad_id=0,
        unk_id=1,
        bos_id=-1,
        eos_id=-1,
        max_sentencepiece_length=10,
        max_sentence_length=1 << 15,
        normalization_rule_name="identity",
        add_dummy_prefix=False,
        split_by_unicode_script=False,
        split_by_number=False,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()
