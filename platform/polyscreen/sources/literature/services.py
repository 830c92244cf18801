"""The literature services, by name."""

from polyscreen.sources.literature.arxiv import Arxiv
from polyscreen.sources.literature.client import Client
from polyscreen.sources.literature.crossref import Crossref
from polyscreen.sources.literature.europepmc import EuropePmc
from polyscreen.sources.literature.openalex import OpenAlex

SERVICES: dict[str, type[Client]] = {
    client.name: client for client in (Crossref, OpenAlex, EuropePmc, Arxiv)
}
