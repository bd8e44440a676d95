"""The rolls that dice and groups stand for, once every number in them is known."""

from typing import Any, NamedTuple

import numpy as np

from stealth_odds.dice.interning import cached
from stealth_odds.dice.notation.parts import ExplosionKind
from stealth_odds.dice.notation.scoring import FACE_VALUE, Scoring
from stealth_odds.dice.pools import d, exploding, highest, lowest, pool, total
from stealth_odds.dice.roll import Die, Roll, constant, exploding_with
from stealth_odds.errors import InputError

Values = tuple[int, ...]


class Selection(NamedTuple):
    """Which dice count: `number` of the highest or the lowest, or with `drop` all but those.

    `rising` says that higher dice are worth more; they are worth less under a target like `<=2`.
    """

    number: int
    high: bool
    drop: bool
    rising: bool


@cached
def result(dice: tuple[Roll, ...], selection: Selection | None, scoring: Scoring) -> Roll:
    """What the selected dice are worth together. The dice may be unlike."""
    scored = [scoring.of_die(die) for die in dice]
    if selection is None:
        return total(*scored)
    keep = len(dice) - selection.number if selection.drop else selection.number
    if keep <= 0:
        return constant(0)
    if keep >= len(dice):
        return total(*scored)
    keeps_high_dice = selection.high != selection.drop
    keeps_best = keeps_high_dice == selection.rising
    if scoring.target and not scoring.cancel + scoring.double:
        # Each die is worth 0 or 1, so the number of successes settles it, with no ranking.
        if keeps_best:
            return total(*scored).map(np.minimum, keep)
        return total(*scored).map(_excess_over, len(dice) - keep)
    return highest(*scored, keep=keep) if keeps_best else lowest(*scored, keep=keep)


def result_of_numbers(numbers: list[int], selection: Selection | None, scoring: Scoring) -> int:
    """`result` with no dice, as in `max(skill,1)`. It stays a number, so it can size a pool."""
    if selection:
        ranked = sorted(numbers, reverse=selection.high)
        numbers = ranked[selection.number :] if selection.drop else ranked[: selection.number]
    return sum(map(scoring.of_face, numbers))


@cached
def exploded(first: Roll, faces: Values, on: Values, kind: ExplosionKind, scoring: Scoring) -> Roll:
    """What a die is worth, with the extra dice that it leads to. `first` is its first throw."""
    if kind.is_open_ended:
        further = d(faces) if kind is ExplosionKind.OPEN_ENDED else exploding(faces)
        return first.then(_open_ended, faces[0], faces[-1], further)
    if isinstance(first, Die) and set(on).isdisjoint(first.faces):
        return scoring.of_die(first)
    extra = extra_dice(faces, on, kind, scoring)
    if first is d(faces) and kind in (ExplosionKind.EXTRA, ExplosionKind.COMPOUND):
        return extra
    return first.then(_with_extra, frozenset(on), extra, scoring)


def extra_dice(faces: Values, on: Values, kind: ExplosionKind, scoring: Scoring) -> Roll:
    """What all the throws are worth that one exploding face leads to."""
    if kind is ExplosionKind.ONCE:
        return scoring.of_die(d(faces))
    return _chain(faces, on, scoring, penalty=1 if kind is ExplosionKind.PENETRATE else 0)


def _open_ended(face: int, lowest: int, highest: int, further: Roll) -> Roll | int:
    if face == highest:
        return face + further
    return face - further if face == lowest else face


def _chain(faces: Values, on: Values, scoring: Scoring, penalty: int) -> Roll:
    """A die that is thrown until it misses the faces `on`, each throw counting `penalty` less."""
    if scoring == FACE_VALUE and not penalty:
        return exploding(faces, on)
    stop = tuple(scoring.of_face(face - penalty) for face in faces if face not in on)
    again = tuple(scoring.of_face(face - penalty) for face in on)
    if min(again) < 0:
        raise InputError("A die cannot explode on a face that counts for less than 0.")
    return exploding_with(stop, again)


def _with_extra(face: int, on: frozenset[int], extra: Roll, scoring: Scoring) -> Roll | int:
    return extra + scoring.of_face(face) if face in on else scoring.of_face(face)


