"""A declared system's rules in sentences with no formulas, which show how its keys were read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from stealth_odds.checks.homebrew.expression_words import Phrases, ordinal
from stealth_odds.checks.homebrew.expressions import Expression
from stealth_odds.checks.homebrew.inner_keys import Threshold
from stealth_odds.checks.homebrew.named_dice import faces_in_words
from stealth_odds.checks.homebrew.push_keys import PushKeys
from stealth_odds.checks.homebrew.sides import Side
from stealth_odds.checks.parameters import Parameter
from stealth_odds.dice.notation.parts import Dice, NamedValue, written_faces, written_number
from stealth_odds.dice.notation.wording import describe, dice_thrown, for_players
from stealth_odds.words import capital, listing, quoted, spaced

TIE_WORDS = {
    "sneak": "A tie goes to the sneak.",
    "observer": "A tie goes to the guard.",
    "reroll": "A tie is rerolled.",
}
_WINNER_WORDS = {
    "margin": "whoever succeeds by more",
    "high_roll": "the higher roll",
    "low_roll": "the lower roll",
    "high_target": "the higher target",
}
_BOTH_FAIL_WORDS = {
    "noticed": "A sneak who fails is noticed, whatever the guards roll.",
    "hidden": "If both fail, the sneak stays hidden.",
    "margin": "If both fail, whoever fails by less wins.",
}
_MOST_FACES = 20  # of a die whose faces are listed with what each is worth


def rules_in_words(
    sneak: Side,
    opposition: Side | None,
    parameters: Mapping[str, Parameter],
    ties: str | None,
) -> Iterator[str]:
    """A sentence for each rule. With no `ties`, they leave open who wins one."""
    ours = _SideInWords(sneak, parameters)
    theirs = _SideInWords(opposition, parameters) if opposition else None
    yield from ours.throw()
    yield from ours.counts()
    yield from ours.total()
    if theirs and theirs.side.is_rated and (sneak.rolls_under or not theirs.is_a_number):
        yield from theirs.throw()
        yield from theirs.total()
    if sneak.rolls_under:
        yield from _rolling_under(ours, theirs)
        yield from [TIE_WORDS[ties]] if ties else []
    elif theirs:
        yield _what_to_beat(ours, theirs, ties)
    game = sneak.game
    who = "Either side" if sneak.rolls_under and opposition else "The sneak"
    for verb, test in ("fails", game.always_fails), ("succeeds", game.always_succeeds):
        if test is not None:
            yield f"{who} always {verb} if {ours.test(test)}."
    if game.push:
        yield f"A failure is pushed once, at no cost: {ours.push(game.push)}."
    yield from _results(ours, "exceptional", "success", game.exceptional)
    yield from _results(ours, "dramatic_failure", "failure", game.dramatic)
    for name, test in game.marks.items():
        yield f"Hidden or not, the result is marked {quoted(name)} if {ours.test(test)}."


def push_in_words(sneak: Side, parameters: Mapping[str, Parameter], keys: PushKeys) -> str:
    """A clause on what a spend throws again."""
    return _SideInWords(sneak, parameters).push(keys)


class _SideInWords:
    """What one side throws, counts and tests."""

    def __init__(self, side: Side, parameters: Mapping[str, Parameter]) -> None:
        self.side, self.game = side, side.game
        names = ("skill", "modifier") if side.is_sneak else ("observers", "observer_modifier")
        rating, modifier = (parameters[x].wording.noun if x in parameters else "0" for x in names)
        nouns = dict.fromkeys(["skill", "observer", "rating"], rating)
        nouns |= dict.fromkeys(["modifier", "observer_modifier"], modifier)
        self.phrases = Phrases(side.game, nouns)
        # Both sides share the levels and sure results of a game that rolls under.
        own = {"skill": "its own rating", "rating": "its own rating", "modifier": "its modifier"}
        self._either = Phrases(side.game, nouns | own if side.rolls_under else nouns)

    @property
    def roll(self) -> str:
        """Its formula."""
        return describe(for_players(self.side.formula.parsed, self.phrases.nouns))

    @property
    def is_a_number(self) -> bool:
        """Whether it is only something to reach, with nothing to throw or work out."""
        return not (self.side.formula.dice or self.side.total)

    def natural(self, number: int, beyond: str) -> str:
        """As in "natural 3 or less", but "natural 2" where plain dice show no less."""
        formula = self.side.natural_formula or self.side.formula
        dice = formula.dice
        if len(dice) == 1 and dice[0] in formula.terms and _only_adds_up(dice[0]):
            count = written_number(dice[0].keep.number if dice[0].keep else dice[0].count)
            faces = written_faces(dice[0].sides)
            if count and faces and number == count * faces[0 if beyond == "or less" else -1]:
                return f"natural {number}"
        return f"natural {number} {beyond}"

    @property
    def _changes_dice(self) -> bool:
        return any(each.rerolls or each.minimum or each.maximum for each in self.side.formula.dice)

    def test(self, text: str) -> str:
        """One of the game's tests."""
        return self._either.test(self.side.read("", text, [*self.side.known, "margin", "best"]))

    def throw(self) -> Iterator[str]:
        side = self.side
        who = "The sneak" if side.is_sneak else "Each guard"
        if not side.formula.dice:
            yield f"{who} throws no dice, and has {self.roll}."
        elif side.total is None or side.used & {"roll", "natural"} or self._changes_dice:
            yield f"{who}'s roll is {self.roll}."
        else:
            groups = (for_players(each, self.phrases.nouns) for each in side.formula.dice)
            thrown = (dice_thrown(x) if isinstance(x, Dice) else describe(x) for x in groups)
            yield f"{who} throws {listing(thrown)}."
        for name, faces in self.game.dice.items() if side.is_sneak else ():
            yield f"The faces of the {spaced(name)} die are: {faces_in_words(faces)}."
        if side.is_sneak and side.natural_formula:
            yield f"The natural roll is {side.natural_formula.meaning}, with nothing added."

    def counts(self) -> Iterator[str]:
        for name, count in self.game.counts.items():
            face = self.side.faces[name]
            dice = self._dice([count.among] if count.among else [])
            if face.is_test and not count.highest:
                what = f"counts {dice} {self.phrases.dice_passing(face)}"
            elif count.highest and face.text == "face":
                what = f"is the highest face among {dice}"
            else:
                how = "is the most that one of {} is worth" if count.highest else "adds up {}"
                what = f"{how.format(dice)}, where a die is worth {self._worth(face, count.among)}"
            cap = self.side.caps.get(name)
            limit = f", up to {self.phrases.number(cap)}" if cap else ""
            yield f"Here {quoted(self.game.label_of(name))} {what}{limit}."

    def total(self) -> Iterator[str]:
        if self.side.total:
            whose = "The sneak's" if self.side.is_sneak else "A guard's"
            label = self.game.labels.get("total")
            name = f"total, called {quoted(label)}," if label else "total"
            yield f"{whose} {name} is {self.phrases.number(self.side.total)}."

    def push(self, keys: PushKeys) -> str:
        """A clause on what is thrown again."""
        nouns = self.phrases.nouns
        steps = [f"{nouns[x]} rises by {more}, which adds dice" for x, more in keys.add.items()]
        if keys.reroll is not False:
            dice = f"all {self._dice(keys.among)}"
            known = [*self.side.known, "face", "among"]
            if keys.reroll is not True:
                test = self.side.read("", keys.test(self.game.symbols), known)
                dice += f" {self.phrases.dice_passing(test)}"
            steps.append(f"{dice} are thrown again")
            if keys.up_to:
                most = self.phrases.number(self.side.read("", keys.up_to, known))
                steps[-1] += f" (up to {most} of them, lowest first)"
        steps.append(f"the {keys.keep} throw stands")
        barred = f". That is not allowed if {self.test(keys.unless)}" if keys.unless else ""
        return ", and ".join(steps) + barred

    def _dice(self, places: Sequence[int]) -> str:
        """The dice at some places in its formula, or all of them."""
        return listing(map(self._group, places)) or "the dice"

    def _group(self, place: int) -> str:
        count = self.side.formula.dice[place - 1].count
        if isinstance(count, NamedValue) and count.name in self.game.parameters:
            return f"the {quoted(self.game.label_of(count.name).removesuffix(' dice'))} dice"
        return f"the dice of {ordinal(place, 'group')}"

    def _worth(self, face: Expression, among: int | None) -> str:
        """What a die adds to a count: "1 on 6 or 7; 2 on 8", if its faces are few and known."""
        dice = self.side.formula.dice
        sizes = [written_faces(x.sides) for x in (dice[among - 1 : among] if among else dice)]
        if face.names != {"face"} or not all(0 < len(each) <= _MOST_FACES for each in sizes):
            return self.phrases.number(face)
        faces_by_worth: dict[int, list[int]] = {}
        for each in sorted(set().union(*sizes)):
            faces_by_worth.setdefault(int(face.number({"face": each})), []).append(each)
        faces_by_worth.pop(0, None)
        worths = (f"{x} on {listing(faces, 'or')}" for x, faces in faces_by_worth.items())
        return "; ".join(worths) or "nothing"


