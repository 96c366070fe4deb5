"""Send a function to another interpreter as its caller holds it now.

The caller's own modules may have been changed in memory, or edited on disk since they were imported, so
their code and data travel by value. Installed libraries are imported again by name.
"""

import dis
import functools
import importlib.util
import inspect
import io
import pickle
import sys
import sysconfig
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from rparity_reference.connection import Chunks

OUR_PACKAGES = ("errmetrics", "rparity", "rparity_fixtures", "rparity_reference")
_IDENTITY = ("__name__", "__file__", "__package__", "__path__")
_MADE_BY_IMPORT = ("__builtins__", "__loader__", "__spec__", "__cached__")
_CACHED_FUNCTION = type(functools.cache(print))
_DISPATCHER = functools.singledispatch(print).__code__  # type: ignore[attr-defined]
_LOCK, _REENTRANT_LOCK = type(threading.Lock()), type(threading.RLock())


class CannotSend(Exception):
    """The function holds something that exists only in this process, such as an open file."""


def dump_function(function: Callable[..., Any]) -> bytes:
    own = {name: module for name, module in list(sys.modules.items()) if _is_own(name, module)}
    registered = [own[name] for name in own.keys() - cloudpickle.list_registry_pickle_by_value()]
    for module in registered:
        cloudpickle.register_pickle_by_value(module)
    try:
        pickler = _Pickler(chunks := Chunks(), own)
        pickler.dump(function)
        for module in pickler.modules_used:  # The list grows as they are sent.
            pickler.dump((_Copy(module), *_contents(module, own)))
        pickler.dump(None)
        return b"".join(pickle.PickleBuffer(chunk).raw() for chunk in chunks)
    except Exception as error:
        raise CannotSend(f"{type(error).__name__}: {error}") from None
    finally:
        for module in registered:
            cloudpickle.unregister_pickle_by_value(module)


def load_function(sent: bytes) -> Any:
    unpickler = pickle.Unpickler(io.BufferedReader(io.BytesIO(sent)))
    function = unpickler.load()
    for module, contents, left_behind in iter(unpickler.load, None):
        vars(module).update(contents)
        if left_behind:
            vars(module)["__getattr__"] = functools.partial(_refuse, module.__name__, left_behind)
        sys.modules[module.__name__] = module
    return function


def _is_own(name: str, module: object) -> bool:
    if type(module) is not ModuleType or vars(module).get("__name__") != name:
        return False
    package = name.partition(".")[0]
    if package in OUR_PACKAGES:
        return False
    if file := vars(module).get("__file__"):
        return name == "__main__" or (file.endswith(".py") and not is_installed(file, package))
    if folders := list(vars(module).get("__path__", ())):
        return not any(is_installed(folder, package) for folder in folders)
    # Made in memory: by the caller, unless it is a part of a library or of Python.
    return module.__spec__ is None if package == name else _is_own(package, sys.modules.get(package))


@functools.cache
def is_installed(file: str, package: str) -> bool:
    path = Path(file)
    if {"site-packages", "dist-packages"} & set(path.parts) or path.is_relative_to(
        sysconfig.get_path("stdlib")
    ):
        return True
    return any(folder.name == package and _has_pip_record(folder) for folder in path.parents)


@functools.cache
def _has_pip_record(package: Path) -> bool:
    """Tell a package that `pip install --target` put outside the usual folders."""
    records = package.parent.glob("*.dist-info/RECORD")
    return any(f"\n{package.name}/".encode() in b"\n" + record.read_bytes() for record in records)


class _Copy:
    """Unpickles as a module that is empty so far."""

    def __init__(self, module: ModuleType) -> None:
        self.module = module

    def __reduce__(self) -> tuple[Any, ...]:
        identity = {key: vars(self.module)[key] for key in _IDENTITY if key in vars(self.module)}
        if "__path__" in identity:
            identity["__path__"] = list(identity["__path__"])
        return _module_copy, (identity,)


class _Globals(_Copy):
    """Unpickles as that module's namespace, so that its functions and its importers see the same names."""

    def __reduce__(self) -> tuple[Any, ...]:
        return vars, (_Copy(self.module),)


