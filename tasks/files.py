"""Reading and writing users' files: bounded, atomic, and with errors that name the file."""

import io
import os
import secrets
from pathlib import Path

from .errors import InputError, about

MAX_MEGABYTES = 20
# How packed files begin, and what to do with each.
_PACKED = {
    b"\x1f\x8b": "this is a gzip file. Unpack it, as with gunzip, and name the file that comes out.",
    b"BZh": "this is a bzip2 file. Unpack it, as with bunzip2, and name the file that comes out.",
    b"\xfd7zXZ": "this is an xz file. Unpack it, as with unxz, and name the file that comes out.",
    b"\x28\xb5\x2f\xfd": "this is a Zstandard file. Unpack it, as with unzstd, and name the file that comes out.",
    b"PK\x03\x04": "this is a zip archive. Unpack it and name a file in it. Save a workbook as CSV UTF-8.",
}


def read_bytes(path: str | Path, megabytes: int = MAX_MEGABYTES) -> bytes:
    limit = megabytes * 2**20
    try:
        with open(os.path.expanduser(path), "rb") as file:
            content = file.read(limit + 1)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Name a file in it.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read ({_reason(error)}).") from None
    if len(content) > limit:
        raise InputError(f"{path}: the file is larger than the limit of {megabytes} MB.")
    if not content.strip():
        raise InputError(f"{path}: the file is empty.")
    return content


def read_text(path: str | Path, megabytes: int = MAX_MEGABYTES) -> str:
    content = read_bytes(path, megabytes)
    with about(path):
        return as_text(content)


def as_text(content: bytes) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(_why_not_text(content)) from None


def _why_not_text(content: bytes) -> str:
    for start, advice in _PACKED.items():
        if content.startswith(start):
            return advice
    return "this is not UTF-8 text. If it is text, save it as UTF-8 (in Excel: CSV UTF-8)."


def write_text(path: str | Path, text: str, *, replace: bool = True) -> None:
    write_bytes(path, text.encode(errors="replace"), replace=replace)


def write_bytes(path: str | Path, content: bytes, *, replace: bool = True) -> None:
    """Write all of the file or none of it. Without `replace`, an existing file raises FileExistsError."""
    target = Path(os.path.expanduser(path))
    try:
        if target.is_char_device() or target.is_fifo():
            target.write_bytes(content)  # /dev/null must not be replaced by a file
            return
        if replace and target.is_symlink():
            target = target.resolve()
        draft = target.parent / f".{secrets.token_hex(8)}.part"
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if replace:
                os.replace(draft, target)
            else:
                move_to_new(draft, target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, ValueError) as error:
        if isinstance(error, FileExistsError) and not replace and os.path.lexists(target):
            raise
        raise _unwritable(path, _reason(error)) from None


def move_to_new(source: Path, target: Path) -> None:
    """A rename that never replaces a file. It claims the name first, as some disks have no hard links."""
    target.touch(exist_ok=False)
    try:
        os.replace(source, target)
    except BaseException:
        if source.exists():
            target.unlink()
        raise


def check_writable(path: str | Path) -> None:
    """Fail before long work whose result could not be saved."""
    target = Path(os.path.expanduser(path)).absolute()
    if os.path.isdir(target) or str(path).endswith(os.sep):
        raise InputError(f"{path}: this is a folder. Name a file in it.")
    folder = next(parent for parent in target.parents if os.path.exists(parent))
    if not folder.is_dir():
        raise _unwritable(path, f"{folder} is not a folder")
    if not os.access(target if os.path.exists(target) else folder, os.W_OK):
        raise _unwritable(path, "it is read-only")


def _unwritable(path: str | Path, reason: str) -> InputError:
    return InputError(f"{path}: cannot be written ({reason}). Mend that, or choose another place.")


def _reason(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
