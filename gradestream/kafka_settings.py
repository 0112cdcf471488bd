"""How workers and clients reach Kafka."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal, Self

from pydantic import Field, FilePath, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from gradestream.errors import GradestreamError
from gradestream.kafka_topics import Topics

_CONNECT_MS = 10_000


class KafkaSettings(BaseSettings):
    """The connection to Kafka."""

    model_config = SettingsConfigDict(
        env_prefix="GRADESTREAM_", env_ignore_empty=True, frozen=True, use_attribute_docstrings=True
    )

    broker: str = Field("", validate_default=True)
    """`HOST:PORT` of a broker, or of several with commas between."""
    topic_prefix: str = Field("", pattern=r"^[A-Za-z0-9._-]*$", max_length=100)
    """Put before the name of every topic, and of the workers' consumer group."""
    kafka_tls: bool = False
    """Connect with TLS. Naming a certificate file also turns it on."""
    kafka_ca_file: FilePath | None = None
    """The certificates to trust, in PEM. Left out: the system's."""
    kafka_cert_file: FilePath | None = None
    """This client's certificate, in PEM, for a broker that asks for one."""
    kafka_key_file: FilePath | None = None
    """That certificate's key, if it is in a file of its own."""
    kafka_sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] | None = None
    """Sign in with SASL."""
    kafka_username: str | None = None
    """The SASL user."""
    kafka_password: SecretStr | None = None
    """That user's password."""

    @classmethod
    def load(cls, broker: str | None = None, **given: Any) -> Self:
        """The environment's settings, with those that were given laid over them."""
        given["broker"] = broker
        try:
            return cls(**{name: value for name, value in given.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            raise GradestreamError(
                f"GRADESTREAM_{str(first['loc'][0]).upper()}={first['input']}: {first['msg']}"
            ) from None

    @field_validator("broker")
    @classmethod
    def _names_hosts_and_ports(cls, broker: str) -> str:
        if not broker:
            raise GradestreamError("name a Kafka broker: --broker HOST:PORT or GRADESTREAM_BROKER")
        addresses = [address.strip() for address in broker.split(",")]
        for address in addresses:
            host, _, port = address.rpartition(":")
            if not (host and "/" not in host and port.isdecimal() and 0 < int(port) < 65536):
                raise GradestreamError(f"the broker {address!r} is not of the form HOST:PORT")
        return ",".join(addresses)

    @model_validator(mode="after")
    def _credentials_are_whole(self) -> Self:
        sasl = (self.kafka_sasl_mechanism, self.kafka_username, self.kafka_password)
        if any(sasl) and not all(sasl):
            raise GradestreamError(
                "SASL needs all of GRADESTREAM_KAFKA_SASL_MECHANISM, GRADESTREAM_KAFKA_USERNAME "
                "and GRADESTREAM_KAFKA_PASSWORD"
            )
        if self.kafka_key_file and not self.kafka_cert_file:
            raise GradestreamError("GRADESTREAM_KAFKA_KEY_FILE needs GRADESTREAM_KAFKA_CERT_FILE")
        return self

    @property
    def topics(self) -> Topics:
        return Topics(self.topic_prefix)

    def connection(self) -> dict[str, Any]:
        """The arguments that every kafka-python and aiokafka client takes."""
        context = self._tls_context()
        protocol = "SSL" if context else "PLAINTEXT"
        arguments: dict[str, Any] = {
            "bootstrap_servers": self.broker.split(","),
            "client_id": "gradestream",
            "ssl_context": context,
        }
        if self.kafka_password:
            protocol = f"SASL_{protocol}"
            arguments["sasl_mechanism"] = self.kafka_sasl_mechanism
            arguments["sasl_plain_username"] = self.kafka_username
            arguments["sasl_plain_password"] = self.kafka_password.get_secret_value()
        return {**arguments, "security_protocol": protocol}

    def blocking_connection(self) -> dict[str, Any]:
        """The same for kafka-python alone, which would wait long for a broker that is not there."""
        return {
            **self.connection(),
            "bootstrap_timeout_ms": _CONNECT_MS,
            "reconnect_backoff_max_ms": 2_000,
        }

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        """Turns kafka-python's errors into ones that say what to check."""
        from kafka.errors import KafkaError

        try:
            yield
        except KafkaError as error:
            raise GradestreamError(
                f"Kafka at {self.broker} failed: {error}. Check that it runs there, and the TLS "
                "and SASL settings (GRADESTREAM_KAFKA_*)."
            ) from error

    def _tls_context(self) -> ssl.SSLContext | None:
        if not (self.kafka_tls or self.kafka_ca_file or self.kafka_cert_file):
            return None
        try:
            context = ssl.create_default_context(cafile=self.kafka_ca_file)
            if self.kafka_cert_file:
                context.load_cert_chain(self.kafka_cert_file, self.kafka_key_file)
        except ssl.SSLError as error:
            raise GradestreamError(
                f"a GRADESTREAM_KAFKA_*_FILE is not the PEM file that it should be: {error}"
            ) from error
        return context