def _only_adds_up(dice: Dice) -> bool:
    """Whether its result is the sum of a stated number of faces."""
    is_changed = dice.explosion or dice.successes or dice.minimum or dice.maximum
    return not (is_changed or (dice.keep and dice.keep.drop))


def _what_to_beat(sneak: _SideInWords, opposition: _SideInWords, ties: str | None) -> str:
    ours, is_rated = "total" if sneak.side.total else "roll", opposition.side.is_rated
    if ties is None and sneak.game.ties is None:
        ties = "sneak"  # the game has no choice of tie rule
    opening = "To stay hidden"
    goal = f"every guard's {'total' if opposition.side.total else 'roll'}"
    if not is_rated or opposition.is_a_number:
        opening = "No guard rolls. To stay hidden" + " from a guard" * is_rated
        goal = opposition.roll
    verb = "equal or beat" if ties == "sneak" else "beat"
    tie = "" if ties in (None, "sneak") else f" {TIE_WORDS[ties]}"
    return f"{opening}, the sneak's {ours} must {verb} {goal}.{tie}"


def _rolling_under(sneak: _SideInWords, guard: _SideInWords | None) -> Iterator[str]:
    game = sneak.game
    for who, each in ("The sneak", sneak), ("A guard", guard):
        if each and each.side.under:
            target = each.phrases.number(each.side.under)
            yield f"{who} succeeds by rolling no more than a target, which is {target}."
    for name, test in game.levels.items():
        yield f"A success reaches the level {quoted(spaced(name))} if {sneak.test(test)}."
    if game.observer is None:
        yield "No guard rolls, and a sneak who succeeds stays hidden."
        return
    yield "The sneak stays hidden by beating every guard, and a success beats a failure."
    order = ["the higher level"] if game.levels else []
    if game.winner in _WINNER_WORDS:
        order.append(_WINNER_WORDS[game.winner])
    if order:
        yield f"If both succeed, the winner is {', and then '.join(order)}."
    else:
        yield "If both succeed, it is a tie."
    yield _BOTH_FAIL_WORDS[game.both_fail]


