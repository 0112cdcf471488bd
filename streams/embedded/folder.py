"""The data folder of `serve`: its lock, its store, and erasures that are not yet off the disk."""

import json
import uuid
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from gradestream.errors import GradestreamError
from rubric_store.rocks import RocksStore


def lock_folder(path: Path, advice: str) -> BaseFileLock:
    """Make a data folder this process's own, until the lock is released or the process ends."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(path / "lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise GradestreamError(
            f"The data folder {path} is in use by another Gradestream process. {advice}"
        ) from None
    return lock


class DataFolder:
    """Open in one process at a time."""

    def __init__(self, path: Path, advice: str = "Stop it, or name another with --data.") -> None:
        self._path = path
        self._lock = lock_folder(path, advice)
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
