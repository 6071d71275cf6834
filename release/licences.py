"""Prints the licences of what a package's binary holds: its crates, the bundled data and runtime libraries.

licences.py PACKAGE TARGET FOLDER_OF_STANDARD_TEXTS [RUNTIME_LICENCE...]
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Crate = dict[str, Any]

LICENCE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
NOT_LINKED = {"contrib", "examples", "programs", "tests"}


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def linked_crates(package: str, target: str) -> list[Crate]:
    """Those from outside the workspace. The tree, unlike the metadata, leaves out unused features."""
    edges = "--edges=normal,no-proc-macro"
    tree = cargo("tree", "--package", package, "--target", target, edges, "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates = json.loads(cargo("metadata", "--format-version=1", "--filter-platform", target))["packages"]
    return [
        crate for crate in crates if crate["source"] and (crate["name"], f"v{crate['version']}") in linked
    ]


def own_files(crate: Crate) -> list[Path]:
    """With those of the C libraries and tables that it bundles."""
    root = Path(crate["manifest_path"]).parent
    paths = [path.relative_to(root) for path in sorted(root.rglob("*")) if path.is_file()]
    return [
        root / path
        for path in paths
        if any(map(LICENCE.match, path.parts)) and path.suffix != ".rs" and NOT_LINKED.isdisjoint(path.parts)
    ]


def files_of(crate: Crate, crates: list[Crate], standard_texts: Path) -> list[Path]:
    """Some crates are published without their licence. Then a sibling has it, or it is a standard text."""
    siblings = [
        other for other in crates if crate["repository"] and other["repository"] == crate["repository"]
    ]
    for candidate in [crate, *siblings]:
        if candidate["license"] == crate["license"] and (files := own_files(candidate)):
            return files
    if crate["license"] in ("MIT OR Apache-2.0", "MIT/Apache-2.0"):
        return [standard_texts / "Apache-2.0.txt"]
    sys.exit(f"error: {crate['name']} has no text for its licence, {crate['license']}")


def main(package: str, target: str, standard_texts: str, *runtime: str) -> None:
    crates = linked_crates(package, target)
    holders = [("The bundled data", Path("crates/market/data/LICENSES.txt"))]
    holders += [(f"Runtime library: {Path(path).parent.name}", Path(path)) for path in runtime]
    print("bpcast holds the Rust standard library (see LICENSES-RUST.html), data, runtime libraries, and")
    print("these crates, unchanged. Each one's source is at the address given, and `cargo fetch` gets it.\n")
    for crate in crates:
        name = f"{crate['name']} {crate['version']}"
        print(f"{name}: {crate['license']}; {crate['repository'] or crate['homepage'] or 'no address'}")
        holders += [(name, path) for path in files_of(crate, crates, Path(standard_texts))]

    names_by_text = defaultdict(list)
    for name, path in holders:
        names_by_text[path.read_text("utf-8", "replace").strip()].append(name)
    for text, names in names_by_text.items():
        print("", "=" * 100, *names, "=" * 100, "", text, sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
