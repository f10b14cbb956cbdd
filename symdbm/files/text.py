"""Files as text and as JSON, with errors that name the file and line."""

import gzip
import io
import json
import os
import re
import secrets
import shutil
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any, NoReturn

from symdbm.errors import InputError, LimitError
from symdbm.exact import parse, shown

FilePath = str | os.PathLike[str]

MAX_BYTES = 2**29
"""The largest file that is read."""
MAX_DEPTH = 50
"""The deepest nesting of JSON arrays and objects."""
STREAM = "-"
"""The name of standard input, or of standard output."""
FOREIGN = {
    b"PK\3\4": "an Excel workbook (.xlsx) or another zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"PAR1\x15": "a Parquet file",
    b"ARROW1\0": "an Arrow (Feather) file",
    b"\x89HDF": "an HDF5 file",
    b"\xff\xfe": "UTF-16 text",
    b"\xfe\xff": "UTF-16 text",
    b"\xfd7zXZ": "an xz archive",
    b"BZh91AY": "a bzip2 archive",
}
"""How files of other formats begin."""

_STRING = r'"(?:[^"\\]|\\.)*+"'


class Pairs(list[tuple[str, Any]]):
    """A JSON object in which a key may stand more than once."""


@contextmanager
def located(path: FilePath | None, line: int | None = None) -> Iterator[None]:
    """Put `file:line:` before the message of an InputError that has no place yet; `row N:` if no file."""
    try:
        yield
    except InputError as error:
        if path is None and line:
            error.args = (f"row {line}: {error}",)
        elif path is not None and not hasattr(error, "path"):
            place = f"{os.fspath(path)}:{line}" if line else os.fspath(path)
            error.args = (f"{place}: {error}",)
            vars(error)["path"] = path
        raise


def refuse(path: FilePath | None, line: int | None, cause: str) -> NoReturn:
    with located(path, line):
        raise InputError(cause)


def read_bytes(path: FilePath) -> bytes:
    """The content of a file or of standard input, unpacked if it is gzip."""
    try:
        with open(0, "rb", closefd=False) if path == STREAM else open(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, ValueError, EOFError, zlib.error) as error:
        refuse(path, None, f"cannot be read: {getattr(error, 'strerror', None) or error}")
    if len(data) > MAX_BYTES:
        with located(path):
            raise LimitError(f"the file is past the limit of {MAX_BYTES >> 20} MB")
    return data


def decode(data: bytes, path: FilePath) -> str:
    """The text, with every kind of line end as a newline."""
    for start, name in FOREIGN.items():
        if data.startswith(start):
            refuse(path, None, f"this is {name}, which is not read; save it as CSV or JSON, in UTF-8")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        if (bad := data.find(0)) < 0:
            return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        data, bad = error.object, error.start
    refuse(path, data.count(b"\n", 0, bad) + 1, "this is not UTF-8 text; save it as UTF-8 (CSV or JSON)")


def parse_json(text: str, path: FilePath, *, repeats: bool = False) -> Any:
    """A number with a point or an exponent arrives as its text; with `repeats`, objects as `Pairs`."""

    def lines(word: str) -> list[int]:
        starts = [m.start() for m in re.finditer(f"({re.escape(word)})|{_STRING}", text) if m[1]]
        return [text.count("\n", 0, start) + 1 for start in starts[:3]]

    def constant(word: str) -> NoReturn:
        refuse(path, lines(word)[0], f"{word} is not a finite number")

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            at = lines(json.dumps(key, ensure_ascii=False))
            refuse(path, at[1] if len(at) == 2 else None, f"the key {shown(key)} stands twice in one object")
        return found

    _check_depth(text, path)
    try:
        with located(path):
            return json.loads(
                text,
                parse_float=str,
                parse_int=lambda word: int(word) if len(word) < 600 else int(parse(word)),
                parse_constant=constant,
                object_pairs_hook=Pairs if repeats else unique,
            )
    except json.JSONDecodeError as error:
        refuse(path, error.lineno, f"this is not valid JSON: {error.msg} (column {error.colno})")


def _check_depth(text: str, path: FilePath) -> None:
    # Cut the text down to the brackets outside strings, at the speed of bytes.translate.
    marks = re.sub(r"\\.", "", text).encode().translate(None, bytes(set(range(256)) - set(b'[]{}"\n')))
    marks = re.sub(rb'"[^"]*"', b"", marks.replace(b'""', b""))
    depths = accumulate((mark in b"[{") - (mark in b"]}") for mark in marks.replace(b"\n", b""))
    if (deep := next((i for i, depth in enumerate(depths) if depth > MAX_DEPTH), None)) is not None:
        with located(path, 1 + sum(n <= deep for n in accumulate(map(len, marks.split(b"\n"))))):
            raise LimitError(f"the JSON is nested past the limit of {MAX_DEPTH} levels")


def write_atomic(path: FilePath, data: bytes) -> None:
    """Write all of `data`, or leave the file as it was."""
    try:
        if path == STREAM:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
            return
        # /dev/stdout may lead to a regular file, which the shell holds open.
        stream = re.fullmatch(r"/dev/(stdout|stderr|fd/\d+)", os.path.abspath(path))
        if stream or os.fspath(path).endswith(os.sep) or (os.path.exists(path) and not os.path.isfile(path)):
            with open(path, "ab") as file:
                file.write(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except (OSError, ValueError) as error:
        refuse(path, None, f"cannot be written: {getattr(error, 'strerror', error)}")


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".symdbm-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if os.path.lexists(path):
                path.open("ab").close()  # a rename alone would overwrite a read-only file
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
