"""Running a custom price script as the provider does: no arguments, one line in, ten seconds."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import current_thread, main_thread
from typing import IO

from akash_sim.inputs.facts import Facts
from akash_sim.inputs.helm import BY_SCRIPT, OVERCOMMITS, SCALES, STRATEGY, VARIABLES
from akash_sim.inputs.pricing import scale_settings
from akash_sim.inputs.provider import bid_deposit
from akash_sim.model.finding import Code, Finding, InputError
from akash_sim.model.provider import SCRIPT_SECONDS, ScriptCall, ScriptResult

MAX_OUTPUT = 2**20
NOBODY = "akash1qqqqqqqqqqqqqqqqqqqqqqqqqqqqqqqq7cdc78"  # the address of twenty zero bytes

# The rest of the user's environment is not the provider's, and may hold the user's secrets.
_INHERITED = ("PATH", "HOME", "TMPDIR")


def environment_of(facts: Facts) -> dict[str, str]:
    """Return the variables that the chart makes of the values that bear on a bid."""
    settings = facts.settings
    scales = zip(SCALES, scale_settings(settings), strict=False)
    texts = {
        **dict.fromkeys(OVERCOMMITS, "0"),
        "ipoperator": "false",
        **{name: setting.text for name, setting in settings.items() if setting.text},
        **{name: setting.text for name, setting in scales},
        "bidmindeposit": bid_deposit(settings).text,
        STRATEGY: BY_SCRIPT,
    }
    variables = {variable: texts[name] for name, variable in VARIABLES.items() if name in texts}
    return variables | ({"AKASH_FROM": facts.owner.value} if facts.owner else {})


class Script:
    """A price script that can be called. It is no record, so `attrs.asdict` does not look in."""

    def __init__(
        self, path: str | None, program: Path | bytes, environment: Mapping[str, str], tenant: str
    ) -> None:
        self.path = path  # None: it is the one in the values
        self.name = "the script in `bidpricescript`" if path is None else f"`{path}`"
        self.program = program  # a file that can be executed, or its content
        self.environment = environment
        self.tenant = tenant  # for an order that has no owner yet

    def __reduce__(self) -> tuple[object, ...]:
        """Leave a script that may hold secrets out of a pickle. Its price is then unknown."""
        if self.path is None or "WHITELIST_URL" in self.environment:
            return type(None), ()
        return Script, (self.path, self.program, self.environment, self.tenant)

    def __deepcopy__(self, memo: object) -> "Script":
        return self

    def __call__(self, call: ScriptCall) -> ScriptResult:
        """Run the script. Raises `InputError` for a fault of this machine, not of the provider."""
        environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **self.environment,
            "AKASH_OWNER": call.owner or self.tenant,
            "AKASH_DENOM": call.denom,
        }
        with ExitStack() as stack:
            given, output, errors = (stack.enter_context(TemporaryFile()) for _ in range(3))
            given.write(call.input.encode())
            given.seek(0)
            try:
                with _signals_held():  # or one might come when the script runs and nobody knows it
                    process = subprocess.Popen(
                        [self._executable(stack)],
                        stdin=given,
                        stdout=output,
                        stderr=errors,
                        env=environment,
                        start_new_session=True,
                    )
                    stack.callback(_kill, process)
            except (OSError, ValueError) as error:
                raise self._cannot_start(error) from None
            status = self._wait(process, output, errors)
            return ScriptResult(status, _text(output), _text(errors))

    def _executable(self, stack: ExitStack) -> Path:
        if isinstance(self.program, Path):
            return self.program
        copy = Path(stack.enter_context(TemporaryDirectory())) / "price_script.sh"
        copy.write_bytes(self.program)
        copy.chmod(0o700)
        return copy

    def _wait(self, process: subprocess.Popen[bytes], *outputs: IO[bytes]) -> int | None:
        deadline, status = time.monotonic() + SCRIPT_SECONDS, None
        while status is None and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(0.02)
            if any(os.fstat(output.fileno()).st_size > MAX_OUTPUT for output in outputs):
                message = f"{self.name} printed more than the limit of {MAX_OUTPUT >> 20} MiB"
                raise InputError(Finding(Code.UNREADABLE_FILE, message))
        return status

    def _cannot_start(self, error: OSError | ValueError) -> InputError:
        cause = error.strerror if isinstance(error, OSError) else "a setting holds a null byte"
        remedy = "its first line must be a `#!` for a program on this machine, and not end in CRLF"
        message = f"{self.name} cannot be started: {cause}"
        return InputError(Finding(Code.UNREADABLE_FILE, message, help=[remedy]))


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off Python's handlers of signals. Blocking them would block them in the script too."""
    held: list[int] = []
    handled = [number for number in signal.Signals if callable(signal.getsignal(number))]
    handlers = {
        number: signal.signal(number, lambda came, _: held.append(came))
        for number in (handled if current_thread() is main_thread() else ())
    }
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for came in held:
            signal.raise_signal(came)


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Kill a process together with whatever it has started."""
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _text(output: IO[bytes]) -> str:
    output.seek(0)
    return output.read(MAX_OUTPUT).decode(errors="replace")
