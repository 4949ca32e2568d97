"""What runs in the container, as its root: `FOLDER... -- COMMAND...`."""

import os
import signal
import sys
from pathlib import Path

from grader.commands import main


def _hand_back(folder: Path) -> None:
    """Where the engine's root is the computer's own, what we wrote would not be the user's."""
    owner = folder.stat()
    for here, folders, files in os.walk(folder):
        for path in (Path(here, name) for name in folders + files):
            if path.lstat().st_uid != owner.st_uid:
                os.lchown(path, owner.st_uid, owner.st_gid)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a container's first process would ignore it
    split = sys.argv.index("--")
    try:
        main(sys.argv[split + 1 :], prog_name="grader")
    finally:
        for written in sys.argv[1:split]:
            _hand_back(Path(written))
