"""What a check of a case found."""

from dataclasses import dataclass
from enum import StrEnum

from tracer_core.model.wording import count


class Result(StrEnum):
    """Worst first."""

    CHANGED = "changed"
    NOT_CHECKED = "not checked"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Finding:
    subject: str
    result: Result
    detail: str


@dataclass(frozen=True)
class Verification:
    head: str
    findings: tuple[Finding, ...]

    @property
    def result(self) -> Result:
        return next(result for result in Result if self.having(result))

    @property
    def worst_first(self) -> list[Finding]:
        return [finding for result in Result for finding in self.having(result)]

    @property
    def summary(self) -> str:
        changed, unchecked, unchanged = (len(self.having(result)) for result in Result)
        if changed:
            return f"Failed: {count(changed, 'change')} found."
        if unchecked:
            return f"Incomplete: {count(unchecked, 'item')} not checked, {unchanged:,} unchanged."
        return f"Passed: {count(unchanged, 'item')} checked, and nothing has changed."

    def having(self, result: Result) -> list[Finding]:
        return [finding for finding in self.findings if finding.result is result]
