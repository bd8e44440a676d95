"""A copy of a user's function, with everything of the user's that it can reach.

`pickle` does the walking, so any depth, cycle or kind of object is followed. This module adds what
`pickle` would only name: functions, classes and modules. Libraries' own are shared, as are our
rolls, checks and outcomes, which cannot change.

Each thing is written down as a recipe, in the form that `__reduce__` gives: what to call and its
arguments. Anything that can lead back to itself is made empty, and its recipe goes on with a state
and, in sixth place, the function that fills that in.
"""

import io
import marshal
import pickle
import random
import sys
from abc import ABCMeta
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from enum import Enum
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
)
from typing import Any, NoReturn, cast

import numpy as np

from stealth_odds.dice.functions.bytecode import globals_of
from stealth_odds.dice.functions.plain_numbers import PlainNumpy, plain, plain_column
from stealth_odds.errors import InputError

Recipe = tuple[Any, ...]

_GENERATORS = random.Random, np.random.Generator, np.random.RandomState
_RANDOM_MODULES = "random", "secrets", "numpy.random"

# The wrappers of the standard library that `pickle` does not look into.
_WRAPPERS: dict[type, Callable[[Any], Recipe]] = {
    MethodType: lambda method: (MethodType, (method.__func__, method.__self__)),
    staticmethod: lambda method: (staticmethod, (method.__func__,)),
    classmethod: lambda method: (classmethod, (method.__func__,)),
    property: lambda each: (property, (each.fget, each.fset, each.fdel)),
    cached_property: lambda each: (cached_property, (each.func,), {"attrname": each.attrname}),
    type(cache(abs)): lambda function: (cache, (function.__wrapped__,)),
    MappingProxyType: lambda mapping: (MappingProxyType, (dict(mapping),)),
    type({}.keys()): lambda view: (dict.keys, (view.mapping.copy(),)),
    type({}.values()): lambda view: (dict.values, (view.mapping.copy(),)),
    type({}.items()): lambda view: (dict.items, (view.mapping.copy(),)),
}


class Frozen:
    """An object as it was at one moment. `package` is the user's own, even if it is installed."""

    def __init__(self, value: object, package: str) -> None:
        file = io.BytesIO()
        writer = _Writer(file, package)
        writer.dump((value, writer.functions))  # the list is complete by the time it is written
        self.pickled = file.getvalue()
        self.shared = tuple(writer.shared)  # what it reaches and was not copied

    def thawed(self) -> tuple[Any, list[FunctionType]]:
        """A new copy of the object, and each function that was copied with it."""
        reader = _Reader(io.BytesIO(self.pickled))
        reader.shared = self.shared
        return cast(tuple[Any, list[FunctionType]], reader.load())


