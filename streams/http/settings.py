"""Where HTTP listens, and who may call it."""

from ipaddress import ip_address
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from gradestream.errors import GradestreamError

_MIN_TOKEN_CHARACTERS = 16
_MAKE_ONE = "make one with `openssl rand -hex 24`"


def _split_commas(value: Any) -> Any:
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


CommaList = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]


def is_loopback(host: str) -> bool:
    """Whether a name or address can only mean this machine."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class HttpSettings(BaseSettings):
    """With no token set, anyone on this machine may do anything."""

    model_config = SettingsConfigDict(
        env_prefix="GRADESTREAM_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    host: str = "127.0.0.1"
    """The address to listen on. Any but loopback needs tokens."""
    port: int = Field(8000, ge=0, le=65535)
    """The HTTP port; 0 takes a free one."""
    allowed_hosts: CommaList = ()
    """Names that callers use for the service, separated by commas. Loopback and the machine's own
    address are always allowed."""
    tutor_tokens: CommaList = Field((), repr=False)
    """Tokens that may only send answers, separated by commas."""
    teacher_tokens: CommaList = Field((), repr=False)
    """Tokens that may also edit questions, grade, read answers and use the pages."""
    operator_tokens: CommaList = Field((), repr=False)
    """Tokens that may do anything. Workers call each other with the first."""
    monitor_tokens: CommaList = Field((), repr=False)
    """Tokens that may only read `/metrics`."""

    @classmethod
    def load(cls, host: str | None = None, port: int | None = None) -> Self:
        """The environment's settings, with the options that were given laid over them."""
        given: dict[str, Any] = {"host": host, "port": port}
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise GradestreamError(
                f"GRADESTREAM_{str(first['loc'][0]).upper()}={first['input']}: {first['msg']}"
            ) from None

    @model_validator(mode="after")
    def _is_guarded(self) -> Self:
        roles = (self.tutor_tokens, self.teacher_tokens, self.operator_tokens, self.monitor_tokens)
        tokens = [token for role in roles for token in set(role)]
        if not self.operator_tokens and (tokens or not is_loopback(self.host)):
            cause = "a token is set" if tokens else f"{self.host} is not a loopback address"
            raise GradestreamError(f"{cause}, so set GRADESTREAM_OPERATOR_TOKENS; {_MAKE_ONE}")
        if any(len(token) < _MIN_TOKEN_CHARACTERS or not token.isascii() for token in tokens):
            raise GradestreamError(
                f"a token needs {_MIN_TOKEN_CHARACTERS} or more ASCII characters; {_MAKE_ONE}"
            )
        if len(set(tokens)) < len(tokens):
            raise GradestreamError("two roles share a token; give each role its own")
        return self

    @property
    def peer_headers(self) -> dict[str, str]:
        """What one worker sends to be let in by another."""
        return {"Authorization": f"Bearer {token}" for token in self.operator_tokens[:1]}
