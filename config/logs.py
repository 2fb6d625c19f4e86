"""Log formatters. They leave out an exception's text, which may quote a message or a secret."""

import json
import logging
import sqlite3
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import psycopg
from django import db

request_id: ContextVar[str] = ContextVar("request_id", default="")

# Only these keys of `extra` are logged, because libraries put whole requests there.
EXTRA_FIELDS = (
    "tenant", "tenant_id", "event_id", "delivery_id", "channel", "config", "attempt", "outcome",
    "method", "route", "status", "code", "seconds",
)  # fmt: skip
DATABASE_ERRORS = (db.Error, psycopg.Error, sqlite3.Error)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _safe_message(record),
            **_fields(record),
        }
        if error := _error(record):
            line["traceback"] = _format_traceback(error)
        return json.dumps(line, default=str)


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = self.formatTime(record)
        head = f"{time} {record.levelname} {record.name}: {_safe_message(record)}"
        line = " ".join([head, *(f"{name}={value}" for name, value in _fields(record).items())])
        return f"{line}\n{_format_traceback(error)}" if (error := _error(record)) else line


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    extra = {name: vars(record).get(name) for name in EXTRA_FIELDS}
    fields = {"request_id": request_id.get(), **extra}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _error(record: logging.LogRecord) -> BaseException | None:
    return record.exc_info[1] if record.exc_info else None


def _safe_message(record: logging.LogRecord) -> str:
    if record.name == "django.security.DisallowedHost":
        return "Refused a request whose Host is not that of TIDINGS_PUBLIC_URL"
    if record.name.startswith("django.security"):
        return "Refused a suspicious request"
    error, args = _error(record), record.args
    if error and record.name.startswith(("celery", "asyncio")):
        # These loggers put the exception's text in the message, shortened, so it is hard to remove.
        task = args.get("name") if isinstance(args, dict) else None
        return f"{f'Task {task}' if task else 'A task'} raised {_describe_error(error)}"
    if isinstance(args, tuple):
        args = tuple(_describe_error(a) if isinstance(a, DATABASE_ERRORS) else a for a in args)
    message = str(record.msg) % args if args else str(record.msg)
    return message.replace(repr(error), _describe_error(error)) if error else message


def _describe_error(error: BaseException) -> str:
    name, cause = type(error).__name__, error.__cause__ or error
    if isinstance(cause, sqlite3.Error):
        return f"{name} ({getattr(cause, 'sqlite_errorname', 'SQLite')})"
    if isinstance(cause, psycopg.Error) and cause.sqlstate:
        return f"{name} ({type(cause).__name__}, SQLSTATE {cause.sqlstate})"
    if isinstance(cause, psycopg.OperationalError):
        # With no SQLSTATE, the text is libpq's own description of a connection failure.
        return f"{name} ({' '.join(str(cause).split())})"
    return name


def _format_traceback(error: BaseException) -> str:
    """Return the frames and types of an exception and its causes, root cause first."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in chain:
        chain.insert(0, link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\n".join(
        "".join(["Traceback:\n", *traceback.format_tb(each.__traceback__), _describe_error(each)])
        for each in chain
    )