def is_ours(value: Any) -> bool:
    """Whether a function, a class or an object is this package's own."""
    return _package_of(value) == "stealth_odds"


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, package: str) -> None:
        super().__init__(file)
        self.package = package
        self.shared: list[Any] = []
        self.functions: list[FunctionType] = []
        self.globals: dict[int, dict[str, Any]] = {}  # one module's functions share theirs

    def reducer_override(self, value: Any) -> Any:
        """`pickle` asks for the recipe of all but Python's plainest types, such as lists."""
        if value is _shared:
            return NotImplemented
        if isinstance(value, PlainNumpy):
            value = value.__wrapped__
        elif isinstance(value, FunctionType):
            value = vars(value).get("as_written", value)  # see rule_errors.py
        if isinstance(value, _AsItIs):
            value, recipe = value.value, None
        elif isinstance(value, FunctionType | type | ModuleType):
            recipe = self._definition(value)
        else:
            recipe = None if is_ours(value) and not isinstance(value, np.ndarray) else _data(value)
        if recipe is None:
            self.shared.append(value)
            recipe = _shared, (len(self.shared) - 1,)
        return recipe

    def _definition(self, value: Any) -> Recipe | None:
        """How to copy a function, a class or a module. None if it is shared."""
        package = _package_of(value)
        if package == "stealth_odds" or (package != self.package and _is_library(package)):
            if isinstance(value, ModuleType):
                return _library_module, (value.__name__,)
            is_numpys = package == "numpy" and not isinstance(value, type)
            return (PlainNumpy, (_AsItIs(value),)) if is_numpys else None
        if isinstance(value, FunctionType):
            return self._function(value)
        if isinstance(value, ModuleType):
            contents = {name: each for name, each in vars(value).items() if name[:2] != "__"}
            return ModuleType, (value.__name__,), contents
        return self._class(value)

    def _function(self, function: FunctionType) -> Recipe:
        self.functions.append(function)
        live, code = function.__globals__, function.__code__
        names = self.globals.setdefault(id(live), {"__name__": live.get("__name__")})
        used = {name: live[name] for name in globals_of(code) if name in live}
        state = used, function.__defaults__, function.__kwdefaults__, vars(function)
        start = _marshalled(code, code.co_filename), names, function.__closure__
        return _new_function, start, state, None, None, _fill_function

    def _class(self, kind: type) -> Recipe:
        contents = {}
        for name, each in vars(kind).items():
            if name == "_abc_impl" or isinstance(each, MemberDescriptorType | GetSetDescriptorType):
                continue  # the copy makes its own
            # Python's notes on a class, such as a dataclass's fields, hold markers known by id.
            is_note = name[:2] == "__" and not isinstance(each, (*_WRAPPERS, FunctionType, str))
            contents[name] = _AsItIs(each) if is_note else each
        slots = {name: each for name, each in vars(kind).items() if name == "__slots__"}
        bases = tuple(base for base in kind.__bases__ if base.__module__ != __name__)  # no `Quiet`
        start = type(kind), kind.__name__, bases, slots
        return _new_class, start, contents, None, None, _fill_class


class _Reader(pickle.Unpickler):
    shared: tuple[Any, ...]

    def find_class(self, module: str, name: str) -> Any:
        """The only thing that was written by name is `_shared`."""
        return self.shared.__getitem__


def _data(value: Any) -> Recipe | None:
    """How to copy anything but a function, a class or a module. None if it is shared."""
    kind, pandas = type(value), sys.modules.get("pandas")
    if kind is CellType:
        with suppress(ValueError):  # a variable that is not yet assigned
            return CellType, (), (value.cell_contents,), None, None, _fill_cell
        return CellType, ()
    if isinstance(getattr(value, "__self__", value) if callable(value) else value, _GENERATORS):
        return _no_random_numbers, ()
    if (given := plain(value)) is not value:
        return tuple(given.__reduce__()) if isinstance(given, np.ndarray) else (copy, (given,))
    if pandas and isinstance(value, pandas.Series):
        entries, dtype = plain_column(value)
        return pandas.Series, (entries, value.index, dtype, value.name)
    if pandas and isinstance(value, pandas.DataFrame):
        # Not as Series: each would bring a new index, and no two copies would be equal.
        columns = [plain_column(column) for _, column in value.items()]
        return _new_frame, (pandas.DataFrame, pandas.Series, columns, value.index, value.columns)
    if isinstance(value, np.dtype) or (pandas and isinstance(value, pandas.Index)):
        return None
    if isinstance(value, Enum) and not _is_library(_package_of(value)):
        base = kind._member_type_
        return _new_member, (kind, base, () if base is object else (value.value,)), vars(value)
    if kind in _WRAPPERS:
        return _WRAPPERS[kind](value)
    if callable(value) and getattr(np, getattr(value, "__name__", ""), None) is value:
        return PlainNumpy, (_AsItIs(value),)
    if not hasattr(kind, "__del__"):  # or the copy would close what the original has open
        with suppress(TypeError, pickle.PicklingError):
            recipe = value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
            return None if isinstance(recipe, str) else recipe
    return _Unusable, (
        f"A roll's function keeps a copy of all that it uses, and a {kind.__name__} cannot be "
        "copied.",
        "Read what you need from it into a variable or a list first, and use that.",
    )


