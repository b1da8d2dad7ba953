"""Events on stdout, as JSON or as plain words."""

import sys
from collections.abc import Sequence

import click

from ishara.core.events import Event, Word
from ishara.core.view import View
from ishara.outputs.privacy import disclose, stream_detail
from ishara.tools.cli.group import print_json


class Printer:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._detail = stream_detail(sys.stdout)

    def publish(self, events: Sequence[Event], view: View) -> None:
        for event in events:
            if self._as_json:
                print_json(disclose(event, self._detail))
            elif isinstance(event, Word) and (text := disclose(event, self._detail).get("text")):
                click.echo(text)

    def close(self) -> None:
        pass
