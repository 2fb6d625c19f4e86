"""How log lines are written. No exception's text is: it may quote a message or a secret."""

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

# What a line may carry through `extra`. Libraries put whole requests there.
FIELDS = (
    "tenant", "tenant_id", "event_id", "delivery_id", "channel", "config", "attempt", "outcome",
    "method", "route", "status", "code", "seconds",
)  # fmt: skip
DATABASE_ERRORS = (db.Error, psycopg.Error, sqlite3.Error)


class Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            **_fields(record),
        }
        if error := _error(record):
            line["traceback"] = _trace(error)
        return json.dumps(line, default=str)


class Plain(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        head = f"{self.formatTime(record)} {record.levelname} {record.name}: {_message(record)}"
        line = " ".join([head, *(f"{name}={value}" for name, value in _fields(record).items())])
        return f"{line}\n{_trace(error)}" if (error := _error(record)) else line


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields = {"request_id": request_id.get()} | {name: vars(record).get(name) for name in FIELDS}
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _error(record: logging.LogRecord) -> BaseException | None:
    return record.exc_info[1] if record.exc_info else None


def _message(record: logging.LogRecord) -> str:
    if record.name == "django.security.DisallowedHost":
        return "Refused a request whose Host is not that of TIDINGS_PUBLIC_URL"
    if record.name.startswith("django.security"):
        return "Refused a suspicious request"
    error, args = _error(record), record.args
    if error and record.name.startswith(("celery", "asyncio")):
        # These spell the exception out in their message, and shorten it in ways of their own.
        task = args.get("name") if isinstance(args, dict) else None
        return f"{f'Task {task}' if task else 'A task'} raised {_named(error)}"
    if isinstance(args, tuple):
        args = tuple(_named(arg) if isinstance(arg, DATABASE_ERRORS) else arg for arg in args)
    message = str(record.msg) % args if args else str(record.msg)
    return message.replace(repr(error), _named(error)) if error else message


def _named(error: BaseException) -> str:
    name, cause = type(error).__name__, error.__cause__ or error
    if isinstance(cause, sqlite3.Error):
        return f"{name} ({getattr(cause, 'sqlite_errorname', 'SQLite')})"
    if isinstance(cause, psycopg.Error) and cause.sqlstate:
        return f"{name} ({type(cause).__name__}, SQLSTATE {cause.sqlstate})"
    if isinstance(cause, psycopg.OperationalError):
        # With no SQLSTATE, it is the client speaking of its connection.
        return f"{name} ({' '.join(str(cause).split())})"
    return name


def _trace(error: BaseException) -> str:
    """The places and types of an exception and of those that led to it, the first cause first."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in chain:
        chain.insert(0, link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\n".join(
        "".join(["Traceback:\n", *traceback.format_tb(each.__traceback__), _named(each)])
        for each in chain
    )
