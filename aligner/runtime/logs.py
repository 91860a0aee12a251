"""Keeping users' text out of the logs."""

import logging
import os
import traceback
from typing import Any

_QUOTING_PARSERS = ("python_multipart", "pdfminer")  # they log what they cannot read


def keep_text_out_of_logs() -> None:
    """For the whole process, since any library may log an exception."""
    # The access log holds query strings. A filter, unlike a level, lasts if uvicorn sets up its logs later.
    logging.getLogger("uvicorn.access").addFilter(_never)
    for name in _QUOTING_PARSERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    logging.setLogRecordFactory(_record)


def _never(record: logging.LogRecord) -> bool:
    return False


def _record(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = logging.LogRecord(*arguments, **options)
    if record.exc_info and (error := record.exc_info[1]):
        record.exc_info, record.exc_text = None, _traceback(error)
    return record


def _traceback(error: BaseException) -> str:
    """Where each exception of the chain arose, and its type. Its message may quote a user's text."""
    chain = [error]
    for each in chain:
        causes = [each.__cause__ or each.__context__, *getattr(each, "exceptions", ())]
        chain += [cause for cause in causes if cause and cause not in chain]
    return "\n".join(
        f"Traceback:\n{''.join(traceback.format_tb(each.__traceback__))}{_name(each)}"
        for each in reversed(chain)
    )


def _name(error: BaseException) -> str:
    # The system's own words, such as "No space left on device", are safe and tell the most.
    number = error.errno if isinstance(error, OSError) else None
    return type(error).__qualname__ + (f": {os.strerror(number)}" if isinstance(number, int) else "")
