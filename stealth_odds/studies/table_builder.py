"""Reads what a study says of a table, and builds its checks. Nothing is worked out here."""

from collections.abc import Container, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from stealth_odds.analysis.compare import compare
from stealth_odds.analysis.conversion.convert_cases import convert_cases
from stealth_odds.analysis.evaluation.evaluate import evaluate
from stealth_odds.analysis.profile import profile
from stealth_odds.analysis.results.as_result import survival_result
from stealth_odds.analysis.results.case_list import LABEL, CaseList
from stealth_odds.analysis.results.columns import (
    POINTS_SPENT,
    as_column,
    means_renamed,
    parameter_column,
)
from stealth_odds.analysis.results.result import AnalysisResult, Kind, make_result
from stealth_odds.analysis.sweep import sweep
from stealth_odds.analysis.varying.axes import sweep_axes
from stealth_odds.analysis.varying.fixed_values import is_replaced_by_party
from stealth_odds.analysis.varying.selection import middle
from stealth_odds.checks.account import Account, keyed, plain_setting
from stealth_odds.checks.catalog import Catalog
from stealth_odds.checks.challenge import Challenge
from stealth_odds.checks.parameters import Parameter, Role
from stealth_odds.checks.system_account import systems_account
from stealth_odds.errors import InputError, at
from stealth_odds.studies.analysis_options import ANALYSES, OF_A_HEIST, name_options, read_options
from stealth_odds.studies.cases.load import read_cases
from stealth_odds.studies.check_builder import ChallengeBuilder
from stealth_odds.studies.comparison import COMPARISON_PARAMETERS, compared_systems, comparison_axes
from stealth_odds.studies.dice_table import dice_result
from stealth_odds.studies.heist_builder import find_builder
from stealth_odds.studies.spec import CASE_FILE_KEYS, TableSpec
from stealth_odds.studies.table import StudyTable
from stealth_odds.words import choose, listing, spelling

Fields = dict[str, Any]  # those of a StudyTable that depend on its kind


def read_table(spec: TableSpec, catalog: Catalog, study: Path) -> StudyTable:
    """A table that is ready to be worked out. Its case table is looked for beside the `study`."""
    place = f"{study}: {'heist' if spec.name in catalog.heists else 'table'} {spec.name!r}"
    with at(place):
        heist = _heist_named_in(spec, catalog)
    if heist not in ("", spec.name):
        place += f": heist {heist!r}"
    with at(place):
        fields = _fields(spec, catalog, study.parent)
    return StudyTable(
        name=spec.name,
        title=spec.title or spec.name,
        place=place,
        heist=heist,
        spec=spec,
        caveat=_what_the_party_replaces(fields.get("base"), spec),
        **fields,
    )


def _what_the_party_replaces(base: Challenge | None, spec: TableSpec) -> str:
    """A rating beside a party is allowed, but must not pass unremarked."""
    sneak = base and base.base_check.declared_as(Role.SNEAK)
    if not (base and sneak and spelling(sneak.name) in map(spelling, spec.set)):
        return ""
    if not is_replaced_by_party(base, sneak.name, base.base_check.value_of(sneak.name)):
        return ""
    return f"The {sneak.name} in set is not used where a party's ratings take its place."


def _heist_named_in(spec: TableSpec, catalog: Catalog) -> str:
    if spec.heist is not None:
        return choose(spec.heist, catalog.heists, "heist")
    return next(
        (name for name in catalog.heists if spelling(name) == spelling(spec.check or "")), ""
    )


def _fields(spec: TableSpec, catalog: Catalog, folder: Path) -> Fields:
    analysis = "" if spec.analysis is None else choose(spec.analysis, ANALYSES, "analysis")
    if spec.dice is not None:
        return _dice(spec)
    if spec.compare is not None:
        return _comparison(spec, catalog, spec.compare)
    if analysis == "profile":
        return _profile(spec, catalog)
    builder, fixed = _builder_and_fixed(spec, catalog)
    if spec.cases is not None:
        how = {key: getattr(spec, key) for key in CASE_FILE_KEYS}
        cases = read_cases(folder / spec.cases, builder, fixed, **how)
        fields = _cases(cases, builder, fixed)
        return (
            fields | _conversion(cases, spec, catalog, fields["in_force"]) if analysis else fields
        )
    if analysis in OF_A_HEIST and not builder.heist_name:
        raise InputError(f'{analysis} is about one of the [[heists]], as in heist = "museum".')
    axes = builder.read_axes(spec.vary)
    base = builder.build_base(fixed, axes)
    sweep_axes(base, axes)  # refuses an axis that would reach no roll
    fields = {
        "work_out": partial(_survival, base)
        if spec.survival
        else partial(sweep.result, base, **axes),
        "in_force": base.settings_in_force(varied=axes),
        "base": base,
        "axes": axes,
        "parameters": _parameters_among(builder, axes),
    }
    return fields | _analysis(analysis, base, builder, spec, catalog) if analysis else fields


def _builder_and_fixed(
    spec: TableSpec, catalog: Catalog
) -> tuple[ChallengeBuilder, dict[str, Any]]:
    """A builder for the check or heist that a table names, and its values in `set` and `scene`."""
    if (name := spec.heist or spec.check) is None:
        raise InputError(
            'It needs a check, as in check = "wod.sneak", a heist, dice, or compare = {}.'
        )
    given = spec.set | (spec.scene or {})
    builder = find_builder(catalog, name, given, always_scene=spec.scene is not None)
    fixed, scene = builder.read(spec.set), builder.read(spec.scene or {})
    if both := sorted(fixed.keys() & scene.keys()):
        raise InputError(f"{listing(both)} is in both set and scene.")
    return builder, fixed | scene


