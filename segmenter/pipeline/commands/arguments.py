"""Reading a command's arguments, with mistakes in one line."""

import argparse
from typing import NoReturn

from segmenter.errors import InputError


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None) -> None:
        super().__init__(f"segmenter {command}", description=description)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")
