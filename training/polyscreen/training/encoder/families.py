"""Hypothetical polymers of many families, drawn from the grammar in `families.toml`."""

import random
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

_RULE = re.compile(r"<(\w+)(=?)>")
_WEIGHT = re.compile(r"(?:(\d+):)?(.*)")
_RING_BOND = re.compile(r"\[[^]]*\]|\d")
_RING_BONDS_A_LEVEL = 6
_DEEPEST = 14


def sample_families(seed: int) -> Iterator[str]:
    """Endless PSMILES. A few are not valid, and short ones repeat."""
    grammar = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    rules = {name: _alternatives(text) for name, text in grammar.items()}
    chance = random.Random(seed)

    def expand(name: str, depth: int) -> str:
        chosen: dict[str, str] = {}

        def replace(rule: re.Match[str]) -> str:
            if not (rule[2] and rule[1] in chosen):
                chosen[rule[1]] = expand(rule[1], min(depth + 1, _DEEPEST))
            return chosen[rule[1]]

        # A piece may sit inside a ring that is still open, so each level has its own numbers.
        def renumber(bond: re.Match[str]) -> str:
            return (
                f"%{int(bond[0]) + 9 + depth * _RING_BONDS_A_LEVEL}"
                if bond[0].isdigit()
                else bond[0]
            )

        return _RULE.sub(replace, _RING_BOND.sub(renumber, chance.choice(rules[name])))

    while True:
        yield expand("polymer", 0)


def _alternatives(text: str) -> list[str]:
    matches = (match for word in text.split() if (match := _WEIGHT.fullmatch(word)))
    return ["" if m[2] == "-" else m[2] for m in matches for _ in range(int(m[1] or 1))]
