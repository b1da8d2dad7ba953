"""Finds typing mistakes in a settings table, and the nearest thing that would be right."""

import difflib
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.inspect import LiteralType, StructType, Type, UnionType, type_info


def nearest(word: str, choices: Iterable[str]) -> str:
    return difflib.get_close_matches(word.lower(), list(choices), n=1, cutoff=0)[0]


def find_mistakes(table: dict[str, Any], schema: type) -> Iterator[str]:
    known = dict(_keys(type_info(schema)))
    yield from _mistakes(table, "", known)


def _keys(kind: Type, prefix: str = "") -> Iterator[tuple[str, Type]]:
    if isinstance(kind, StructType):
        for field in kind.fields:
            # TOML has no null, so of `X | None` only X can be written.
            yield (
                prefix + field.encode_name,
                field.type.types[0] if isinstance(field.type, UnionType) else field.type,
            )
            yield from _keys(field.type, f"{prefix}{field.encode_name}.")


def _mistakes(table: dict[str, Any], prefix: str, known: dict[str, Type]) -> Iterator[str]:
    for name, value in table.items():
        kind = known.get(prefix + name)
        if kind is None:
            yield f"unknown key '{prefix}{name}': did you mean {_nearest_key(prefix, name, known)}?"
        elif isinstance(kind, StructType) and isinstance(value, dict):
            yield from _mistakes(value, f"{prefix}{name}.", known)
        elif isinstance(kind, LiteralType) and value not in kind.values:
            choices = ", ".join(map(repr, kind.values))
            hint = (
                f"did you mean {nearest(value, map(str, kind.values))!r}? It takes"
                if _all_text(value, kind)
                else "use"
            )
            yield f"{prefix}{name} cannot be {value!r}: {hint} one of {choices}."


def _all_text(value: object, kind: LiteralType) -> bool:
    return all(isinstance(each, str) for each in (value, *kind.values))


def _nearest_key(prefix: str, name: str, known: dict[str, Type]) -> str:
    siblings = [key.removeprefix(prefix) for key in known if key.rpartition(".")[0] == prefix.rstrip(".")]
    elsewhere = [key for key in known if key.rpartition(".")[2] == name]
    close = difflib.get_close_matches(name.lower(), siblings, n=1, cutoff=0.8)
    if elsewhere and not close:  # spelled rightly, but under the wrong heading
        return f"'{elsewhere[0]}'" + ("" if "." in elsewhere[0] else ", above the first [table]")
    # A key is most often mistyped by leaving off its unit.
    with_unit = [key for key in siblings if key.startswith(f"{name.lower()}_")]
    return f"'{prefix}{nearest(name, with_unit or siblings)}'"
