"""The house rules of power-transfer, for tables that read its rules differently."""

from typing import NamedTuple


class House(NamedTuple):
    last_pip: bool = False
    enter_24: bool = False
    free_tandem: bool = False
    free_pass: bool = False
    declared_answers: bool = False

    @property
    def names(self) -> list[str]:
        return [name for name, on in zip(HOUSE_RULES, self, strict=True) if on]


HOUSE_RULES = tuple(field.replace("_", "-") for field in House._fields)