_copies: dict[str, ModuleType] = {}


def _module_copy(identity: dict[str, Any]) -> ModuleType:
    module = _copies.setdefault(identity["__name__"], ModuleType(identity["__name__"]))
    vars(module).update(identity)
    return module


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Sends each own module empty, and lists it to be filled later, since modules may import each other."""

    def __init__(self, chunks: Chunks, own: dict[str, ModuleType]) -> None:
        super().__init__(chunks, protocol=5)
        self._own = own
        self._cells: dict[int, CellType] = {}
        self.modules_used: list[ModuleType] = []
        self.globals_ref.update({id(vars(module)): _Globals(module) for module in own.values()})

    def _use(self, name: str) -> None:
        if name in self._own and self._own[name] not in self.modules_used:
            self.modules_used.append(self._own[name])

    def _function_getnewargs(self, function: FunctionType) -> tuple[Any, ...]:
        """Let closures that share a variable go on sharing it; cloudpickle gives each its own."""
        cells = tuple(self._cells.setdefault(id(cell), CellType()) for cell in function.__closure__ or ())
        return *super()._function_getnewargs(function)[:-1], cells or None

    def _is_compiled_part(self, item: type | ModuleType) -> bool:
        """cloudpickle would try to send an own package's compiled modules and their classes by value."""
        name = item.__module__ if isinstance(item, type) else item.__name__
        return name in sys.modules and name not in self._own and name.partition(".")[0] in self._own

    def reducer_override(self, item: Any) -> Any:
        if type(item) is ModuleType and self._own.get(item.__name__) is item:
            self._use(item.__name__)
            return _Copy(item).__reduce__()
        if isinstance(item, type | ModuleType) and self._is_compiled_part(item):
            return (importlib.import_module, (item.__name__,)) if type(item) is ModuleType else NotImplemented
        if type(item) in (_LOCK, _REENTRANT_LOCK):
            return _new_lock, (type(item) is _REENTRANT_LOCK,)
        if isinstance(item, _CACHED_FUNCTION) and item.__module__ in self._own:
            return _cached, (item.__wrapped__, item.cache_parameters())
        if isinstance(item, FunctionType) and item.__code__ is _DISPATCHER and item.__module__ in self._own:
            return (
                functools.singledispatch,
                (inspect.unwrap(item),),
                dict(vars(item)["registry"]),
                None,
                None,
                _register,
            )
        if isinstance(item, FunctionType) and item.__globals__.get("__name__") in self._own:
            if "globals" in item.__code__.co_names:
                self._use(item.__globals__["__name__"])
            for name in _imports(item.__code__, item.__globals__.get("__package__")):
                self._use(name)
        return super().reducer_override(item)


def _imports(code: CodeType, package: str | None) -> Iterator[str]:
    """Yield the modules that `code` imports when it runs, and the packages that hold them."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for level, step in zip(steps, steps[2:], strict=False):
        if step.opname == "IMPORT_NAME" and (package or not level.argval):
            name = importlib.util.resolve_name("." * level.argval + step.argval, package)
            while name:
                yield name
                name = name.rpartition(".")[0]
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _imports(constant, package)


def _contents(module: ModuleType, own: dict[str, ModuleType]) -> tuple[dict[str, Any], dict[str, str]]:
    """Return the module's names that can be sent, and why not for the rest, which may never be used."""
    contents, left_behind = {}, {}
    for name, value in list(vars(module).items()):
        if name in _IDENTITY or name in _MADE_BY_IMPORT:
            continue
        try:
            _Pickler(Chunks(), own).dump(value)
            contents[name] = value
        except Exception as error:
            left_behind[name] = str(error)
    return contents, left_behind


def _refuse(module: str, left_behind: dict[str, str], name: str) -> None:
    if name in left_behind:
        raise CannotSend(f"{module}.{name} cannot be sent to another process: {left_behind[name]}")
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


def _new_lock(reentrant: bool) -> object:
    return threading.RLock() if reentrant else threading.Lock()


def _register(dispatcher: Any, registry: dict[type, Any]) -> None:
    for kind, function in registry.items():
        dispatcher.register(kind, function)


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    return functools.lru_cache(**parameters)(function)
