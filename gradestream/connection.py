"""Chooses the way to a running service."""

from typing import TYPE_CHECKING

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from gradestream.errors import GradestreamError

if TYPE_CHECKING:
    from gradestream.http_transport import HttpTransport
    from gradestream.kafka_transport import KafkaTransport

# Not in the transport, so that the service reads them without loading httpx.
MAX_BATCH_EVENTS = 1000
MAX_BATCH_BYTES = 8_000_000


class ClientSettings(BaseSettings):
    """How the client and the commands find a running service."""

    model_config = SettingsConfigDict(
        env_prefix="GRADESTREAM_", env_ignore_empty=True, use_attribute_docstrings=True
    )

    url: str | None = None
    """The address of `serve` or of any worker. It is preferred to a broker."""
    token: str | None = Field(None, repr=False)
    """The token to send there."""
    broker: str | None = None


def connect(
    url: str | None, broker: str | None, token: str | None, timeout: float
) -> "HttpTransport | KafkaTransport":
    """The transport to the URL or the broker; with neither, to the one that the settings name."""
    settings = ClientSettings()
    if url and broker:
        raise GradestreamError("name a URL or a broker, not both")
    if not broker and (url := url or settings.url):
        from gradestream.http_transport import HttpTransport

        return HttpTransport(url, token or settings.token, timeout)
    if broker or settings.broker:
        from gradestream.kafka_settings import KafkaSettings
        from gradestream.kafka_transport import KafkaTransport

        return KafkaTransport(KafkaSettings.load(broker=broker))
    raise GradestreamError(
        "name the service: its URL (--url, GRADESTREAM_URL), such as http://127.0.0.1:8000, "
        "or its broker (--broker, GRADESTREAM_BROKER)"
    )