def own_random_numbers(name: str) -> InputError:
    """The error for a function that uses random numbers of its own."""
    return InputError(
        f"{name} must always give the same result for the same throw, so it cannot use random "
        "numbers of its own.",
        "Give the further dice as a roll, as in d6.then(lambda face: face + so.d(6)).",
    )


class _AsItIs:
    """Marks something to be shared, and not copied."""

    def __init__(self, value: object) -> None:
        self.value = value


class _Unusable:
    """Stands for something that has no copy. A function may reach it, but not use it."""

    def __init__(self, cause: str, advice: str) -> None:
        self._why = cause, advice

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise InputError(*self._why)

    __getattr__ = __call__ = __getitem__ = __iter__ = __next__ = __len__ = _refuse
    __enter__ = __exit__ = _refuse


def _package_of(value: Any) -> str:
    if isinstance(value, FunctionType):
        module = value.__globals__.get("__name__")
    elif isinstance(value, ModuleType):
        module = value.__name__
    else:
        module = (value if isinstance(value, type) else type(value)).__module__
    return str(module).partition(".")[0]


@cache
def _is_library(package: str) -> bool:
    folders = Path(getattr(sys.modules.get(package), "__file__", None) or "").parts
    is_installed = package != "__main__" and bool({"site-packages", "dist-packages"} & {*folders})
    return is_installed or package in sys.stdlib_module_names


@lru_cache(maxsize=4096)
def _marshalled(code: CodeType, file: str) -> bytes:
    """Equal code gives equal bytes. Code from two files can be equal, so `file` keeps it apart."""
    return marshal.dumps(code)


# What the recipes call to make the copy.


def _shared(place: int) -> NoReturn:
    raise TypeError("The reader looks this up in what is shared.")


def _new_function(code: bytes, names: dict[str, Any], cells: Any) -> FunctionType:
    return FunctionType(marshal.loads(code), names, closure=cells)


def _fill_function(function: FunctionType, state: Recipe) -> None:
    used, function.__defaults__, function.__kwdefaults__, function.__dict__ = state
    function.__globals__.update(used)


def _fill_cell(cell: CellType, state: Recipe) -> None:
    (cell.cell_contents,) = state


def _new_class(meta: type[type], name: str, bases: tuple[type, ...], slots: Any) -> type:
    class Quiet:
        """Keeps the copy from being declared or registered a second time."""

        __slots__ = ()

        def __init_subclass__(cls) -> None:
            pass

    make: Any = ABCMeta if issubclass(meta, ABCMeta) else type
    return make.__new__(meta, name, (Quiet, *bases), slots)  # type: ignore[no-any-return]


def _fill_class(kind: type, contents: dict[str, Any]) -> None:
    for name, each in contents.items():
        type.__setattr__(kind, name, each)


def _new_member(kind: type, base: Any, value: Recipe) -> Any:
    return base.__new__(kind, *value)


def _new_frame(frame: Any, series: Any, columns: list[Any], index: Any, headings: Any) -> Any:
    made = [series(entries, index, dtype) for entries, dtype in columns]
    return frame(dict(enumerate(made)), index).set_axis(headings, axis=1)


def _no_random_numbers() -> _Unusable:
    error = own_random_numbers("A roll's function")
    return _Unusable(error.cause, error.advice)


def _library_module(name: str) -> object:
    if name in _RANDOM_MODULES:
        return _no_random_numbers()
    module = import_module(name)
    if name.partition(".")[0] != "numpy":
        return module
    numpy = PlainNumpy(module)
    vars(numpy)["random"] = _library_module("numpy.random")
    return numpy
