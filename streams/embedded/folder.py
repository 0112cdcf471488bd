"""The data folder of `serve`: its lock, its store, and erasures that are not yet off the disk."""

import json
import uuid
from pathlib import Path

from filelock import FileLock, Timeout

from gradestream.errors import GradestreamError
from rubric_store.rocks import RocksStore


class DataFolder:
    """Open in one process at a time."""

    def __init__(self, path: Path) -> None:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path = path
        self._lock = FileLock(path / "lock", thread_local=False)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise GradestreamError(
                f"The data folder {path} is in use by another Gradestream process. "
                "Stop that one, or name another folder with --data."
            ) from None
        try:
            self.store = RocksStore(path / "store")
        except BaseException:
            self._lock.release()
            raise

    @staticmethod
    def exists(path: Path) -> bool:
        return (path / "store").is_dir()

    def note_erasure(self, question_ids: list[str]) -> None:
        """Call before the write, so that a crash after it cannot skip the purge."""
        draft = self._path / "purge.draft"
        draft.write_text(json.dumps(question_ids))
        draft.rename(self._path / f"{uuid.uuid4().hex}.purge")

    def due_purges(self) -> list[Path]:
        """Call between writes."""
        return list(self._path.glob("*.purge"))

    def purge(self, notes: list[Path]) -> None:
        """Compact the questions in these notes. For one thread at a time."""
        if notes := [note for note in notes if note.exists()]:
            self.store.purge(sorted({name for n in notes for name in json.loads(n.read_text())}))
        for note in notes:
            note.unlink()

    def close(self) -> None:
        try:
            self.store.close()
        finally:
            self._lock.release()
