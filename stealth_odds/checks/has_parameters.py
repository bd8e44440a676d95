"""A frozen object whose values are declared as parameters."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, NoReturn, Self

from stealth_odds.checks.declaring import read_values
from stealth_odds.checks.parameters import REQUIRED, Parameter, Role
from stealth_odds.errors import InputError
from stealth_odds.keywords import suggests_keywords
from stealth_odds.words import choose


@suggests_keywords
class HasParameters:
    """Holds a value for each parameter that its class declares, validated when it is made."""

    name: ClassVar[str] = "check"
    declared: ClassVar[Mapping[str, Parameter]] = {}
    _alternatives: ClassVar[Sequence[tuple[Parameter, Parameter]]] = ()  # give one of each pair

    def __init__(self, *unnamed: Any, **values: Any) -> None:
        if unnamed:
            raise InputError(f"{self.name} takes its parameters by name, as in skill=5.")
        defaults = {name: each.default for name, each in self.declared.items()}
        # Given pairs and not a dict, Python shares the keys among instances, at half the memory.
        self.__dict__.update((defaults | read_values(self.declared, values, self.name)).items())
        if missing := [self.declared[name] for name in defaults if vars(self)[name] is REQUIRED]:
            needs = "; ".join(f"{each.name} ({each.allowed})" for each in missing)
            raise InputError(f"{self.name} needs {needs}.")
        self._require_one_of_each_pair()
        self.validate()

    def validate(self) -> None:
        """Raises InputError for parameters that cannot go together."""

    @property
    def parameters(self) -> Mapping[str, Parameter]:
        """The declaration of everything that `replace` takes."""
        return self.declared

    @property
    def values(self) -> dict[str, Any]:
        """Every parameter's value."""
        held = vars(self)
        return {name: held[name] for name in self.declared}

    @property
    def changes(self) -> dict[str, Any]:
        """The values that are not their parameter's default."""
        parameters = self.parameters
        return {name: now for name, now in self.values.items() if now != parameters[name].default}

    def parameter(self, name: str, /) -> Parameter:
        """One parameter's declaration, however its name is spelled."""
        parameters = self.parameters
        return (
            parameters.get(name) or parameters[choose(name, parameters, f"{self.name} parameter")]
        )

    @classmethod
    def declared_as(cls, role: Role) -> Parameter | None:
        """The parameter that this class declares with a role, if there is one."""
        return next((each for each in cls.declared.values() if each.role is role), None)

    def parameter_with(self, role: Role) -> Parameter | None:
        """The one of `parameters` that has a role, if there is one."""
        found = next((each for each in self.parameters.values() if each.role is role), None)
        return found and self.parameter_in_use(found.name)

    def parameter_in_use(self, name: str) -> Parameter:
        """A parameter's declaration or, if another was given instead of it, that one's."""
        parameter = self.parameter(name)
        for pair in self._pairs_of_alternatives():
            if parameter in pair:
                return next(each for each in pair if self.values[each.name] is not None)
        return parameter

    def value_of(self, parameter: Role | str) -> Any:
        """The value of any parameter that `replace` takes, or of the one with a role (or None)."""
        if not isinstance(parameter, Role):
            return self.values[self.parameter(parameter).name]
        found = self.parameter_with(parameter)
        return None if found is None else self.values[found.name]

    def replace(self, **changes: Any) -> Self:
        """A copy with some parameters changed, validated again.

        Example:
            >>> so.fate.Hide(skill=2, observers=2).replace(skill=4)
            fate.hide(skill=4, observers=[2])
        """
        declared = {each.name: each for each in map(self.parameter, changes)}
        return self.with_values(read_values(declared, changes, self.name))

    def with_values(self, values: Mapping[str, Any] | Iterable[tuple[str, Any]], /) -> Self:
        """`replace`, for values that their parameters have already read."""
        check = object.__new__(type(self))
        held = check.__dict__
        # A house rule may have cached something of its own here, which must not carry over.
        held.update(self.__dict__ if len(self.__dict__) == len(self.declared) else self.values)
        changes = dict(values)
        for pair in self._alternatives:  # giving one takes the other away
            if any(changes.get(each.name) is not None for each in pair):
                held.update({each.name: None for each in pair})
        held.update(changes)
        check._require_one_of_each_pair()
        check.validate()
        return check

    def _pairs_of_alternatives(self) -> Sequence[tuple[Parameter, Parameter]]:
        return self._alternatives

    def _require_one_of_each_pair(self) -> None:
        for usual, other in self._alternatives:
            given = [each for each in (usual, other) if vars(self)[each.name] is not None]
            if len(given) != 1:
                raise InputError(
                    f"{self.name} needs {usual.name} or {other.name}"
                    f"{', not both' if given else ''}. "
                    f"{usual.name}: {usual.help} {other.name}: {other.help}"
                )

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(
            f"A check is frozen. Use check.replace({name}=...) for a changed copy."
        )

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("A check is frozen.")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.values == self.values

    def __hash__(self) -> int:
        return hash((self.name, *self.values.values()))

    def __repr__(self) -> str:
        return f"{self.name}({keywords(self.changes)})"


def keywords(values: Mapping[str, Any]) -> str:
    """Values as Python keyword arguments."""
    plain = {name: list(each) if isinstance(each, tuple) else each for name, each in values.items()}
    return ", ".join(f"{name}={value!r}" for name, value in plain.items())
