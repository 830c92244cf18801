"""The views that show the active model's fingerprints and predictions."""

from collections.abc import Iterator, Mapping

from psycopg import sql

from polyscreen.properties.registry import Property
from polyscreen.store.connection import Connection
from polyscreen.store.models import PREDICTION_SUFFIXES, Model
from polyscreen.store.properties import stored_properties

# A view's columns: name -> (expression, comment).
Columns = dict[str, tuple[str, str]]

POLYMER_COLUMNS = {
    "psmiles": "The canonical repeat unit; for a copolymer, its units and their mole fractions",
    "name": "The first name under which it was loaded",
    "elements": "The symbols of its elements",
    "groups": "The named groups that it contains, such as ester or imide",
    "backbone_groups": "The named groups in its backbone",
    "sa_score": "Synthetic accessibility, from 1 (easy) to 10 (hard); no unit",
    "heavy_atoms": "Atoms other than hydrogen in a repeat unit (count)",
    "is_copolymer": "Whether it has several comonomers",
    "is_hypothetical": "Whether it was only ever generated, or loaded as hypothetical",
    "added": "When it was first stored",
    "screen": "Bits that a substructure search tests before it matches atoms",
}
_PREDICTION_COMMENTS = {
    "": "{label}, predicted ({unit})",
    "_low": "{label}: lower limit of the 90% interval ({unit})",
    "_high": "{label}: upper limit of the 90% interval ({unit})",
    "_in_domain": "{label}: whether the polymer resembles those that the model learned from",
}


def define_views(db: Connection, model: Model) -> None:
    """Point the views at a model. Columns are only appended, so users' own views keep working."""
    properties = stored_properties(db)
    # Searches take `candidates` first, so taking it first cannot deadlock with them.
    _define(
        db,
        "candidates",
        "Every stored polymer, with the active model's predictions",
        {
            "id": ("polymer_id", "The polymer's id, which never changes"),
            **{name: (f"p.{name}", comment) for name, comment in POLYMER_COLUMNS.items()},
            **dict(_prediction_columns(properties, model)),
        },
        # A left join costs nothing when a query reads predictions alone.
        f"store.{model.predictions} v LEFT JOIN store.polymers p ON p.id = polymer_id",
    )
    _define(
        db,
        "fingerprints",
        "The active encoder's fingerprint of every polymer",
        {
            "polymer_id": ("polymer_id", "The id in candidates"),
            "fingerprint": ("fingerprint", "Compare by cosine distance, <=>; no unit"),
        },
        f"store.{model.fingerprints}",
    )
    _define_bounds(db, model)
    _define_measurements(db, model)


def _prediction_columns(
    properties: Mapping[str, Property], model: Model
) -> Iterator[tuple[str, tuple[str, str]]]:
    for key, about in properties.items():
        unit = "no unit" if about.unit == "1" else about.unit
        for suffix, kind in PREDICTION_SUFFIXES.items():
            comment = _PREDICTION_COMMENTS[suffix].format(label=about.label, unit=unit)
            if key in model.keys:
                yield key + suffix, (f"v.{_quoted(key + suffix)}", comment)
            else:
                yield key + suffix, (f"NULL::{kind}", f"{comment}. Null: it has no model")


def _define_bounds(db: Connection, model: Model) -> None:
    arrays = ", ".join(
        f"array[{', '.join(f'{function}({_quoted(key)})' for key in model.keys)}]::real[]"
        f" AS {function}"
        for function in ("min", "avg", "max")
    )
    _define(
        db,
        "property_bounds",
        "The range of each predicted property over all stored polymers",
        {
            "property": ("key", "Its column in candidates"),
            "unit": ("unit", "The unit of the three values; 1 for none"),
            "minimum": ("minimum", "The lowest prediction, in that unit"),
            "mean": ("mean", "The mean prediction, in that unit"),
            "maximum": ("maximum", "The highest prediction, in that unit"),
        },
        f"(SELECT count(*), {arrays} FROM store.{model.predictions}) totals,"
        f" unnest({sql.quote(model.keys)}::text[], min, avg, max)"
        " AS bounds (key, minimum, mean, maximum) JOIN properties USING (key)",
    )


def _define_measurements(db: Connection, model: Model) -> None:
    def predicted(suffix: str) -> str:
        cases = (f"WHEN {sql.quote(key)} THEN v.{_quoted(key + suffix)}" for key in model.keys)
        return f"CASE property {' '.join(cases)} WHEN '' THEN NULL::real END"

    _define(
        db,
        "measurements",
        "Imported values, beside the active model's predictions",
        {
            "polymer_id": ("m.polymer_id", "The id in candidates"),
            "psmiles": ("p.psmiles", POLYMER_COLUMNS["psmiles"]),
            "name": ("p.name", POLYMER_COLUMNS["name"]),
            "property": ("m.property", "The property's column in candidates"),
            "unit": ("properties.unit", "The unit of this row's values; 1 for none"),
            "measured": (
                "CASE WHEN m.method = 'experiment' THEN m.value END",
                "The value, if it comes from an experiment, in that unit",
            ),
            "simulated": (
                "CASE WHEN m.method <> 'experiment' THEN m.value END",
                "The value, if it comes from DFT or MD, in that unit",
            ),
            "predicted": (predicted(""), "The prediction, in that unit"),
            "predicted_low": (predicted("_low"), "Lower limit of its 90% interval, in that unit"),
            "predicted_high": (predicted("_high"), "Upper limit of its 90% interval, in that unit"),
            "method": ("m.method", "experiment, dft or md"),
            "source": ("m.source", "Where the value comes from"),
            "terms": ("m.terms", "The source's terms of use, if known"),
        },
        "store.measurements m JOIN store.polymers p ON p.id = m.polymer_id"
        " JOIN properties ON properties.key = m.property"
        f" LEFT JOIN store.{model.predictions} v ON v.polymer_id = m.polymer_id",
    )


def _define(db: Connection, view: str, comment: str, columns: Columns, source: str) -> None:
    selected = ", ".join(f"{value} AS {_quoted(name)}" for name, (value, _) in columns.items())
    statements = [
        f"CREATE OR REPLACE VIEW public.{view} AS SELECT {selected} FROM {source}",
        f"COMMENT ON VIEW public.{view} IS {sql.quote(comment)}",
        *(
            f"COMMENT ON COLUMN public.{view}.{_quoted(name)} IS {sql.quote(text)}"
            for name, (_, text) in columns.items()
        ),
    ]
    db.execute(";".join(statements))


def _quoted(name: str) -> str:
    return sql.Identifier(name).as_string()
