"""Clone the labelled histories from their public sources, each with its config and labels beside it.

python -m benchmarks.fetch_histories FOLDER [--host URL] [NAME...]
"""

import argparse
import shutil
import tomllib
from pathlib import Path

import git
import tomlkit

CORPUS = Path(__file__).with_name("corpus")


def fetch(history: dict, host: str, folder: Path) -> None:
    name = history["name"]
    clone = folder / name
    repository = git.Repo(clone) if clone.exists() else git.Repo.clone_from(f"{host}/{history['source']}", clone)
    repository.git.checkout("-B", "labelled", history["at"])
    (folder / f"{name}.toml").write_text(tomlkit.dumps({"seat": history["seat"]}), encoding="utf-8")
    if (labels := CORPUS / "labels" / f"{name}.csv").exists():
        shutil.copy(labels, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--host", default="https://github.com", help="or a mirror with the same owners and names")
    arguments = parser.parse_intermixed_args()
    for history in tomllib.loads((CORPUS / "histories.toml").read_text(encoding="utf-8"))["history"]:
        if history["name"] in arguments.names or not arguments.names:
            try:
                fetch(history, arguments.host, arguments.folder)
            except git.GitError as error:
                parser.exit(2, f"{history['name']} could not be fetched. Name the others to go on.\n{error}\n")
            print(history["name"], flush=True)


if __name__ == "__main__":
    main()
