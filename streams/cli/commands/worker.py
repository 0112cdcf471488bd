"""`gradestream worker`."""

import typer

from streams.cli.options import BrokerOption, DataOption, PortOption, ProfileOption
from streams.cli.runner_options import HostOption


def worker(
    broker: BrokerOption = None,
    data: DataOption = None,
    port: PortOption = None,
    host: HostOption = None,
    profile: ProfileOption = None,
) -> None:
    """Run the service on Kafka. To scale, start more, each with its own --data and --port."""
    import logging

    from gradestream.kafka_settings import KafkaSettings
    from streams.http.settings import HttpSettings
    from streams.settings import Settings
    from streams.worker.process import work_until_signalled
    from streams.worker.settings import WorkerSettings

    def announce(url: str) -> None:
        typer.echo(f"Working for {kafka.broker} at {url} (profile {settings.profile})")

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("streams.worker").setLevel(logging.INFO)
    # These log each retry, many times a second. The worker reports what comes of them.
    for library in ("aiokafka", "kafka", "faust", "mode", "streams.worker.faust_patch"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    settings = Settings.load(data=data, profile=profile)
    kafka = KafkaSettings.load(broker)
    http = HttpSettings.load(host=host, port=port)
    work_until_signalled(settings, WorkerSettings.load(), kafka, http, announce)
