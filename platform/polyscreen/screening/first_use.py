"""What a new database starts with: the registry, the shipped model and the catalogue's names."""

from polyscreen.chemistry.canonical import CANONICAL_VERSION
from polyscreen.models.folder import SHIPPED_PREDICTOR
from polyscreen.screening.models import activate, register_model
from polyscreen.screening.names import add_catalogue_names
from polyscreen.screening.workspace import Workspace
from polyscreen.store import keys


def fill_new_database(workspace: Workspace) -> None:
    db = workspace.db
    with db.transaction():
        keys.hold_exclusively(db)
        if keys.active_predictor(db) is None:
            keys.record_keys(db, CANONICAL_VERSION)
            activate(workspace, register_model(workspace, SHIPPED_PREDICTOR, "shipped"))
            add_catalogue_names(db)