def _results(
    sneak: _SideInWords, outer: str, plain: str, thresholds: Iterable[Threshold]
) -> Iterator[str]:
    """What the results on one side of the contest are called: the outer degree, then the plain."""
    game, is_win = sneak.game, plain == "success"
    how = "staying hidden" if is_win else "being noticed"
    first, *others = game.outcomes_of(outer)
    name = quoted(spaced(outer) if others else first)
    causes = [x for each in thresholds for x in _causes(sneak, each, name, is_win=is_win)]
    yield from causes
    if causes and others:
        yield from _finer(sneak, outer, "such a result")
    if plain in game.outcomes:
        yield from _finer(sneak, plain, f"otherwise, {how}" if causes else how)


def _finer(sneak: _SideInWords, degree: str, subject: str) -> Iterator[str]:
    *tested, (rest, _) = sneak.game.outcomes_of(degree).items()
    names = [f"{quoted(name)} if {sneak.test(test)}" for name, test in tested]
    yield f"{capital(subject)} is called {', or else '.join([*names, quoted(rest)])}."


def _causes(sneak: _SideInWords, way: Threshold, name: str, *, is_win: bool) -> Iterator[str]:
    """A sentence for each way to reach the outer degree of this name."""
    rolls_under = sneak.side.rolls_under
    beyond = "or more" if is_win != rolls_under else "or less"
    how = "Staying hidden" if is_win else "Being noticed"
    good, bad = ("Succeeding", "Failing") if rolls_under else ("Winning", "Losing")
    if way.margin is not None:
        yield f"{good if is_win else bad} by {way.margin} or more counts as {name}."
    if way.total is not None:
        yield f"{how} with a total of {way.total} {beyond} counts as {name}."
    if way.natural is not None:
        natural = sneak.natural(way.natural, beyond)
        if way.automatic:
            effects = ("succeeds", "fails") if rolls_under else ("wins", "loses")
            yield f"A {natural} always {effects[not is_win]}, and counts as {name}."
        else:
            yield f"{how} with a {natural} counts as {name}."
    if way.when is not None:
        yield f"{how} counts as {name} if {sneak.test(way.when)}."
