"""What a half-typed name, structure or bound may mean."""

from dataclasses import dataclass, field

from polyscreen.chemistry.notation import has_ends
from polyscreen.errors import InvalidInput
from polyscreen.properties.bounds import parse_bound
from polyscreen.screening.reading import read_polymer
from polyscreen.screening.workspace import Workspace
from polyscreen.store.properties import stored_properties
from polyscreen.store.suggestions import names_containing


@dataclass
class Suggestion:
    name: str | None  # the one that matched
    label: str | None  # the polymer's usual name
    psmiles: str


@dataclass
class Suggestions:
    polymers: list[Suggestion] = field(default_factory=list)
    bound: str | None = None
    problem: str | None = None  # why there is nothing


def suggest(workspace: Workspace, text: str, limit: int = 8) -> Suggestions:
    if not (text := text.strip()):
        return Suggestions()
    db = workspace.db
    if not has_ends(text) and (named := names_containing(db, text, limit)):
        return Suggestions([Suggestion(*row) for row in named])
    try:
        return Suggestions(bound=parse_bound(text, stored_properties(db)).text)
    except InvalidInput as error:
        if not has_ends(text) and "{" not in text and set(text) & set("<>≤≥"):
            return Suggestions(problem=str(error))
    # Deriving a structure from an unknown name takes too long to do at each key stroke.
    if not has_ends(text) and "{" not in text:
        return Suggestions()
    try:
        return Suggestions([Suggestion(None, None, read_polymer(workspace, text).psmiles)])
    except InvalidInput as error:
        return Suggestions(problem=str(error))