def _parameters_among(builder: ChallengeBuilder, names: Container[str]) -> dict[str, Parameter]:
    return {name: each for name, each in builder.parameters.items() if name in names}


def _options_account(owner: str, options: Mapping[str, Any]) -> Account:
    """The options of an analysis or a comparison, as the study gives them."""
    return keyed((f"{owner}.{x}", plain_setting(x, options[x], "option")) for x in options)


def _dice(spec: TableSpec) -> Fields:
    given = {"dice": spec.dice, "dialect": spec.dialect}
    given |= {f"set.{name}": value for name, value in spec.set.items()}
    # Pages need not list these, since each formula's meaning says them.
    settings = ((x, plain_setting(x, given[x], "table")._replace(topic="")) for x in given)
    return {"work_out": partial(dice_result, spec), "in_force": keyed(settings)}


def _cases(cases: CaseList, builder: ChallengeBuilder, fixed: Mapping[str, Any]) -> Fields:
    first, parameters = cases.guarded().checks[0], _parameters_among(builder, cases.columns)
    has_prices = any(x.prices for x in _parameters_among(builder, {*parameters, *fixed}).values())
    if builder.heist_name:  # an empty cell keeps the heist's own value
        in_force = builder.build(fixed).settings_in_force()
    else:
        in_force = first.settings_in_force(varied=cases.columns)
    return {
        "work_out": partial(_odds_of_cases, cases, parameters, has_prices),
        "in_force": in_force,
        "base": first,
        "listed_checks": cases.checks,
        "parameters": parameters,
    }


def _conversion(cases: CaseList, spec: TableSpec, catalog: Catalog, in_force: Account) -> Fields:
    given = name_options("convert", spec.options)
    if "top" in given:
        raise InputError("top has no effect on cases, which get one match each. Leave it out.")
    system = catalog.system(given["to"])
    options = read_options("convert", given, cases.guarded().checks[0], catalog)
    options["to"] = system
    return {
        "work_out": partial(convert_cases.result, cases, **options),
        "in_force": in_force | _options_account("convert", given) | systems_account([system]),
        "systems": (system,),
    }


def _comparison(spec: TableSpec, catalog: Catalog, given: Mapping[str, Any]) -> Fields:
    axes = comparison_axes(given, catalog)
    systems = compared_systems(catalog, axes.pop("systems", None), spec.set)
    in_force = systems_account(systems)
    if isinstance(conditions := axes.get("conditions"), Mapping):
        in_force |= _options_account("compare", {"conditions": conditions})
    return {
        "work_out": partial(compare.result, systems, **axes),
        "in_force": in_force,
        "axes": axes,
        "systems": tuple(systems),
        "parameters": COMPARISON_PARAMETERS,
    }


def _profile(spec: TableSpec, catalog: Catalog) -> Fields:
    if {"check", "heist", "scene"} & {*spec.given}:
        raise InputError('A profile is of whole systems: options = { systems = ["wod", "fate"] }.')
    options = name_options("profile", spec.options)
    systems = compared_systems(catalog, options.pop("systems", None), spec.set)
    tier = options.get("tier") or middle(systems)
    return {
        "work_out": partial(profile.result, systems, **options),
        "in_force": systems_account(systems) | _options_account("profile", options),
        "listed_checks": [system.encounter(tier, tier) for system in systems],
        "systems": tuple(systems),
    }


def _analysis(
    analysis: str, base: Challenge, builder: ChallengeBuilder, spec: TableSpec, catalog: Catalog
) -> Fields:
    given = name_options(analysis, spec.options)
    options, systems = read_options(analysis, given, base, catalog), []
    solved = [spelling(options["parameter"])] if analysis == "solve" else []
    parameters = _parameters_among(builder, solved)
    if analysis == "convert":
        options["to"] = system = catalog.system(options["to"])
        sides = {"skill": system.sneak_parameter, "observers": system.observer_parameter}
        systems, parameters = [system], {name: each for name, each in sides.items() if each}
    own = _options_account(analysis, given) | systems_account(systems)
    return {
        "work_out": partial(ANALYSES[analysis].result, base, **options),
        "in_force": base.settings_in_force() | own,
        "systems": tuple(systems),
        "parameters": parameters,
    }


# What works a table out, once it is asked for.


def _survival(base: Challenge) -> AnalysisResult:
    with at(f"In {base!r}"):
        return survival_result(base)


def _odds_of_cases(
    cases: CaseList, parameters: Mapping[str, Parameter], has_prices: bool
) -> AnalysisResult:
    checks = cases.checks
    cells = {name: as_column(values) for name, values in cases.columns.items()}
    if has_prices and any(costs := [check.points_spent() for check in checks]):
        cells[POINTS_SPENT] = as_column(costs)
    odds = means_renamed(evaluate(checks, len(checks)), {*cells, *cases.notes})
    return make_result(
        Kind.CASES,
        cases.with_notes(cells | odds),
        keys=[LABEL] if cases.labels_differ else cases.columns,
        columns=cases.note_columns | {name: parameter_column(p) for name, p in parameters.items()},
        caveats=cases.caveats,
        check=checks[0],
    )