# Under a limit, or where only kept dice explode, what happens to one die depends on the others. So
# these rolls first find how many dice show the faces in question, and then what each die shows.


def with_limited_rerolls(
    count: int, faces: Values, on: Values, limit: int, selection: Selection | None, scoring: Scoring
) -> Roll:
    """The result of dice of which at most `limit` are rerolled, once each."""
    return _matches(count, faces, on).then(_rerolled, count, faces, on, limit, selection, scoring)


def _rerolled(
    matches: int,
    count: int,
    faces: Values,
    on: Values,
    limit: int,
    selection: Selection | None,
    scoring: Scoring,
) -> Roll:
    rerolled = min(matches, limit)
    standing = _dice_showing(count - rerolled, matches - rerolled, faces, on)
    return result(standing + (d(faces),) * rerolled, selection, scoring)


@cached
def with_limited_explosions(
    count: int, faces: Values, on: Values, limit: int, kind: ExplosionKind, scoring: Scoring
) -> Roll:
    """The result of dice that add at most `limit` extra dice between them."""
    if count == 0 or limit == 0:
        return pool(count, scoring.of_die(d(faces)))
    return _matches(count, faces, on).then(_exploded, count, faces, on, limit, kind, scoring)


def _exploded(
    matches: int,
    count: int,
    faces: Values,
    on: Values,
    limit: int,
    kind: ExplosionKind,
    scoring: Scoring,
) -> Roll:
    extras = min(matches, limit)
    limit_left = 0 if kind is ExplosionKind.ONCE else limit - extras
    return total(
        result(_dice_showing(count, matches, faces, on), None, scoring),
        with_limited_explosions(extras, faces, on, limit_left, kind, scoring),
    )


def kept_then_exploded(
    count: int, faces: Values, on: Values, selection: Selection, scoring: Scoring
) -> Roll:
    """The result of dice of which only the kept ones explode. `on` are their highest faces."""
    return _matches(count, faces, on).then(_kept_and_extras, count, faces, on, selection, scoring)


def _kept_and_extras(
    matches: int, count: int, faces: Values, on: Values, selection: Selection, scoring: Scoring
) -> Roll:
    exploding_kept = result_of_numbers(
        [1] * matches + [0] * (count - matches), selection, FACE_VALUE
    )
    return total(
        result(_dice_showing(count, matches, faces, on), selection, scoring),
        pool(exploding_kept, _chain(faces, on, scoring, penalty=0)),
    )


def _matches(count: int, faces: Values, on: Values) -> Roll:
    """How many of the dice show one of the faces `on`."""
    return pool(count, d([int(face in on) for face in faces]))


def _dice_showing(count: int, matches: int, faces: Values, on: Values) -> tuple[Roll, ...]:
    """Dice of which exactly `matches` are known to show one of the faces `on`."""
    matching = (d(on),) * matches
    if matches == count:
        return matching
    return matching + (d([face for face in faces if face not in on]),) * (count - matches)


# When only the top face explodes, `count` dice end as some top faces and exactly `count` others,
# and what the others show does not depend on how many top faces there were.


def selected_among_extras(
    count: int, faces: Values, selection: Selection, scoring: Scoring
) -> Roll:
    """The result of dice whose top face adds a die, which may be kept or dropped like any other.

    It does not cover dropping the highest.
    """
    top_faces = pool(count, exploding(faces, target=faces[-1]))
    if selection.drop:
        tops_kept = top_faces.map(_excess_over, max(0, selection.number - count))
        others = result((d(faces[:-1]),) * count, selection, scoring)
        return total(tops_kept * scoring.of_face(faces[-1]), others)
    most_tops_kept = selection.number if selection.high else max(0, selection.number - count)
    tops_kept = top_faces.map(np.minimum, most_tops_kept)
    return tops_kept.then(_kept_beside_tops, count, faces, selection, scoring)


def _kept_beside_tops(
    tops: int, count: int, faces: Values, selection: Selection, scoring: Scoring
) -> Roll:
    rest = selection._replace(number=selection.number - tops)
    return result((d(faces[:-1]),) * count, rest, scoring) + tops * scoring.of_face(faces[-1])


def _excess_over(count: Any, threshold: int) -> Any:
    return np.maximum(count - threshold, 0)
