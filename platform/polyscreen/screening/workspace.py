"""The settings and the database connection that operations work with."""

from typing import Self

from polyscreen.errors import PolyscreenError
from polyscreen.services.postgres import EmbeddedPostgres
from polyscreen.settings import Settings
from polyscreen.store import schema
from polyscreen.store.connection import Connection, connect
from polyscreen.store.keys import active_predictor


class Workspace:
    """For one thread at a time. Nothing is started or contacted until `db` or `url` is used."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self._db: Connection | None = None

    @property
    def url(self) -> str:
        """The user's server, or else the embedded one, started if need be."""
        if self.settings.database_url:
            return self.settings.database_url
        server = EmbeddedPostgres(self.settings.home)
        server.start()
        return server.url

    @property
    def has_database(self) -> bool:
        return (
            bool(self.settings.database_url) or EmbeddedPostgres(self.settings.home).data.exists()
        )

    @property
    def db(self) -> Connection:
        """The connection, opened again if it was lost. An empty database is set up first."""
        if self._db is None or self._db.closed:
            # Others may be using the user's own server, so only `migrate` upgrades it.
            self._open(upgrade=self.settings.database_url is None)
        assert self._db is not None
        return self._db

    def migrate(self) -> None:
        self.close()
        self._open(upgrade=True)

    def close(self) -> None:
        if self._db is not None:
            self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, upgrade: bool) -> None:
        self._db = db = connect(self.url)
        try:
            revision = schema.stored_revision(db)
            if revision != schema.newest_revision():
                if revision and not upgrade:
                    raise PolyscreenError(
                        f"The database's schema ({revision}) is behind this release's "
                        f"({schema.newest_revision()}). Run `polyscreen migrate`."
                    )
                schema.migrate(self.url)
            if active_predictor(db) is None:
                from polyscreen.screening.first_use import fill_new_database

                fill_new_database(self)
        except BaseException:
            db.close()
            raise
