"""A study in a link's fragment: "v1.", and then JSON, compressed with zlib, in URL-safe base64.

People keep links, so every version that has been released must go on opening.
"""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from pydantic import BaseModel, ValidationError

from stealth_odds import limits
from stealth_odds.errors import InputError

VERSION = 1

_DAMAGED = (
    "This link is damaged, or was cut short on its way. Ask for it again, or for the study's file."
)
_MOST_UNPACKED = 16 * limits.WORKBENCH_CHARACTERS  # bytes, for two studies with any characters


class Link(BaseModel):
    """A study's text, and the tab that its sender was looking at."""

    study: str
    tab: str = ""
    before: str = ""  # in an answer to a link, the study that had been sent


def fragment_of(link: Link) -> str:
    """What follows the # in a link."""
    require_small(link.study)
    packed = urlsafe_b64encode(
        zlib.compress(link.model_dump_json(exclude_defaults=True).encode(), 9)
    ).decode()
    fragment = f"v{VERSION}.{packed.rstrip('=')}"
    if len(fragment) > limits.LINK_CHARACTERS:
        raise InputError("This study is too long for a link. Save it, and send the file.")
    return fragment


def read_fragment(fragment: str) -> Link:
    """What a link holds. A full stop or a bracket that a message put after it is ignored."""
    if len(fragment) > limits.LINK_CHARACTERS:
        raise InputError(
            f"This link is too long: the limit is {limits.LINK_CHARACTERS:,} characters."
        )
    if not (found := re.fullmatch(r"v(\d{1,6})\.([\w-]*)[.,;:!?)\]>\"']*", fragment, re.ASCII)):
        raise InputError(_DAMAGED)
    if int(found[1]) > VERSION:
        raise InputError("This link was made by a newer workbench. Reload the page to get that.")
    unpacker = zlib.decompressobj()
    try:
        unpacked = unpacker.decompress(urlsafe_b64decode(found[2] + "=="), _MOST_UNPACKED)
        link = Link.model_validate_json(unpacked) if unpacker.eof else None
    except (ValueError, zlib.error, ValidationError):
        raise InputError(_DAMAGED) from None
    if link is None:
        raise _too_long() if len(unpacked) == _MOST_UNPACKED else InputError(_DAMAGED)
    require_small(link.study)
    require_small(link.before)
    return link


def require_small(text: str) -> None:
    """Refuses a study that is too long to edit while its odds are worked out."""
    if len(text) > limits.WORKBENCH_CHARACTERS:
        raise _too_long()


def _too_long() -> InputError:
    return InputError(
        f"This study is too long: the workbench takes {limits.WORKBENCH_CHARACTERS:,} characters."
    )
