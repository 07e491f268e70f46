"""The house rules of power-transfer, for tables that read its rules differently."""

from collections.abc import Collection
from typing import NamedTuple


class House(NamedTuple):
    last_pip: bool = False
    enter_24: bool = False
    free_tandem: bool = False
    free_pass: bool = False
    declared_answers: bool = False

    @classmethod
    def of(cls, names: Collection[str | None]) -> "House":
        return cls(*[name in names for name in HOUSE_RULES])

    @property
    def names(self) -> list[str]:
        return [name for name, on in zip(HOUSE_RULES, self, strict=True) if on]


HOUSE_RULES = tuple(field.replace("_", "-") for field in House._fields)
