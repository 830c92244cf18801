"""Score structures derived from names alone against the Shetty dictionary.

Usage: python benchmarks/name_to_structure.py NAMES_FOLDER [--half development|test] [--list]

The rules were written on the even entries (development). The odd ones are the test half.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from catalogue_check import constitution, rows

from polyscreen.names.structure import derive_structure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["development", "test"], default="development")
    parser.add_argument("--list", action="store_true", help="also list names given no structure")
    options = parser.parse_args()
    references = {
        row["entry"]: row["smiles"]
        for row in rows(options.folder, "shetty_dictionary_entries")
        if int(row["entry"]) % 2 == (options.half == "test") and row["smiles_status"] == "two_ends"
    }
    names = [
        row for row in rows(options.folder, "shetty_dictionary_names") if row["entry"] in references
    ]
    start = time.perf_counter()
    results = [derive_structure(row["name"]) for row in names]
    seconds = time.perf_counter() - start

    given, right = Counter(), Counter()
    for row, derived in zip(names, results, strict=True):
        if derived is None:
            if options.list:
                print("none", row["entry"], row["name"], sep="\t")
            continue
        ours, theirs = constitution(derived.psmiles), constitution(references[row["entry"]])
        given[derived.method] += 1
        right[derived.method] += ours == theirs
        if ours != theirs:
            print(
                "differs", row["entry"], row["name"], f"ours {ours}", f"theirs {theirs}", sep="\t"
            )
    for method, count in given.most_common():
        print(f"{method}: {right[method]} of {count} agree")
    print(
        f"{given.total()} of {len(names)} names get one ({given.total() / len(names):.1%}), "
        f"and {right.total()} of those agree ({right.total() / given.total():.1%}). "
        f"{len(names) / seconds:.0f} names a second, Java's start included."
    )


if __name__ == "__main__":
    main()
