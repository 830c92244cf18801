"""Registering models, filling their tables, and switching searches to them."""

from pathlib import Path

import numpy as np

from polyscreen.chemistry.canonical import CANONICAL_VERSION
from polyscreen.chemistry.polymer import from_key
from polyscreen.errors import InvalidInput
from polyscreen.models.folder import digest, model_files
from polyscreen.properties.registry import PROPERTIES
from polyscreen.screening.model_folders import folders_at, folders_of
from polyscreen.screening.table import Table
from polyscreen.screening.workspace import Workspace
from polyscreen.store import keys, models, vectors
from polyscreen.store.connection import lock
from polyscreen.store.models import Model
from polyscreen.store.properties import add_properties
from polyscreen.store.views import define_views

REFILL_ROWS = 2000


def register_model(workspace: Workspace, folder: Path, name: str) -> Model:
    """Copy a predictor and its encoder into the database, unless they are there already."""
    db, folders = workspace.db, folders_at(workspace.settings, folder)
    predictor, identity = folders.predictor, digest(folder)
    with db.transaction():
        lock(db, "models")
        add_properties(db, [*PROPERTIES.values(), *predictor.properties])
        encoder = models.model_id(db, predictor.encoder_digest) or models.add_encoder(
            db, predictor.encoder_digest, name, _contents(folders.encoder_folder)
        )
        details = {
            "keys": [about.key for about in predictor.properties],
            "unavailable": predictor.unavailable,
            "terms": predictor.terms,
        }
        model = models.model_id(db, identity) or models.add_predictor(
            db, identity, name, encoder, details, _contents(folder)
        )
    return models.find_model(db, model)


def refill(workspace: Workspace, model: Model, first_id: int, last_id: int) -> int:
    """Predict the polymers in a range that lack predictions, from stored fingerprints if any."""
    db, folders = workspace.db, folders_of(workspace, model)
    with db.transaction():
        keys.hold_for_writing(db, CANONICAL_VERSION)
        missing = vectors.unpredicted(db, model, first_id, last_id)
        if not missing:
            return 0
        fingerprints = vectors.read_fingerprints(db, model, list(missing))
        if unencoded := [polymer for polymer in missing if polymer not in fingerprints]:
            encoded = folders.fingerprints(
                [from_key(missing[polymer]).composition for polymer in unencoded]
            )
            vectors.write_fingerprints(db, model, unencoded, encoded)
            fingerprints.update(zip(unencoded, encoded, strict=True))
        predictions = folders.predictor.predict(np.stack(list(fingerprints.values())))
        vectors.write_predictions(db, model, list(fingerprints), predictions)
    return len(missing)


def refill_all(workspace: Workspace, model: Model) -> None:
    for first_id, last_id, _ in vectors.unpredicted_ranges(workspace.db, model, REFILL_ROWS):
        refill(workspace, model, first_id, last_id)


def activate(workspace: Workspace, model: Model) -> None:
    """Fill in what was loaded during the refill, then switch every search at once."""
    db = workspace.db
    with db.transaction():
        keys.hold_exclusively(db)
        refill_all(workspace, model)
        define_views(db, model)
        models.set_active(db, model)


def list_models(workspace: Workspace) -> Table:
    return Table(
        ["id", "name", "role", "encoder", "properties", "terms", "added"],
        [
            (m.id, m.name, m.role, m.encoder_digest[:12], len(m.keys), m.terms, m.added)
            for m in models.all_models(workspace.db)
        ],
    )


def remove_model(workspace: Workspace, reference: str | int) -> None:
    db = workspace.db
    with db.transaction():
        keys.hold_exclusively(db)
        model = models.find_model(db, reference)
        if model.role == "active":
            raise InvalidInput(f"Model {model.id} answers searches. Use another one first.")
        models.remove_model(db, model)


def _contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in model_files(folder)}
