"""What goes with each message between a pytest test and the student's code, so that they share a setting."""

from pathlib import Path, PurePosixPath

from msgspec import Struct, msgpack

SHARED_FOLDER = "tmp_path"  # pytest's fixture of that name, relative to the working folder at both ends
_MAX_FILES = 100


class Turn(Struct, omit_defaults=True):
    message: bytes
    files: dict[str, bytes | None] = {}  # those of the shared folder that changed; None for a folder
    removed: list[str] = []
    # From the test.
    watched: list[str] | None = None  # a new test begins, and calls of these tasks are to be noted
    seed: bytes | None = None  # a new case begins
    chance: bytes | None = None  # the pickled state of the global generators, once the test has seeded them
    float_errors: dict[str, str] | None = None  # as `np.seterr` takes them
    shares_folder: bool = False
    # From the student's code.
    printed: str = ""
    warnings: list[tuple[tuple[str, ...], str]] = []  # each a lineage and a text
    called: list[str] = []


encode_turn = msgpack.Encoder().encode
decode_turn = msgpack.Decoder(Turn).decode


class SharedFolder:
    """One end's copy."""

    def __init__(self) -> None:
        self.root = Path(SHARED_FOLDER).absolute()
        self.root.mkdir(exist_ok=True)
        self.known: dict[str, bytes | None] = {}

    def tell(self, turn: Turn) -> None:
        now = {
            path.relative_to(self.root).as_posix(): path.read_bytes() if path.is_file() else None
            for path in sorted(self.root.rglob("*"))
        }
        turn.files = {name: now[name] for name in now if self.known.get(name, False) != now[name]}
        turn.removed = [name for name in self.known if name not in now and self.known[name] is not None]
        self.known = now

    def hear(self, turn: Turn) -> None:
        if len(self.known) + len(turn.files) > _MAX_FILES:
            raise OSError(f"{SHARED_FOLDER} may hold at most {_MAX_FILES} files")
        for name in turn.removed:
            self.path(name).unlink(missing_ok=True)
            self.known.pop(name, None)
        for name, content in turn.files.items():
            if content is None:
                self.path(name).mkdir(exist_ok=True)
            else:
                self.path(name).write_bytes(content)
            self.known[name] = content

    def path(self, name: str) -> Path:
        if not is_inside(name):
            raise OSError(f"{name!r} is not inside {SHARED_FOLDER}")
        return self.root / name


def is_inside(name: str) -> bool:
    """Whether a relative name stays within its folder, on any system."""
    path = PurePosixPath(name)
    return not (path.is_absolute() or ".." in path.parts or set(name) & set("\\:"))
