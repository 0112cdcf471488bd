"""The store in a RocksDB folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rocksdict import BlockBasedOptions, Cache, Options, Rdict, WriteBatch, WriteOptions

from rubric_store.keyvalues import Change, StoreError, prefix_of, question_of

BLOCK_CACHE_BYTES = 64 * 2**20
WRITE_BUFFER_BYTES = 32 * 2**20


def question_ids_in(db: Rdict) -> Iterator[str]:
    """One seek for each question, however many rows it has. Keys under `!` are not ours."""
    cursor = db.iter()
    cursor.seek(b"!")
    while cursor.valid():
        prefix = cursor.key().partition(b"/")[0]
        yield question_of(prefix.decode())
        cursor.seek(prefix + b"0")  # the character after `/`
    cursor.status()


class RocksStore:
    """Each write is one atomic batch, on disk before it returns."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        blocks = BlockBasedOptions()
        blocks.set_block_cache(Cache(BLOCK_CACHE_BYTES))
        blocks.set_bloom_filter(10, False)
        options = Options(raw_mode=True)
        options.create_if_missing(True)
        options.set_block_based_table_factory(blocks)
        options.set_write_buffer_size(WRITE_BUFFER_BYTES)
        options.set_keep_log_file_num(3)
        self._synced = WriteOptions()
        self._synced.sync = True
        with self._reporting("open"):
            self._db = Rdict(str(folder), options)

    def get(self, key: str) -> bytes | None:
        try:
            return self._db.get(key.encode())
        except Exception as error:
            raise StoreError(f"Could not read the store in {self._folder}: {error}") from error

    def question_ids(self) -> list[str]:
        with self._reporting("read"):
            return list(question_ids_in(self._db))

    def write(self, changes: Sequence[Change]) -> None:
        if not changes:
            return
        batch = WriteBatch(raw_mode=True)
        for key, value in changes:
            if value is None:
                batch.delete(key.encode())
            else:
                batch.put(key.encode(), value)
        with self._reporting("write to"):
            self._db.write(batch, self._synced)

    def purge(self, question_ids: Sequence[str]) -> None:
        """Rewrite the files that hold these questions, so that deleted rows leave the disk."""
        with self._reporting("compact"):
            self._db.flush(True)
            for prefix in map(prefix_of, question_ids):
                self._db.compact_range(prefix.encode(), prefix.encode() + b"\xff")

    def size_bytes(self) -> int:
        sizes = ("rocksdb.total-sst-files-size", "rocksdb.cur-size-all-mem-tables")
        return sum(self._db.property_int_value(size) or 0 for size in sizes)

    def close(self) -> None:
        with self._reporting("close"):
            self._db.close()

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        """rocksdict raises plain `Exception`s."""
        try:
            yield
        except Exception as error:
            raise StoreError(f"Could not {action} the store in {self._folder}: {error}") from error
