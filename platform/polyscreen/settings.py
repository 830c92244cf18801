"""Where polyscreen keeps its files, and which servers it uses."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

# The environment of processes that run one to a core. glibc is told to keep freed memory at hand,
# since torch asks for the same large pieces again and again.
ONE_PER_CORE = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(128 << 20),
}


def default_home() -> Path:
    # Root's PostgreSQL runs as `nobody`, who cannot reach programs under /root.
    return Path("/var/lib/polyscreen") if os.geteuid() == 0 else user_data_path("polyscreen")


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def has_gpu() -> bool:
    import torch

    return torch.cuda.device_count() > 0  # unlike is_available(), this does not start CUDA


@dataclass(frozen=True, repr=False)  # the URLs may hold passwords
class Settings:
    home: Path
    database_url: str | None = None
    broker_url: str | None = None

    @classmethod
    def load(
        cls,
        home: str | Path | None = None,
        database_url: str | None = None,
        broker_url: str | None = None,
    ) -> "Settings":
        """Take each setting from its argument, or else from the environment."""
        home = home or os.environ.get("POLYSCREEN_HOME") or default_home()
        return cls(
            Path(home).expanduser().resolve(),
            database_url or os.environ.get("POLYSCREEN_DATABASE_URL") or None,
            broker_url or os.environ.get("POLYSCREEN_BROKER_URL") or None,
        )

    @property
    def database_tag(self) -> str:
        """Tells this database's files in the home from another's, without showing its URL."""
        return hashlib.sha256((self.database_url or "").encode()).hexdigest()[:12]

    def environment(self) -> dict[str, str]:
        """The environment that gives a child process these settings."""
        return os.environ | {
            "POLYSCREEN_HOME": str(self.home),
            "POLYSCREEN_DATABASE_URL": self.database_url or "",
            "POLYSCREEN_BROKER_URL": self.broker_url or "",
        }
