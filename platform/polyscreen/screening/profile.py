"""What there is to say about one polymer, gathered for a page."""

from dataclasses import dataclass
from typing import Any

from polyscreen.chemistry.copolymer import comonomers
from polyscreen.chemistry.traits import traits
from polyscreen.screening.showing import find_subject, show
from polyscreen.screening.workspace import Workspace
from polyscreen.store.suggestions import monomer_unit, names_of

MOST_NAMES = 100


@dataclass
class Profile:
    id: int | None  # none if it is not stored
    psmiles: str
    names: list[str]
    comonomers: list[tuple[str, float]]  # the units that mole fractions count
    is_hypothetical: bool | None
    sa_score: float
    groups: list[str]
    backbone_groups: list[str]
    entries: list[dict[str, Any]]
    properties: list[dict[str, Any]]


def profile(workspace: Workspace, polymer: str) -> Profile:
    subject = find_subject(workspace, polymer)
    psmiles, entries = subject.polymer.psmiles, subject.entries[:MOST_NAMES]
    names = [
        subject.predictions.get("name"),
        *names_of(workspace.db, psmiles, MOST_NAMES),
        *(entry["name"] for entry in entries),
    ]
    found, table = traits(subject.polymer), show(subject)
    shown = [column for column in table.columns if column not in ("id", "psmiles", "name")]
    return Profile(
        subject.id,
        psmiles,
        list(dict.fromkeys(filter(None, names))),
        list(comonomers(monomer_unit(workspace.db, psmiles) or psmiles)),
        subject.predictions.get("is_hypothetical"),
        found.sa_score,
        list(found.groups),
        list(found.backbone_groups),
        entries,
        [{column: row[column] for column in shown} for row in table.records()],
    )
