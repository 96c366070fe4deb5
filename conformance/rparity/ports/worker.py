"""The child process that imports and calls a port."""

import importlib
import os
import sys
import time
import types
import warnings
from collections.abc import Callable
from functools import reduce
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from rparity.core.from_python import as_outcome
from rparity.core.to_python import to_python
from rparity.ports.binding import PortCall
from rparity.ports.description import describe
from rparity.ports.forms import FORMS
from rparity.ports.guard import FileGuard
from rparity.ports.lines import LineWatch
from rparity_fixtures import Outcome
from rparity_fixtures.errors import suggestion
from rparity_reference.connection import Connection


def load_port(name: str | bytes) -> Any:
    """Import a port by its name, or unpack a function that was sent whole."""
    sys.dont_write_bytecode = True
    if isinstance(name, bytes):
        from rparity_reference.sending import load_function

        return load_function(name)
    where, _, attribute = name.rpartition(":")
    sys.path.insert(0, os.getcwd())
    if where.endswith(".py"):
        path = Path(where).resolve()
        source = path.read_bytes()  # Never cached bytecode, which can lag behind a quick edit.
        sys.path.insert(0, str(path.parent))
        module = types.ModuleType(f"port_{path.stem}")
        module.__file__, sys.modules[module.__name__] = str(path), module
        exec(compile(source, path, "exec"), vars(module))
    else:
        module = importlib.import_module(where)
    if not hasattr(module, attribute.partition(".")[0]):
        raise AttributeError(f"{where} has no {attribute!r}.{suggestion(attribute, dir(module))}")
    return reduce(getattr, attribute.split("."), module)


def _state(value: Any) -> Any:
    """Return something that differs once a port has written to `value`."""
    if isinstance(value, list):
        return list(map(_state, value))
    if isinstance(value, dict):
        return {key: _state(member) for key, member in value.items()}
    if type(value) is np.ndarray and value.dtype != object:
        return value.shape, hash(value.tobytes())
    if hasattr(value, "iloc"):
        columns = [column for _, column in value.items()] if value.ndim == 2 else [value]
        return [_state(part.to_numpy()) for part in (*value.axes, *columns)]
    if hasattr(value, "tolist"):
        return repr(value.tolist())
    return repr(value) if isinstance(value, float | str) else None


def _call(function: Callable[..., Any], call: PortCall, lines: LineWatch) -> Outcome:
    try:
        values = {
            key: to_python(
                value, "arrays" if call.form and key in call.data else call.containers[key], call.typed
            )
            if key in call.containers
            else value
            for key, value in call.values.items()
        }
    except ImportError as error:
        return Outcome(error=f"{type(error).__name__}: {error}")
    if call.form:
        for key, convert in zip(call.data, cycle(FORMS[call.form].convert)):
            values[key] = convert(values[key])
    before = _state(list(values.values()))
    positional = [values[key] for key in sorted(key for key in values if isinstance(key, int))]
    try:
        with lines.watching():
            result = function(
                *positional, **{key: value for key, value in values.items() if isinstance(key, str)}
            )
    except SystemExit as stop:
        return Outcome(error=f"called sys.exit({stop.code!r})", fault="exits")
    except BaseException as error:
        return Outcome(error=f"{type(error).__name__}: {error}")
    if _state(list(values.values())) != before:
        return Outcome(error="changed its input", fault="changes-inputs")
    return as_outcome(result)


def serve(connection: Connection) -> None:
    """Send the port's description, or why it has none; then each call's outcome and processor time."""
    warnings.simplefilter("ignore")
    guard = FileGuard()
    while True:
        match connection.recv():
            case ("load", str(folder), port):
                try:
                    os.chdir(folder)
                    guard.folder = Path.cwd()
                    function = load_port(port)
                    lines = LineWatch(function)
                    connection.send(describe(function))
                except BaseException as error:
                    connection.send(f"{type(error).__name__}: {error}")
                    return
            case "import pandas":
                importlib.import_module("pandas")
            case "lines not run":
                connection.send(lines.not_run())
            case calls:
                for call in calls:
                    started = time.thread_time()
                    outcome = _call(function, call, lines)
                    connection.send((outcome, time.thread_time() - started, guard.refused))
