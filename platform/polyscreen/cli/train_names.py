"""`polyscreen train names`."""

from pathlib import Path

import click

from polyscreen.cli.output import Output, open_workspace
from polyscreen.errors import InvalidInput

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("corpus", nargs=-1, type=_FILE)
@click.option(
    "--output", "-o", required=True, type=click.Path(file_okay=False, path_type=Path), metavar="DIR"
)
@click.option(
    "--labels",
    type=_FILE,
    help="A table with the columns name and cluster. [default: the stored clusters that a "
    "dictionary or you stand behind]",
)
@click.option("--from-scratch", is_flag=True, help="Fit the string scorer too; needs no corpus.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True)
@click.option("--format", type=click.Choice(["table", "csv", "json"]), default="table")
def names(
    corpus: tuple[Path, ...],
    output: Path,
    labels: Path | None,
    from_scratch: bool,
    seed: int,
    format: str,
) -> None:
    """Learn word vectors for names, and score each way of clustering them.

    CORPUS is text, a reference manager's export, or a table of abstracts; by default, the stored
    papers.
    """
    from polyscreen.models.folder import read_manifest
    from polyscreen.store import names as stored
    from polyscreen.training.names.training import read_corpus, read_labels, train_names

    if output.is_dir() and any(output.iterdir()):
        read_manifest(output, "names")  # only a name model may be replaced
    texts = [text for path in corpus for text in read_corpus(path)]
    if not corpus and not from_scratch:
        texts = stored.paper_texts(open_workspace().db)
        if not texts:
            raise InvalidInput(
                "There are no stored papers to learn from. Give a corpus, or add some with "
                "`polyscreen literature`."
            )
    known = read_labels(labels) if labels else stored.settled_labels(open_workspace().db)
    Output(format).emit(train_names(known, texts, output, from_scratch, seed))
