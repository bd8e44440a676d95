"""Uses the workbench's Python as its script does, with no browser."""

import tomllib

from stealth_odds.workbench.session import Session


def fields_of(parts):
    for part in parts:
        yield from fields_of(part["parts"]) if "parts" in part else [part]


class Visitor:
    def __init__(self, text, tab, **view):
        self.session, self.text, self.opened = Session(), text, text
        self.view = {"tab": tab, **view}

    def replies(self):
        return self.session.replies("show", text=self.text, opened=self.opened, view=self.view)

    @property
    def fields(self):
        return list(fields_of(next(self.replies())["form"]))

    @property
    def blocks(self):
        replies = list(self.replies())
        mistakes = [each["mistake"] for each in replies if "mistake" in each]
        assert not mistakes, mistakes
        return {each["block"]["id"]: each["block"] for each in replies if "block" in each}

    @property
    def mistake(self):
        return next((each["mistake"] for each in self.replies() if "mistake" in each), None)

    @property
    def study(self):
        return tomllib.loads(self.text)

    def field(self, label, within=""):
        return next(x for x in self.fields if x["label"] == label and x["id"].startswith(within))

    def edit(self, field, value=""):
        (reply,) = self.session.replies(
            "edit", text=self.text, view=self.view, id=field["id"], value=value
        )
        return reply

    def use(self, label, value="", within=""):
        field = self.field(label, within)
        self.text = self.edit(field, value)["text"]
        self.view |= field["view"]
        return self
